"""A page's own title, without the name of its site."""

import re
from collections.abc import Iterator
from itertools import accumulate, chain, islice
from urllib.parse import urlsplit

from archiver.converters.document import Element
from archiver.converters.readers.html.editing import is_in
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.metadata.declared import DeclaredMetadata
from archiver.converters.readers.html.metadata.text import shown_text
from archiver.model.template import SiteTemplate, checksum, split_title, title_key, title_keys

_NUMBERED = re.compile(r"\d+\. ")
_TITLE_CLASS = re.compile("title|headline")
_ENTRY_TITLE = re.compile(r"(?:post|entry|article|topic|thread|product).{0,2}(?:title|name)", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_MOST_HEADLINES = 6
_MOST_CANDIDATES = 200


class PageTitles:
    """The titles that a page states, and its headings."""

    def __init__(self, page: Index, declared: DeclaredMetadata, url: str) -> None:
        self._root, self._is_article = page.root, declared.is_article
        self._sites = {*map(title_key, declared.site_names()), *_host_names(url or declared.address())}
        self._stated = [text for text in (_title_tag(page), *declared.titles()) if text]
        self._headlines = list(_headings(page, "h1"))
        self._subheadings = list(_headings(page, "h2", "h3"))

    def parts(self) -> set[int]:
        """A checksum for each part of the stated titles, between separators."""
        return set(map(checksum, self._part_keys()))

    def _part_keys(self) -> set[str]:
        return {key for title in self._stated for key in title_keys(title)}

    def choose(self, template: SiteTemplate | None = None) -> tuple[str, Element | None]:
        """The title, and the heading that shows it. A template changes only a title that names its site."""
        title, heading = self._choose(self._sites)
        if not (template and template.is_named_in(title)):
            return title, heading
        learned = {key for key in self._part_keys() if checksum(key) in template.title_parts}
        return self._choose(self._sites | learned)

    def _choose(self, sites: set[str]) -> tuple[str, Element | None]:
        stated = self._stated
        titles = [_without_site(title, sites) for title in stated]
        headlines = [pair for pair in self._headlines if title_key(pair[0]) not in sites]
        for text, heading in chain(headlines, self._subheadings):
            if title_key(text) not in sites and any(_opens(title, text) for title in titles + stated):
                return _without_named_site(text, sites), heading

        for line, heading in _lines_of(headlines):
            if title_key(line) not in sites and any(_opens(title, line) for title in titles):
                return line, heading

        titles = [title for title in _best_first(titles) if title_key(title) not in {"", "home", *sites}]
        if headlines:
            text, heading = max(headlines, key=lambda pair: _agreement(pair[0], titles))
            is_only = all(other == text for other, _ in headlines)
            is_better = not titles or self._is_better(text, heading, titles, is_only)
            return text if is_better else titles[0], heading
        title = next(iter(titles + stated), "")
        return title, _styled_headline(self._root, title)

    def _is_better(self, text: str, heading: Element, titles: list[str], is_only: bool) -> bool:
        """Whether a headline names the page better than its titles, which may be meant for search engines."""
        names = f"{heading.get('class')} {heading.get('id')} {heading.get('itemprop')}"
        if is_only and _ENTRY_TITLE.search(names):
            return True
        is_marked = is_only and (self._is_article or _TITLE_CLASS.search(names)) and not text.endswith(".")
        is_related = " " in text and not _stems(text).isdisjoint(_stems(" ".join(titles)))
        return bool(is_marked and is_related) or _restates(text, titles)


def _lines_of(headlines: list[tuple[str, Element]]) -> Iterator[tuple[str, Element]]:
    """The parts of each headline that holds more, such as a subtitle, a date or a count."""
    for _, heading in headlines:
        for piece in islice(heading.itertext(), _MOST_HEADLINES) if len(heading) else ():
            if len(words := piece.split()) > 1:
                yield " ".join(words), heading


def _best_first(titles: list[str]) -> list[str]:
    """A title for previews is usually cleaner than the `title` element, unless it is about something else."""
    is_unrelated = len(titles) > 1 and _stems(titles[0]).isdisjoint(_stems(titles[1]))
    return titles if is_unrelated else titles[1:] + titles[:1]


def _stems(text: str) -> set[str]:
    return {word[:5] for word in _WORD.findall(text.lower()) if len(word) > 3}


def _styled_headline(root: Element, title: str) -> Element | None:
    """A page without headings may still show its title, in bold or in a box."""
    candidates = islice(root.iter("div", "p", "b", "strong", "font", "span", "td"), _MOST_CANDIDATES)
    return next((node for node in candidates if title and (node.text or "").strip() == title), None)


def _title_tag(page: Index) -> str:
    return next((shown_text(title) for title in page.by_tag("title") if not is_in(title, "svg")), "")


def _headings(page: Index, *tags: str) -> Iterator[tuple[str, Element]]:
    for heading in page.by_tag(*tags)[:_MOST_HEADLINES]:
        text = shown_text(heading)
        if text.endswith(("#", "§")) and any(link.text == text[-1] for link in heading.iter("a")):
            text = text[:-1]  # a permalink, unlike the end of "C#"
        if text := text.removesuffix(" #").replace("\xad", "").rstrip("¶🔗\u200b "):
            yield text, heading


def _opens(title: str, heading: str) -> bool:
    """Whether the heading is the whole title, or all of it up to a separator."""
    key = title_key(heading)
    return bool(key) and key in accumulate(map(title_key, split_title(title)))


def _host_names(url: str) -> set[str]:
    try:
        labels = (urlsplit(url).hostname or "").removeprefix("www.").split(".")
    except ValueError:
        return set()
    return {title_key(name) for name in ("".join(labels), *labels[-2:-1])}


def _restates(heading: str, titles: list[str]) -> bool:
    """Whether a heading says much what a title does, or holds all of its first part."""
    if _NUMBERED.match(heading) and not _NUMBERED.match(titles[0]):
        return False  # one of the page's sections
    first, *rest = split_title(titles[0])
    return _agreement(heading, titles) >= 0.5 or (bool(rest) and f" {first} " in f" {heading} ")


def _agreement(heading: str, titles: list[str]) -> float:
    """How well a heading agrees with any of the stated titles, from 0 to 1."""
    words = set(_WORD.findall(heading.lower()))
    others = (set(_WORD.findall(title.lower())) for title in titles)
    return max((2 * len(words & other) / (len(words) + len(other) or 1) for other in others), default=0)


def _without_named_site(title: str, sites: set[str]) -> str:
    pieces = split_title(title)
    while len(pieces) > 1 and title_key(pieces[-1]) in sites:
        pieces = pieces[:-2]
    while len(pieces) > 1 and title_key(pieces[0]) in {"", *sites}:
        pieces = pieces[2:]
    return "".join(pieces) or title


def _without_site(title: str, sites: set[str]) -> str:
    """Where the site's name is not known, a last part that is shorter than the rest is taken for it."""
    rest = _without_named_site(title, sites)
    *before, last = split_title(title)
    if rest == title and len(last) < len(leading := "".join(before[:-1])):
        rest = leading
    return rest.split(" | ")[0] or title
