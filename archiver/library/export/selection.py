"""The pages that one export holds."""

from collections.abc import Iterator
from contextlib import contextmanager

from archiver.library.listing import ListedPage
from archiver.library.originals import Originals
from archiver.library.readback.blocks import Block
from archiver.library.reader import ArchiveReader
from archiver.library.site_links import SiteLinks


class Selection:
    def __init__(self, reader: ArchiveReader, originals: Originals | None, include_gone: bool) -> None:
        self.reader = reader
        self.listing = reader.listing()
        self.links = SiteLinks(self.listing, originals)
        self.count = self.gone = 0
        self._include_gone = include_gone
        self.missing: dict[str, None] = {}  # URLs, in order
        for page in self.listing:
            if not page.is_markdown:
                continue
            if page.gone and not include_gone:
                self.gone += 1
            elif reader.has_file(page):
                self.count += 1
            else:
                self.missing[page.url] = None

    def __contains__(self, page: ListedPage) -> bool:
        return page.is_markdown and (self._include_gone or not page.gone) and page.url not in self.missing

    def __iter__(self) -> Iterator[ListedPage]:
        """By URL."""
        return filter(self.__contains__, self.listing)

    def fields(self, page: ListedPage) -> dict[str, str]:
        """A page's front matter."""
        with self.reader.open(page) as (fields, _):
            return fields

    @contextmanager
    def open(self, page: ListedPage) -> Iterator[tuple[dict[str, str], Iterator[Block]]]:
        """A page's front matter, and its blocks with the site's links."""
        with self.reader.open(page) as (fields, blocks):
            yield fields, self.links.relinked(page, blocks)
