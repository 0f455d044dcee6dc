"""Parse the pages that a template is learned from, and cut each down as a conversion would."""

from collections import Counter
from collections.abc import Mapping
from urllib.parse import urlsplit

from archiver.converters.document import HEADINGS, Source
from archiver.converters.readers.html.choice import narrow, recognise_layout
from archiver.converters.readers.html.content import choose_alone
from archiver.converters.readers.html.content.boxes import split_boxes
from archiver.converters.readers.html.content.template.slots import unlinked_words
from archiver.converters.readers.html.loading import load_page
from archiver.converters.readers.html.metadata.declared import DeclaredMetadata
from archiver.converters.readers.html.metadata.titles import PageTitles
from archiver.converters.readers.html.parsing import body_of
from archiver.converters.readers.html.platform import detect_platform
from archiver.model import limits
from archiver.model.errors import ConversionError
from archiver.model.template import SiteTemplate, checksum

_ENOUGH_WITH_A_LAYOUT = 10  # a known layout leaves little to learn
_LARGEST_PAGE = 2 * limits.MEGABYTE  # the whole sample is in memory at once


class ParsedPage:
    """`kept` is the choice of boxes without a template, or None if a known layout has chosen."""

    def __init__(self, key: str, source: Source) -> None:
        page = load_page(source)
        root, body = page.root, body_of(page.root)
        platform = detect_platform(page)
        self.key = key
        self._declared = DeclaredMetadata(page)
        self._titles = PageTitles(page, self._declared, source.url)
        self.title = root.findtext("head/title", "")
        self.host = _host(next((link.get("href", "") for link in page.select("link[rel=canonical]")), ""))
        self.host = self.host or _host(self._declared.address())
        narrowed = narrow(page, body, platform, recognise_layout(page))
        self.is_final = narrowed.is_final
        self.boxes = split_boxes(body)
        self.kept = None if narrowed.has_layout or not self.has_text() else choose_alone(self.boxes, root)

    def has_text(self) -> bool:
        return any(box.text for box in self.boxes)

    def identity(self) -> tuple[str, ...]:
        """What two copies or versions of a page share. Their content must not pass for frame."""
        longest = max(self.boxes, key=unlinked_words)
        return (self.title, longest.text, *(box.text for box in self.boxes if box.tag in HEADINGS))

    def title_parts(self) -> set[int]:
        return self._titles.parts()

    def own_title(self, template: SiteTemplate | None) -> str:
        return self._titles.choose(template)[0]

    def descriptions(self) -> set[int]:
        return set(map(checksum, self._declared.descriptions()))


def parse_sample(sources: Mapping[str, Source]) -> list[ParsedPage]:
    """The pages that have text, without copies. None, if they declare different sites."""
    pages: dict[tuple[str, ...], ParsedPage] = {}
    for key, source in sources.items():
        if source.body.size > _LARGEST_PAGE:
            continue
        try:
            page = ParsedPage(key, source)
        except ConversionError:
            continue  # its conversion reports that
        if page.has_text():
            pages.setdefault(page.identity(), page)
        if len(pages) == _ENOUGH_WITH_A_LAYOUT and all(page.kept is None for page in pages.values()):
            break
    hosts = Counter(page.host for page in pages.values() if page.host)
    is_crawled = any(source.url for source in sources.values())
    is_mixed = not is_crawled and hosts and 2 * max(hosts.values()) <= hosts.total()
    return [] if is_mixed else list(pages.values())


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
