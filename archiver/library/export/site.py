"""An archive's pages as they were on the site: their links lead to URLs again."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection

from archiver.library.export.listing import Listing, Page, open_listing
from archiver.library.readback import inline
from archiver.library.readback.blocks import Block
from archiver.library.readback.pages import open_page
from archiver.library.readback.state import read_state
from archiver.model import marks, urls
from archiver.model.errors import ArchiverError
from archiver.store.blobs import Blobs
from archiver.store.pages import Pages

_EMPTY_ITEM = re.compile(r"[ >]*(?:(?:[-*+]|\d+[.)]) [ >]*)+\n?")


@contextmanager
def open_site(root: Path, include_gone: bool) -> Iterator["Site"]:
    with ExitStack() as stack:
        state = None
        with suppress(ArchiverError):  # the state only adds detail
            state = stack.enter_context(read_state(root))
        yield Site(root, stack.enter_context(open_listing(root, include_gone)), state)


class Site:
    def __init__(self, root: Path, pages: Listing, state: Connection | None) -> None:
        self.root = root
        self.pages = pages
        self._drafts = _Drafts(state) if state else None

    def relinked(self, page: Page, blocks: Iterable[Block]) -> Iterator[Block]:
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

    def read(self, page: Page) -> tuple[dict[str, str], str]:
        """A page's front matter and its Markdown."""
        with open_page(self.root, page.file) as (fields, blocks):
            return fields, "".join(block.source for block in self.relinked(page, blocks))

    def fragment(self, url: str, anchor: str) -> str:
        """The id by which the site knows one of a page's anchors, as far as the state tells."""
        return self.pages.fragment(url, anchor, self._drafts.ids) if self._drafts and anchor else anchor

    def menu(self, page: Page) -> list[str]:
        """The URLs of all that the page linked to, its navigation included, as far as the state tells."""
        return self._drafts.links(page.url) if self._drafts else []

    def _destination(self, page: Page, file: str, anchor: str) -> str:
        url = self.pages.url_of(file) if file else page.url
        if not url:
            return file + (anchor and f"#{anchor}")
        return marks.quoted(url).replace("|", "%7C") + (anchor and f"#{self.fragment(url, anchor)}")


class _Drafts:
    """What the Markdown of a web page has left behind."""

    def __init__(self, state: Connection) -> None:
        self._blobs = Blobs(state)
        self._pages = Pages(state, self._blobs)

    def links(self, url: str) -> list[str]:
        return [link.url for link in self._blobs.outline(self._draft(url)).links]

    def ids(self, url: str) -> dict[str, str]:
        """For each heading's slug, the site's id: the same word if it has that, else the innermost."""
        anchors = list(self._blobs.anchors(self._draft(url)).items())
        while anchors and anchors[-1][0] == anchors[-1][1]:  # the writer adds each slug after the site's ids
            anchors.pop()
        return {slug: id for id, slug in anchors} | {slug: id for id, slug in anchors if id == slug}

    def _draft(self, url: str) -> str:
        page = self._pages.get(urls.key(url))
        return page.version.draft if page and page.version and page.type == "html" else ""
