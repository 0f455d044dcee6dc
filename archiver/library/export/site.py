"""An archive's pages as they were on the site: their links lead to URLs again."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from archiver.library.export.listing import ListedPage, Listing, open_listing
from archiver.library.readback import inline
from archiver.library.readback.blocks import Block
from archiver.library.readback.pages import open_page
from archiver.library.reader import ArchiveReader, Originals
from archiver.model import marks

_EMPTY_ITEM = re.compile(r"[ >]*(?:(?:[-*+]|\d+[.)]) [ >]*)+\n?")


@contextmanager
def open_site(reader: ArchiveReader, include_gone: bool) -> Iterator["Site"]:
    with reader.optional_originals() as originals, open_listing(reader.root, include_gone) as pages:
        yield Site(reader.root, pages, originals)


class Site:
    def __init__(self, root: Path, pages: Listing, originals: Originals | None) -> None:
        self.root = root
        self.pages = pages
        self._originals = originals

    def relinked(self, page: ListedPage, blocks: Iterable[Block]) -> Iterator[Block]:
        """The blocks with absolute links in their sources, and without the anchors that served local ones."""
        destination = partial(self._destination, page)
        skips_blank = False
        for block in blocks:
            if block.kind == "blank":
                if not skips_blank:
                    yield block
                skips_blank = False
                continue
            source = inline.relinked(block, destination)
            skips_blank = source != block.source and not source.strip(" >\n")
            if source == block.source or _EMPTY_ITEM.fullmatch(source):
                yield block  # an item that began with a blank line would lose what follows
            elif not skips_blank:
                yield block._replace(source=source)

    def read(self, page: ListedPage) -> tuple[dict[str, str], str]:
        """A page's front matter and its Markdown."""
        with open_page(self.root, page.file) as (fields, blocks):
            return fields, "".join(block.source for block in self.relinked(page, blocks))

    def fragment(self, url: str, anchor: str) -> str:
        """The id by which the site knows one of a page's anchors, as far as the state tells."""
        if not (self._originals and anchor):
            return anchor
        return self.pages.fragment(url, anchor, self._originals.heading_ids)

    def menu(self, page: ListedPage) -> list[str]:
        """The URLs of all that the page linked to, its navigation included, as far as the state tells."""
        return self._originals.links(page.url) if self._originals else []

    def _destination(self, page: ListedPage, file: str, anchor: str) -> str:
        url = self.pages.url_of(file) if file else page.url
        if not url:
            return file + (anchor and f"#{anchor}")
        return marks.quoted(url).replace("|", "%7C") + (anchor and f"#{self.fragment(url, anchor)}")
