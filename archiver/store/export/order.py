"""The site's reading order: its tables of contents, merged from the start page down.

Following links depth-first would wander off at the first cross-reference. So lists of links place pages
first, then menus and running text, and whatever nothing links to comes last.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from archiver import urls
from archiver.store.contents import path_order
from archiver.store.export.site import Page, Site
from archiver.store.readback import inline
from archiver.store.readback.blocks import Block
from archiver.store.readback.pages import open_page

_LINE_BREAK = re.compile("<br>|\n")
_ITEM_WITH_LEADING_LINK = re.compile(r"[ >]*(?:[-*+]|\d+[.)]) +(?:<a id[^>]*></a>)*\**\[")
_LINK = re.compile(inline.LABEL + inline.DESTINATION)


class Placed(NamedTuple):
    page: Page
    is_top: bool  # a start page, one that a start page placed, or one that nothing links to


def reading_order(site: Site) -> Iterator[Placed]:
    order = _Order(site)
    for root in sorted(site.pages, key=lambda page: (page.depth, path_order(urls.key(page.url)))):
        order.add_root(root)
    return iter(order)


class _Order:
    """A linked list of pages, by their files."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._pages = {page.file: page for page in site.pages}
        self._after = {"": ""}  # a ring, which "" both starts and ends
        self._last = ""
        self._top: set[str] = set()
        self._unread: deque[str] = deque()  # placed, with their lists still to be read
        self._read: dict[str, str] = {}  # each with the last page that its lists placed

    def __iter__(self) -> Iterator[Placed]:
        file = ""
        while file := self._after[file]:
            yield Placed(self._pages[file], file in self._top)

    def add_root(self, root: Page) -> None:
        """Unless it has a place, put the page last, followed by all that it leads to."""
        if root.file in self._after:
            return
        self._insert(root.file, self._last, is_top=True)
        listed: deque[Page] = deque()
        while (self._unread or listed) and len(self._after) <= len(self._pages):
            if self._unread:
                listed.append(page := self._pages[self._unread.popleft()])
                self._place_entries(page, is_top=page.depth == 0)
            else:
                self._place_mentions(page := listed.popleft(), is_top=page.depth == 0)

    def _place_entries(self, page: Page, is_top: bool) -> None:
        """Each entry goes after the one before it, even if another list has placed that."""
        folder = urls.key(page.url).partition("?")[0].rpartition("/")[0] + "/"
        previous = self._read[page.file] = page.file
        for file in self._linked(page, entries_only=True):
            if file in self._read or not urls.key(self._pages[file].url).startswith(folder):
                continue
            if file not in self._after:
                self._read[page.file] = self._insert(file, previous, is_top)
            previous = file

    def _place_mentions(self, page: Page, is_top: bool) -> None:
        previous = self._read[page.file]
        menu = [self._files.get(urls.key(url), "") for url in self._site.menu(page)]
        for file in (*menu, *self._linked(page, entries_only=False)):
            if file not in self._after:
                previous = self._insert(file, previous, is_top)

    @cached_property
    def _files(self) -> dict[str, str]:
        return {urls.key(page.url): page.file for page in self._site.pages}

    def _insert(self, file: str, previous: str, is_top: bool) -> str:
        file = self._pages[file].file  # the string that is in memory already
        self._after[file], self._after[previous] = self._after[previous], file
        if previous == self._last:
            self._last = file
        if is_top:
            self._top.add(file)
        self._unread.append(file)
        return file

    def _linked(self, page: Page, entries_only: bool) -> list[str]:
        """The other pages that this one links to, each once."""
        with open_page(self._site.root, page.file) as (_, blocks):
            texts = (
                text
                for block in blocks
                if block.kind != "code" and ".md" in block.text
                for text in (_entries(block) if entries_only else inline.cells(block))
            )
            files = dict.fromkeys(file for text in texts for file in inline.linked_files(text))
        return [file for file in files if file in self._pages]


def _entries(block: Block) -> Iterator[str]:
    """The links that stand as in a table of contents: at the head of a list item, or as most of a line."""
    if _ITEM_WITH_LEADING_LINK.match(block.source) and (link := _LINK.search(block.text)):
        yield link[0]
        return
    for cell in inline.cells(block):
        for line in _LINE_BREAK.split(cell):
            linked = sum(map(len, _LINK.findall(line)))
            if linked and linked >= len(_LINK.sub("", line)):
                yield line
