"""What stands beside a label such as "ISBN:", in a table, a list, a line or under a heading."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from archiver.extraction import tree
from archiver.extraction.tree import Element, Node

_TEXTS_WITH = etree.XPath("descendant::text()[contains(., $word)]")
_WORD = re.compile(r"\w")
_COLONS = ":："
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class Place(NamedTuple):
    """Where one text stands: at the start of an element, or right after it."""

    element: Element
    is_tail: bool

    @property
    def text(self) -> str:
        return (self.element.tail if self.is_tail else self.element.text) or ""

    @property
    def parent(self) -> Element:
        parent = self.element.getparent() if self.is_tail else None
        return self.element if parent is None else parent


def places_with(word: str, scope: Element) -> Iterator[Place]:
    """The texts that hold the word, letter for letter."""
    for text in _TEXTS_WITH(scope, word=word):
        place = Place(text.getparent(), text.is_tail)
        if place.parent.tag not in tree.UNSEEN:
            yield place


def bare(label: str) -> str:
    return tree.folded(label).rstrip(_COLONS + " ")


def regions(label: str, scope: Element) -> Iterator[list[Node]]:
    """For each place where the label stands, all that it labels."""
    for place in places_with(max(bare(label).split(), key=len), scope):
        if (region := region_at(place, label, scope)) is not None:
            yield region


def region_at(place: Place, label: str, scope: Element) -> list[Node] | None:
    """What follows the label, up to the next label of its kind. None if this text is not the label."""
    label, text = bare(label), tree.folded(place.text)
    rest = text[len(label) :].lstrip()
    if not text.startswith(label) or (rest and rest[0] not in _COLONS):
        return None
    rest = rest[1:] + (" " if place.text[-1].isspace() else "")
    following = _after(place.element) if place.is_tail else list(tree.contents(place.element))
    following = [rest, *following[1:]]
    holder, model = place.parent, None
    while not any(map(_has_content, following)) and holder is not scope:
        parent = holder.getparent()
        if parent is None or (model is not None and _is_empty_cell(following)):
            break
        if (below := _cell_below(holder)) is not None:
            return [below]
        holder, model, following = parent, holder, _after(holder)
    return _until_next_label(following, model)


def first_value(region: Sequence[Node]) -> list[Node]:
    """The first block of a region, or its first line."""
    nodes = list(itertools.dropwhile(lambda node: not _has_content(node), region))
    if nodes and isinstance(nodes[0], str):
        nodes[0] = nodes[0].lstrip().lstrip(_COLONS)
    return list(itertools.takewhile(lambda node: not _is_block(node), nodes)) or nodes[:1]


def _after(element: Element) -> list[Node]:
    nodes: list[Node] = [element.tail] if element.tail else []
    for sibling in element.itersiblings():
        if isinstance(sibling.tag, str):
            nodes.append(sibling)
        if sibling.tail:
            nodes.append(sibling.tail)
    return nodes


def _is_block(node: Node) -> bool:
    return not isinstance(node, str) and node.tag in tree.BLOCKS


def _has_content(node: Node) -> bool:
    if isinstance(node, str):
        return bool(_WORD.search(node))
    return node.tag not in tree.UNSEEN and any(map(_WORD.search, node.itertext()))


def _is_empty_cell(nodes: list[Node]) -> bool:
    return any(not isinstance(node, str) and node.tag in ("td", "dd") for node in nodes)


def _cell_below(cell: Element) -> Element | None:
    """The cell under a column's heading."""
    row = cell.getparent()
    if cell.tag != "th" or row is None or row.find("td") is not None:
        return None
    below = row.xpath("(following-sibling::tr | ../following-sibling::tbody/tr)[1]/*")
    column = row.index(cell)
    return below[column] if column < len(below) else None


def _until_next_label(nodes: list[Node], model: Element | None) -> list[Node]:
    region: list[Node] = []
    for node in nodes:
        if _is_next_label(node, model, has_value=any(map(_has_content, region))):
            break
        region.append(node)
    return region


def _is_next_label(node: Node, model: Element | None, has_value: bool) -> bool:
    if isinstance(node, str):
        return has_value and node.rstrip().endswith(tuple(_COLONS)) and _has_content(node)
    if model is None or not _has_content(node):
        return False
    if model.tag in _HEADINGS and node.tag in _HEADINGS:
        return str(node.tag) <= str(model.tag)
    if (node.tag, node.get("class")) != (model.tag, model.get("class")):
        return False
    # A value may look like its label, as in a row of plain cells.
    return has_value or tree.text_of(node).endswith(tuple(_COLONS))
