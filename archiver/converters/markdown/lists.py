"""Bulleted, numbered and definition lists."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, pairwise

from archiver.converters.document import HEADINGS
from archiver.converters.markdown import flow
from archiver.converters.markdown.flow import Content, StyledBlock, TextLine, tag_of
from archiver.converters.markdown.protocol import ContentWriter
from archiver.converters.markdown.written import (
    BULLETS,
    NUMBERS,
    PARAGRAPH,
    Written,
    hanging,
    integer,
    joined,
)


@dataclass(slots=True)
class _Item:
    output: list[Written]
    number: int | None = None


def write_list(writer: ContentWriter, block: StyledBlock) -> Iterator[Written]:
    start = integer(block.element.get("start"), 1) if block.element.tag == "ol" else None
    return write_items(writer, flow.inside(block), start)


def write_items(
    writer: ContentWriter, parts: Iterable[Content], number: int | None = None
) -> Iterator[Written]:
    """Writes `li` items as a list. Content between items is added to the item before it."""
    items: list[_Item] = []
    for part in parts:
        if not (isinstance(part, StyledBlock) and part.element.tag == "li"):
            if items:
                items[-1].output += writer.write([part])
            else:
                yield from writer.write([part])
            continue
        if number is not None and (value := integer(part.element.get("value"), number)) != number:
            # A viewer counts on from a list's first number, so a jump starts another list.
            yield from _list(items)
            items, number = [], value
        items.append(_Item(writer.contents(part), number))
        if number is not None:
            number += 1
    yield from _list(items)


def write_definitions(writer: ContentWriter, block: StyledBlock) -> Iterator[Written]:
    """Each term is a list item that holds its definition, which CommonMark has no markup for."""
    parts = list(flow.inside(block))
    may_be_sections = next(block.element.iter("pre", *HEADINGS), None) is not None
    if may_be_sections and any(isinstance(part, StyledBlock) and _is_section(part) for part in parts):
        yield from writer.write(parts)
        return
    has_definitions = "dd" in map(tag_of, parts)
    groups = [list(alike) for _, alike in groupby(parts, lambda part: tag_of(part) == "dt")]
    items: list[_Item] = []
    for group, following in pairwise([*groups, []]):
        if tag_of(group[0]) == "dt":
            blocks = (part for part in group if isinstance(part, StyledBlock))
            terms = [flow.inside(_as_term(term) if has_definitions else term) for term in blocks]
            if len(terms) > 1 and following and _is_definition(following[0]):
                terms = [_stacked(chain.from_iterable(terms))]
            items += (_Item(output) for term in terms if (output := writer.write(term)))
        elif items:
            items[-1].output += writer.write(group)
        else:
            yield from writer.write(group)
    yield from _list(items)


def _is_definition(part: Content) -> bool:
    """Whether it is a `dd` with text. A nested list, as in a table of contents, does not count."""
    if not isinstance(part, StyledBlock) or part.element.tag != "dd":
        return False
    return tag_of(next(iter(flow.inside(part)), [])) not in ("dl", "ul", "ol")


def _stacked(parts: Iterable[Content]) -> Iterator[Content]:
    """Terms that share a definition, as the lines of one paragraph."""
    lines: list[TextLine] = []
    for part in parts:
        if isinstance(part, StyledBlock):
            yield from (lines, part)
            lines = []
        else:
            lines += part
    yield lines


def _is_section(part: StyledBlock) -> bool:
    """Whether it holds a heading or a signature block, which read better outside a list."""
    tags = ("pre", *HEADINGS) if part.element.tag == "dt" else HEADINGS
    return next(part.element.iter(*tags), None) is not None


def _as_term(term: StyledBlock) -> StyledBlock:
    """The term in bold, unless it already has code, bold text or a link."""
    for inner in term.element.iter():
        if inner.tag in ("code", "strong") or (inner.tag == "a" and inner.get("href")):
            return term
    return StyledBlock(term.element, term.styles | {flow.STRONG})


def _list(items: list[_Item]) -> Iterator[Written]:
    filled = [place for place, item in enumerate(items) if item.output]
    if not filled:
        return
    is_numbered = items[0].number is not None
    # An empty item stays only to keep the count.
    shown = items[filled[0] : filled[-1] + 1] if is_numbered else [items[place] for place in filled]
    is_tight = all(_is_tight(item.output) for item in shown)
    text = ("\n" if is_tight else "\n\n").join([_item(item, is_tight) for item in shown])
    yield Written(text, NUMBERS if is_numbered else BULLETS)


def _is_tight(output: list[Written]) -> bool:
    """Whether the item needs no blank line: only some lists may follow a paragraph without one."""
    if len(output) < 2:
        return True
    first, second = output[:2]
    can_follow = second.kind == BULLETS or (second.kind == NUMBERS and second.text.startswith("1."))
    return first.kind == PARAGRAPH and can_follow and len(output) == 2


def _item(item: _Item, is_tight: bool) -> str:
    marker = "-" if item.number is None else f"{item.number}."
    text = joined(item.output, "\n" if is_tight else "\n\n")
    return f"{marker} {hanging(text, len(marker) + 1)}" if text else marker
