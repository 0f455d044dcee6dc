"""Joins the trees of a site's navigation, and the pages that it leaves out, by their URLs' folders."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from archiver.store.order import paths
from archiver.store.order.site import Page, Site
from archiver.store.order.tree import Forest


@dataclass
class _Folder:
    name: str
    node: int = 0  # its own page, or a caption once something needs one


def arrange(site: Site, forest: Forest, by_path: Sequence[int]) -> int:
    """Put each tree in the folder that holds all of its pages. Returns the top of the whole."""
    last: dict[int, int] = {}  # of each tree of several pages, the last by path
    sizes: Counter[int] = Counter()
    for id in by_path:
        if forest.parent[id] or forest.first[id]:
            last[top := forest.top(id)] = id
            sizes[top] += 1
    root = forest.new_caption()
    is_arranged = bytearray(len(forest.parent))
    above: list[_Folder] = []
    starts: list[Page] = []

    def path_of(page: Page) -> list[str]:
        return paths.segments(page.key)[len(site.folder) :]

    def node_at(depth: int) -> int:
        node = root
        for folder in above[:depth]:
            if not folder.node:
                folder.node = forest.new_caption(f"{unquote(folder.name)}/")
                forest.append(folder.node, node)
                is_arranged.append(True)
            node = folder.node
        return node

    for page in map(site.page, by_path):
        path = path_of(page)
        kept = len(paths.common([folder.name for folder in above], path))
        above[kept:] = map(_Folder, path[kept:])
        starts += [page] * (not page.depth and not page.gone)
        if (top := forest.top(page.id)) != root:
            shared = paths.common(path, path_of(site.page(last[top]))) if top in last else path
            heads_folder = top == page.id and shared == path
            forest.append(top, node_at(max(0, len(shared) - heads_folder)))
            is_arranged[top] = True
        if path and not above[-1].node:
            above[-1].node = page.id

    def bring_forward(node: int) -> None:
        while node != root:
            parent = forest.parent[node]
            if is_arranged[node] and not forest.is_page(parent):
                forest.move(node, parent, 0)
            node = parent

    menu = (site.id_of(url) for page in starts[:1] for url in site.navigation(page)[0].bar)
    for id in reversed([*(page.id for page in starts), *filter(None, menu)]):
        bring_forward(id)
    # What stands beneath a start page, or beneath a page that heads most of the site, is the top level.
    most = site.count / 2
    heads = (next(node for _, node in forest.walk(top)) for top, size in sizes.items() if size > most)
    large = [node for node in heads if sum(1 for _ in forest.walk(node)) > most]
    for id in dict.fromkeys([*(page.id for page in starts[:1]), *large]):
        if forest.is_page(id) and _is_at_top(forest, id):
            _promote_children(forest, id)
    return root


def _is_at_top(forest: Forest, node: int) -> bool:
    while (node := forest.parent[node]) and forest.labels.get(node) == "":
        pass
    return not node


def _promote_children(forest: Forest, page: int) -> None:
    previous = page
    while child := forest.first[page]:
        forest.move(child, forest.parent[page], previous)
        previous = child
