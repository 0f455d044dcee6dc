"""The site's own reading order, as one tree of its pages.

The surest evidence goes first, and later evidence only places what has no place yet:

1. page numbers in URLs, as of a thread
2. sidebars and tables of contents, the longest first
3. next links
4. other lists of pages in the content, from the start page down
5. the folders of the URLs, with what the start page's menu names first

Nothing depends on the order in which pages were saved, so the same site gives the same tree.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from archiver.model.navigation import Menu
from archiver.store.order import paths
from archiver.store.order.folders import arrange
from archiver.store.order.site import DEEPEST, Page, Site
from archiver.store.order.tree import Forest, Item, nested

Line = tuple[int, int, str]  # a level, and a page's id or else 0 and a caption
_STRAY_LINES = 3  # such as a legal notice above the contents
_LONG_LIST = 10
_CONTENTS = -1  # in place of the number of a page's sidebar


def reading_order(site: Site, earlier: Iterable[tuple[int, str, str]]) -> Iterator[Line]:
    """`earlier` are the level, label and file of each line of the last order. It stands for as long as
    some pages' menus are unknown, and only new pages are added to it."""
    lines = _Order(site).lines()
    if not site.has_unread_pages:
        return lines
    ids = site.ids_by_file()
    forest = Forest(site.last_id)
    root = forest.new_caption()
    kept = ((level, ids.get(file, 0), "" if file else label) for level, label, file in earlier)
    for each in (kept, lines):
        forest.merge(nested(each, DEEPEST + 2), root)
    return _lines(forest, root)


def _lines(forest: Forest, root: int) -> Iterator[Line]:
    for level, node in forest.walk(root):
        yield min(level, DEEPEST), node * forest.is_page(node), forest.labels.get(node, "")


