"""An archive's pages as they were on the site: their links lead to URLs again."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from archiver import marks, urls
from archiver.errors import ArchiverError
from archiver.store import index
from archiver.store.blobs import Blobs
from archiver.store.pages import Pages
from archiver.store.readback import inline
from archiver.store.readback.blocks import Block
from archiver.store.readback.pages import is_page, open_page
from archiver.store.readback.state import read_state

_EMPTY_ITEM = re.compile(r"[ >]*(?:(?:[-*+]|\d+[.)]) [ >]*)+\n?")


class Page(NamedTuple):
    url: str
    file: str
    type: str
    title: str
    depth: int


@contextmanager
def open_site(root: Path, include_gone: bool) -> Iterator["Site"]:
    with ExitStack() as stack:
        state = None
        with suppress(ArchiverError):  # the state only adds detail
            state = stack.enter_context(read_state(root))
        yield Site(root, state, include_gone)


class Site:
    def __init__(self, root: Path, state: Connection | None, include_gone: bool) -> None:
        self.root = root
        self.pages: list[Page] = []  # by URL
        self.gone = 0
        self.missing: list[str] = []
        self._drafts = _Drafts(state) if state else None
        self._urls: dict[str, str] = {}
        for row in index.read(root):
            # An embedded image has no URL but its document's.
            self._urls.update(dict.fromkeys((row.file, *row.assets), row.url))
            if not is_page(row.file):
                continue
            if row.gone and not include_gone:
                self.gone += 1
            elif os.path.isfile(f"{root}/{row.file}"):
                self.pages.append(Page(row.url, row.file, row.type, row.title, row.depth))
            else:
                self.missing.append(row.url)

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
        return self._drafts.ids(url).get(anchor, anchor) if self._drafts and anchor else anchor

    def menu(self, page: Page) -> list[str]:
        """The URLs of all that the page linked to, its navigation included, as far as the state tells."""
        return self._drafts.links(page.url) if self._drafts else []

    def _destination(self, page: Page, file: str, anchor: str) -> str:
        url = self._urls.get(file) if file else page.url
        if not url:
            return file + (anchor and f"#{anchor}")
        return marks.quoted(url).replace("|", "%7C") + (anchor and f"#{self.fragment(url, anchor)}")


class _Drafts:
    """What the Markdown of a web page has left behind."""

    def __init__(self, state: Connection) -> None:
        self._blobs = Blobs(state)
        self._pages = Pages(state, self._blobs)
        self.ids = lru_cache(1 << 10)(self._ids)

    def links(self, url: str) -> list[str]:
        return [link.url for link in self._blobs.outline(self._draft(url)).links]

    def _ids(self, url: str) -> dict[str, str]:
        """For each heading's slug, the site's id: the same word if it has that, else the innermost."""
        anchors = list(self._blobs.anchors(self._draft(url)).items())
        while anchors and anchors[-1][0] == anchors[-1][1]:  # the writer adds each slug after the site's ids
            anchors.pop()
        return {slug: id for id, slug in anchors} | {slug: id for id, slug in anchors if id == slug}

    def _draft(self, url: str) -> str:
        page = self._pages.get(urls.key(url))
        return page.version.draft if page and page.version and page.type == "html" else ""
