"""A page's Markdown with the links that it had on the site: they lead to URLs again, not to files."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from archiver.library.listing import ListedPage, Listing
from archiver.library.originals import Originals
from archiver.library.readback import inline
from archiver.library.readback.blocks import Block
from archiver.model import marks

_EMPTY_ITEM = re.compile(r"[ >]*(?:(?:[-*+]|\d+[.)]) [ >]*)+\n?")
_PAGES_REMEMBERED = 4096


class SiteLinks:
    def __init__(self, listing: Listing, originals: Originals | None) -> None:
        self._by_file = lru_cache(_PAGES_REMEMBERED)(listing.by_file)
        self._heading_ids = lru_cache(_PAGES_REMEMBERED)(originals.heading_ids) if originals else None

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

    def fragment(self, url: str, anchor: str) -> str:
        """The id by which the site knows one of a page's anchors, as far as the state tells."""
        return self._heading_ids(url).get(anchor, anchor) if self._heading_ids and anchor else anchor

    def _destination(self, page: ListedPage, file: str, anchor: str) -> str:
        """An embedded image has no URL but its document's."""
        if not (target := self._by_file(file) if file else page):
            return file + (anchor and f"#{anchor}")
        return marks.quoted(target.url).replace("|", "%7C") + (
            anchor and f"#{self.fragment(target.url, anchor)}"
        )