class _Order:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._forest = Forest(site.last_id)
        self._by_path = array("i")
        self._next = array("i", bytes(4 * (site.last_id + 1)))
        self._depth = array("i", self._next)
        self._step = array("i", self._next)  # each page's place along the next links, or 0
        self._numbered: list[tuple[int, int, int]] = []  # a page's number, its id, and its first page's
        self._menus: list[tuple[int, int, int]] = []  # a menu's length, its page, and its number there
        self._listers: list[int] = []
        self._shown: Counter[int] = Counter()  # how many pages show each sidebar, by its hash

    def lines(self) -> Iterator[Line]:
        for page in self._site.by_path():
            self._note(page)
        forest = self._forest
        for _, page_id, first in sorted(self._numbered, key=lambda numbered: numbered[0]):
            forest.append(page_id, first)
        steps = self._number_steps()
        for page in map(self._site.page, self._listers):
            if contents := self._contents(page):
                self._menus.append((len(contents), page.id, _CONTENTS))
        for _, page_id, number in sorted(self._menus, key=lambda menu: -menu[0]):
            self._merge_menu(self._site.page(page_id), number)
        for page_id in filter(self._next.__getitem__, steps):
            self._put_after(page_id, self._next[page_id])
        for page_id in sorted(self._listers, key=self._depth.__getitem__):
            self._merge_list(self._site.page(page_id))
        return _lines(forest, arrange(self._site, forest, self._by_path))

    def _note(self, page: Page) -> None:
        site = self._site
        self._by_path.append(page.id)
        self._depth[page.id] = page.depth
        keys, number = paths.page_number(page.key)
        first = next(filter(None, map(site.id_of_key, keys)), 0)
        if first and not paths.page_number(site.page(first).key)[0]:
            self._numbered.append((number, page.id, first))
        navigation, sidebars = site.navigation(page)
        self._next[page.id] = site.id_of(navigation.next)
        if navigation.listed:
            self._listers.append(page.id)
        # A list that differs from page to page, such as one of related articles, is no sidebar.
        hashes = {_hash(site.sidebar(stored)): number for number, stored in enumerate(sidebars)}
        self._shown.update(hashes.keys())
        for digest, number in hashes.items():
            if self._shown[digest] == 2:
                self._menus.append((len(_pages(site.sidebar(sidebars[number]))), page.id, number))

    def _number_steps(self) -> list[int]:
        """The pages as next links lead through them: each run from its start, and then any rings."""
        is_target = bytearray(len(self._next))
        for following in self._next:
            is_target[following] = True
        steps = [0]
        for page in sorted(self._by_path, key=lambda page: (is_target[page], self._depth[page])):
            while page and not self._step[page] and (self._next[page] or is_target[page]):
                self._step[page] = len(steps)
                steps.append(page)
                page = self._next[page]
        return steps[1:]

    def _contents(self, page: Page) -> Menu:
        """The table of contents in a page's list: the entries that go the way of the next links, if they
        start with the page's own next, or are many."""
        listed = self._site.navigation(page)[0].listed
        pages = [self._site.id_of(line.url) for line in listed]
        following = self._next[page.id]
        starts_next = bool(following) and following in pages[:_STRAY_LINES]
        start = pages.index(following) if starts_next else 0
        steps = [(number, step) for number in range(start, len(pages)) if (step := self._step[pages[number]])]
        turns = (number for (_, before), (number, step) in pairwise(steps) if step < before)
        end = next(turns, len(pages))
        if starts_next:
            return listed[start:end] if end > 3 * start + 1 else []
        count = sum(number < end for number, _ in steps)
        return listed[:end] if count >= max(_LONG_LIST, len(pages) / 2) else []

    def _merge_menu(self, page: Page, number: int) -> None:
        if number == _CONTENTS:
            self._forest.merge(self._site.items(self._contents(page)), page.id)
            return
        items = self._site.sidebar(self._site.navigation(page)[1][number])
        while len(items) == 1 and not items[0].page and not self._forest.parent[items[0].first_page]:
            items = items[0].children  # a caption above it all says no more than "Contents"
        if items and not self._runs_backward(_pages(items)):
            if len(items) == 1 and items[0].page:
                self._forest.merge(items[0].children, items[0].page, regroups=True)
            elif parent := self._parent_for(items):
                self._forest.merge(items, parent, regroups=True)

    def _runs_backward(self, pages: list[int]) -> bool:
        """As a blog's latest posts do."""
        return 2 * sum(self._next[second] == first for first, second in pairwise(pages)) >= len(pages)

    def _parent_for(self, items: list[Item]) -> int:
        """Where a sidebar belongs: with those of its items that have a place, or else in a tree of its own.
        0 for a menu that only leads into the site's parts."""
        forest = self._forest
        nodes = (item.page or forest.caption_above(item) or item.first_page for item in items)
        parents = Counter(filter(None, map(forest.parent.__getitem__, nodes)))
        if not parents:
            return forest.new_caption()
        parent, count = parents.most_common(1)[0]
        is_bar = count == 1 and not any(item.children for item in items)
        return parent if not is_bar and 2 * count > parents.total() else 0

    def _put_after(self, page: int, following: int) -> None:
        forest = self._forest
        if (top := forest.top(following)) == forest.top(page) or not forest.starts_tree(following):
            return
        if not self._depth[following] and forest.top(self._next[following]) == forest.top(page):
            return  # a start page goes before the contents that it leads into
        # The last entry of a table of contents is followed by what that table does not list.
        while not forest.after[page] and forest.is_page(forest.parent[page]):
            page = forest.parent[page]
        if not forest.parent[page]:
            forest.append(page, forest.new_caption())
        forest.insert(top, forest.parent[page], page)

    def _merge_list(self, page: Page) -> None:
        """A list claims any file, but only the pages of its own folder that are further from the start."""
        site, forest = self._site, self._forest
        keys, _ = paths.page_number(page.key)
        folder = paths.folder(keys[-1] if keys else page.key)

        def claimed(url: str) -> int:
            other = site.id_of(url)
            if not other or not self._depth[other] or not forest.starts_tree(other):
                return 0
            listed = site.page(other)
            is_beneath = listed.depth > page.depth and paths.folder(listed.key)[: len(folder)] == folder
            return other if is_beneath or listed.type != "html" else 0

        lines = ((line.level, claimed(line.url), "") for line in site.navigation(page)[0].listed)
        further = self._further_pages(page)
        forest.merge(nested(lines, DEEPEST) + further, page.id)

    def _further_pages(self, page: Page) -> list[Item]:
        """What a page lists comes before its second page."""
        first = self._forest.first[page.id]
        is_numbered = self._forest.is_page(first) and paths.page_number(self._site.page(first).key)[0]
        return [Item(first, "", [])] if is_numbered else []


def _pages(items: list[Item]) -> list[int]:
    return [page for item in items for page in item.pages()]


def _hash(items: list[Item]) -> int:
    return hash(tuple(_pages(items)))
