"""The site's reading order: its tables of contents, merged from the start page down.

Following links depth-first would wander off at the first cross-reference. So lists of links place pages
first, then menus and running text, and whatever nothing links to comes last.
"""

import re
from array import array
from collections import deque
from collections.abc import Iterator

from archiver.library.export.listing import ListedPage
from archiver.library.export.site import Site
from archiver.library.readback import inline
from archiver.library.readback.blocks import Block
from archiver.library.readback.pages import open_page
from archiver.model import urls

_LINE_BREAK = re.compile("<br>|\n")
_ITEM_WITH_LEADING_LINK = re.compile(r"[ >]*(?:[-*+]|\d+[.)]) +(?:<a id[^>]*></a>)*\**\[")
_UNKNOWN = -1


def reading_order(site: Site) -> list[list[int]]:
    """The pages' numbers in families: a top page, and those beneath it.

    A top page is a start page, one that a start page placed, or one that nothing links to.
    """
    order = _Order(site)
    for root in site.pages.nearest_first():
        order.add_root(root)
    return order.families()


class _Order:
    """A linked list of pages, by their numbers."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._unplaced = len(site.pages)
        self._after = array("i", [0] + [_UNKNOWN] * self._unplaced)  # a ring, which 0 both starts and ends
        self._last = 0
        self._is_top = bytearray(len(self._after))
        self._unread: deque[int] = deque()  # placed, with their lists still to be read
        self._last_entry = array("i", self._after)  # of a page that is read: the last that its lists placed

    def families(self) -> list[list[int]]:
        families: list[list[int]] = []
        number = 0
        while number := self._after[number]:
            if self._is_top[number]:
                families.append([number])
            else:
                families[-1].append(number)
        return families

    def add_root(self, root: int) -> None:
        """Unless it has a place, put the page last, followed by all that it leads to."""
        if self._after[root] != _UNKNOWN:
            return
        self._insert(root, self._last, is_top=True)
        listed: deque[int] = deque()
        while (self._unread or listed) and self._unplaced:
            if self._unread:
                listed.append(self._unread.popleft())
                self._place_entries(self._site.pages[listed[-1]])
            else:
                self._place_mentions(self._site.pages[listed.popleft()])

    def _place_entries(self, page: ListedPage) -> None:
        """Each entry goes after the one before it, even if another list has placed that."""
        folder = urls.key(page.url).partition("?")[0].rpartition("/")[0] + "/"
        previous = self._last_entry[page.number] = page.number
        for number in self._linked(page, entries_only=True):
            is_read = self._last_entry[number] != _UNKNOWN
            if is_read or not urls.key(self._site.pages[number].url).startswith(folder):
                continue
            if self._after[number] == _UNKNOWN:
                self._last_entry[page.number] = self._insert(number, previous, is_top=page.depth == 0)
            previous = number

    def _place_mentions(self, page: ListedPage) -> None:
        previous = self._last_entry[page.number]
        menu = map(self._site.pages.number_of_url, self._site.menu(page))
        for number in (*menu, *self._linked(page, entries_only=False)):
            if self._after[number] == _UNKNOWN:
                previous = self._insert(number, previous, is_top=page.depth == 0)

    def _insert(self, number: int, previous: int, is_top: bool) -> int:
        self._after[number], self._after[previous] = self._after[previous], number
        if previous == self._last:
            self._last = number
        self._is_top[number] = is_top
        self._unplaced -= 1
        self._unread.append(number)
        return number

    def _linked(self, page: ListedPage, entries_only: bool) -> list[int]:
        """The other pages that this one links to, each once."""
        with open_page(self._site.root, page.file) as (_, blocks):
            texts = (
                text
                for block in blocks
                if block.kind != "code" and ".md" in block.text
                for text in (_entries(block) if entries_only else inline.cells(block))
            )
            files = dict.fromkeys(file for text in texts for file in inline.linked_files(text))
        return list(filter(None, map(self._site.pages.number_of_file, files)))


def _entries(block: Block) -> Iterator[str]:
    """The links that stand as in a table of contents: at the head of a list item, or as most of a line."""
    if _ITEM_WITH_LEADING_LINK.match(block.source) and (link := inline.LINK.search(block.text)):
        yield link[0]
        return
    for cell in inline.cells(block):
        for line in _LINE_BREAK.split(cell):
            linked = sum(map(len, inline.LINK.findall(line)))
            if linked and linked >= len(inline.LINK.sub("", line)):
                yield line
