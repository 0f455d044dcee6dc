"""A page's sections: each is a heading and the blocks up to the next heading.

Search, chunks, the MCP server and the web reader all divide a page in this way.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, takewhile
from typing import NamedTuple

from archiver.library.readback import inline
from archiver.library.readback.blocks import Block
from archiver.model import marks

_TABLE_TAG = re.compile(r"<(/?)table[\s>]", re.IGNORECASE)
_LIST_ITEM = re.compile(r"[ >]*(?:[-*+]|\d+[.)]) ")


class Section(NamedTuple):
    level: int  # of its heading; 0 for the text above a page's first heading
    headings: list[str]  # its heading, after those above it
    anchor: str  # `file#anchor` lands on its heading


class Headings:
    """Follows a page's headings, and knows the section that the latest one starts."""

    def __init__(self) -> None:
        self.section = Section(0, [], "")
        self.slug = ""
        self._above: dict[int, str] = {}
        self._repeats: dict[str, int] = {}

    def enter(self, heading: Block) -> None:
        self._above = {level: above for level, above in self._above.items() if level < heading.level}
        self._above[heading.level] = inline.shown(heading)
        self.slug = marks.unique_slug(marks.slug(inline.plain(heading.text, image="")), self._repeats)
        anchor = next(iter(inline.anchors(heading)), self.slug)
        self.section = Section(heading.level, list(filter(None, self._above.values())), anchor)


def read_sections(blocks: Iterable[Block]) -> Iterator[tuple[Section, Iterator[Block]]]:
    """Each section and its blocks, the heading first. As with `groupby`, the blocks are not kept."""
    headings, section, tables = Headings(), Section(0, [], ""), 0

    def section_of(block: Block) -> Section:
        nonlocal section, tables
        if block.kind == "heading":
            headings.enter(block)
            if not tables:  # a heading in a cell does not end its table
                section = headings.section
        elif block.kind == "html":
            for closing in _TABLE_TAG.findall(block.text):
                tables = max(0, tables + (-1 if closing else 1))
        return section

    return groupby(blocks, section_of)


def blocks_at(blocks: Iterable[Block], anchor: str) -> Iterator[Block]:
    """What an anchor names: a section with its subsections, a list item such as a definition, a table's
    row under its header, or else the rest of a section. Nothing if the page lacks the anchor."""
    headings, blocks = Headings(), iter(blocks)
    header: list[Block] = []
    for block in blocks:
        if block.kind == "header":
            header = [block]
        elif block.kind == "heading":
            headings.enter(block)
        if anchor in inline.anchors(block) or (block.kind == "heading" and anchor == headings.slug):
            return iter([*header, block]) if block.kind == "row" else _extent(block, blocks)
    return iter(())


def starts_item(block: Block) -> bool:
    return block.kind == "paragraph" and bool(_LIST_ITEM.match(block.source))


def _extent(first: Block, rest: Iterator[Block]) -> Iterator[Block]:
    if starts_item(first):
        return _item(first, rest)
    if first.kind == "paragraph" and not inline.shown(first):  # the anchor stands above what it names
        following = next((block for block in rest if block.kind != "blank"), first)
        if following is not first:
            return _extent(following, rest)
    level = first.level or 6
    return chain([first], takewhile(lambda block: not 0 < block.level <= level, rest))


def _item(first: Block, rest: Iterator[Block]) -> Iterator[Block]:
    """Terms in a row share the description that follows the last of them."""
    yield first
    depth, is_described = len(first.within), not first.text.rstrip().endswith(("`", "*"))
    for block in rest:
        if block.kind != "blank":
            if len(block.within) > depth:
                is_described = True
            elif is_described or len(block.within) < depth or not starts_item(block):
                return
        yield block
