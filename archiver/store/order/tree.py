"""An ordered forest of pages and captions, which menus are merged into."""

from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Item(NamedTuple):
    """A line of a menu, with those beneath it."""

    page: int  # 0 for a caption
    label: str
    children: list["Item"]

    @property
    def first_page(self) -> int:
        return self.page or self.children[0].first_page

    def pages(self) -> Iterator[int]:
        if self.page:
            yield self.page
        for child in self.children:
            yield from child.pages()


def nested(lines: Iterable[tuple[int, int, str]], deepest: int) -> list[Item]:
    """Items from lines of level, page and label. A repeated page, or a line with neither a page nor a label,
    leaves its place to those beneath it. Captions with no page beneath them are left out."""
    top: list[Item] = []
    above = [(-1, top)]
    seen = {0}
    for level, page, label in lines:
        while above[-1][0] >= level:
            above.pop()
        siblings = above[-1][1]
        if page not in seen or (label and not page):
            siblings.append(item := Item(page, label, []))
            seen.add(page)
            siblings = item.children if len(above) < deepest else siblings
        above.append((level, siblings))
    return _with_pages(top)


def _with_pages(items: list[Item]) -> list[Item]:
    for item in items:
        item.children[:] = _with_pages(item.children)
    return [item for item in items if item.page or item.children]


class Forest:
    """A node is a number: a page's id, or a higher one for a caption. 0 stands for none.

    A caption without a label only holds its children together, and is not shown.
    """

    def __init__(self, last_page: int) -> None:
        self._last_page = last_page
        self._columns = [array("i", bytes(4 * (last_page + 1))) for _ in range(6)]
        # `_upward` leads to a node's top in fewer steps than `parent` does.
        self.parent, self._upward, self.first, self._last, self._before, self.after = self._columns
        self.labels: dict[int, str] = {}
        self._captions: dict[tuple[int, str], int] = {}

    def is_page(self, node: int) -> bool:
        return 0 < node <= self._last_page

    def new_caption(self, label: str = "") -> int:
        for column in self._columns:
            column.append(0)
        self.labels[node := len(self.parent) - 1] = label
        return node

    def top(self, node: int) -> int:
        upward = self._upward
        while above := upward[node]:
            upward[node] = upward[above] or above
            node = above
        return node

    def starts_tree(self, page: int) -> bool:
        """Whether the page is the first of its tree in reading order."""
        node = page
        while parent := self.parent[node]:
            if self._before[node] or self.is_page(parent):
                return False
            node = parent
        return True

    def insert(self, node: int, parent: int, after: int) -> None:
        """Put a node that has no parent after one of the parent's children; with 0, before them all."""
        following = self.after[after] if after else self.first[parent]
        self.parent[node] = self._upward[node] = parent
        self._join(parent, after, node)
        self._join(parent, node, following)

    def append(self, node: int, parent: int) -> None:
        self.insert(node, parent, self._last[parent])

    def move(self, node: int, parent: int, after: int) -> None:
        """To another place within its tree."""
        self._join(self.parent[node], self._before[node], self.after[node])
        self.insert(node, parent, after)

    def _join(self, parent: int, first: int, second: int) -> None:
        if first:
            self.after[first] = second
        else:
            self.first[parent] = second
        if second:
            self._before[second] = first
        else:
            self._last[parent] = first

    def caption_above(self, item: Item) -> int:
        """The caption with the item's label that its first page stands beneath, or 0."""
        node = item.first_page
        while (node := self.parent[node]) and self.labels.get(node) != item.label:
            pass
        return node

    def merge(self, items: list[Item], parent: int, regroups: bool = False) -> None:
        """Add each item of a menu after the one before it. What has a place keeps it.

        With `regroups`, a caption takes the place of a page that stood for it, as in a collapsed sidebar.
        """
        nodes = (self._node(item, parent) for item in items)
        following = next((node for node in nodes if node and self.parent[node] == parent), 0)
        previous = self._before[following] if following else self._last[parent]
        for item in items:
            node, page = self._node(item, parent), item.first_page
            if not node:
                if not any(self._is_loose(each, parent) for each in item.pages()):
                    continue
                node = self._captions[parent, item.label] = self.new_caption(item.label)
                takes_place = regroups and self.parent[page] == parent
                self.insert(node, parent, page if takes_place else previous)
                if takes_place:
                    self.move(page, node, 0)
            elif item.page and self._is_loose(page, parent):
                self.insert(top := self.top(page), parent, previous)
                previous = top
            previous = node if self.parent[node] == parent else previous
            if item.children:
                self.merge(item.children, node, regroups)

    def _node(self, item: Item, parent: int) -> int:
        return item.page or self._captions.get((parent, item.label)) or self.caption_above(item)

    def _is_loose(self, page: int, parent: int) -> bool:
        """Whether it starts another tree than the parent's."""
        return self.starts_tree(page) and self.top(page) != self.top(parent)

    def walk(self, top: int) -> Iterator[tuple[int, int]]:
        """The level and number of each node of a tree that is shown, in reading order."""
        node, level = top, 0
        while True:
            is_shown = self.labels.get(node) != ""
            if is_shown:
                yield level, node
            if self.first[node]:
                node, level = self.first[node], level + is_shown
                continue
            while node != top and not self.after[node]:
                node = self.parent[node]
                level -= self.labels.get(node) != ""
            if node == top:
                return
            node = self.after[node]
