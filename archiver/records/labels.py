"""What stands beside a label such as "ISBN:", in a table, a list, a line or under a heading."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from archiver.records import tree
from archiver.records.tree import Element, Node

_CONTENT = re.compile(r"[^\s:：¶#§*|()\[\]«»›>.,;=\u200b-\u200f–—-]")
_COLONS = ":："
_LABEL_AND_VALUE = re.compile(rf"\s*[^{_COLONS}]{{1,40}}[{_COLONS}]\s")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class TextNode(NamedTuple):
    """One text of the tree: an element's `text`, or its `tail`."""

    element: Element
    is_tail: bool
    text: str

    @property
    def parent(self) -> Element:
        parent = self.element.getparent() if self.is_tail else None
        return self.element if parent is None else parent


def text_nodes(scope: Element) -> Iterator[TextNode]:
    """Every text that a reader sees, in order."""
    walk = etree.iterwalk(scope, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            if (text := element.tail) and not text.isspace() and element is not scope:
                yield TextNode(element, True, text)
        elif element.tag in tree.UNSEEN:
            walk.skip_subtree()
        elif (text := element.text) and not text.isspace():
            yield TextNode(element, False, text)


def without_colon(label: str) -> str:
    return tree.folded(label).rstrip(_COLONS + " ")


def stem(label: str) -> str:
    """What the spellings of one label share: "Author", "AUTHORS:" and "Author(s)" are one."""
    return without_colon(label).lower().removesuffix("(s)").removesuffix("s")


def regions(label: str, scope: Element, among: Iterable[TextNode]) -> Iterator[list[Node]]:
    """For each text that is the label, all that it labels, up to the next label of its kind."""
    words = r"\s+".join(map(re.escape, stem(label).split()))
    spelling = re.compile(rf"\s*{words}(?:s|\(s\))?(?:\s*[{_COLONS}]|(?=\s*\Z))", re.IGNORECASE)
    for text_node in among:
        if found := spelling.match(text_node.text):
            yield _region(text_node, text_node.text[found.end() :], scope)


def _region(text_node: TextNode, rest: str, scope: Element) -> list[Node]:
    def beside() -> Iterator[Node]:
        nodes = _after(text_node.element) if text_node.is_tail else tree.contents(text_node.element)
        return itertools.chain([rest], itertools.islice(nodes, 1, None))

    if any(map(has_content, beside())):
        return _until_next_label(beside(), None)
    # The label fills its element, so the value stands beside that element or one around it.
    holder = text_node.parent
    while holder is not scope and (parent := holder.getparent()) is not None:
        if (below := _cell_below(holder)) is not None:
            return [below]
        if any(has_content(node) or _is_cell(node) for node in _after(holder)):
            return _until_next_label(_after(holder), holder)
        holder = parent
    return []


def first_value(region: Sequence[Node]) -> list[Node]:
    """The first block of a region, or its first line."""
    nodes = list(itertools.dropwhile(lambda node: not has_content(node), region))
    if nodes and isinstance(nodes[0], str):
        nodes[0] = nodes[0].lstrip().lstrip(_COLONS)
    return list(itertools.takewhile(lambda node: not _is_block(node), nodes)) or nodes[:1]


def elements_in(regions: Iterable[Sequence[Node]]) -> set[Element]:
    nodes = itertools.chain.from_iterable(regions)
    return {element for node in nodes if not isinstance(node, str) for element in node.iter()}


def _after(element: Element) -> Iterator[Node]:
    if element.tail:
        yield element.tail
    for sibling in element.itersiblings():
        if isinstance(sibling.tag, str):
            yield sibling
        if sibling.tail:
            yield sibling.tail


def _is_block(node: Node) -> bool:
    return not isinstance(node, str) and node.tag in tree.BLOCKS


def has_content(node: Node) -> bool:
    if isinstance(node, str):
        return bool(_CONTENT.search(node))
    return node.tag not in tree.UNSEEN and any(map(_CONTENT.search, node.itertext()))


def _is_cell(node: Node) -> bool:
    return not isinstance(node, str) and node.tag in ("td", "dd")


def _cell_below(cell: Element) -> Element | None:
    """The cell under a column's heading."""
    row = cell.getparent()
    if cell.tag != "th" or row is None or row.find("td") is not None:
        return None
    column = sum(map(_span, cell.itersiblings("th", preceding=True)))
    below: list[Element] = row.xpath("(following-sibling::tr | ../following-sibling::tbody/tr)[1]/*")
    ends = itertools.accumulate(map(_span, below))
    return next((other for other, end in zip(below, ends, strict=True) if end > column), None)


def _span(cell: Element) -> int:
    digits = re.match(r"\s*([1-9][0-9]{0,3})", cell.get("colspan", ""))
    return int(digits[1]) if digits else 1


def _until_next_label(nodes: Iterable[Node], label_element: Element | None) -> list[Node]:
    region: list[Node] = []
    has_value = False
    for node in nodes:
        if has_content(node):
            if _is_next_label(node, label_element, has_value) or (
                not has_value and _follows_a_gap(node, label_element, region)
            ):
                break
            has_value = True
        region.append(node)
    return region


def _is_next_label(node: Node, label_element: Element | None, has_value: bool) -> bool:
    if isinstance(node, str):
        return has_value and node.rstrip()[-1] in _COLONS
    if label_element is not None and label_element.tag in HEADINGS and node.tag in HEADINGS:
        return str(node.tag) <= str(label_element.tag)
    if label_element is None or _kind(node) != _kind(label_element):
        return has_value and node.tag in ("b", "strong") and _opens_with_label(node)
    # A value may look like its label, as in a row of plain cells.
    return has_value or node.tag in ("dt", "th") or _opens_with_label(node)


def _follows_a_gap(node: Node, label_element: Element | None, before: Sequence[Node]) -> bool:
    """Whether the label's own line or cell is empty, and this is the next label with its value."""
    if not any(map(_is_block, before)):
        return False
    if isinstance(node, str):
        return label_element is None and bool(_LABEL_AND_VALUE.match(node))
    # An empty cell before the row's last one is only a spacer.
    is_alike = label_element is not None and _is_cell(node) and _kind(node) == _kind(label_element)
    return is_alike and not tree.lines(before) and any(map(has_content, _after(node)))


def _kind(element: Element) -> tuple[object, str | None]:
    return element.tag, element.get("class")


def _opens_with_label(element: Element) -> bool:
    first, second, *_ = [text_node.text.strip() for text_node in itertools.islice(text_nodes(element), 2)] + [
        "",
        "",
    ]
    return first.endswith(tuple(_COLONS)) or second.startswith(tuple(_COLONS))
