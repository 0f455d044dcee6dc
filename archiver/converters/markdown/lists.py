"""Bulleted, numbered and definition lists."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from typing import TYPE_CHECKING

from archiver.converters.document import HEADINGS
from archiver.converters.markdown import flow
from archiver.converters.markdown.chunks import (
    BULLETS,
    NUMBERS,
    PARAGRAPH,
    Chunk,
    hanging,
    integer,
    joined,
)
from archiver.converters.markdown.flow import Line, Nested, Part, tag_of

if TYPE_CHECKING:
    from archiver.converters.markdown.converter import Converter


@dataclass(slots=True)
class _Item:
    chunks: list[Chunk]
    number: int | None = None


def write_list(converter: "Converter", block: Nested) -> Iterator[Chunk]:
    start = integer(block.element.get("start"), 1) if block.element.tag == "ol" else None
    return write_items(converter, flow.inside(block), start)


def write_items(converter: "Converter", parts: Iterable[Part], number: int | None = None) -> Iterator[Chunk]:
    """Whatever strays between the items belongs to the item before it."""
    items: list[_Item] = []
    for part in parts:
        if not (isinstance(part, Nested) and part.element.tag == "li"):
            if items:
                items[-1].chunks += converter.write([part])
            else:
                yield from converter.write([part])
            continue
        if number is not None and (value := integer(part.element.get("value"), number)) != number:
            # A viewer counts on from a list's first number, so a jump starts another list.
            yield from _list(items)
            items, number = [], value
        items.append(_Item(converter.contents(part), number))
        if number is not None:
            number += 1
    yield from _list(items)


def write_definitions(converter: "Converter", block: Nested) -> Iterator[Chunk]:
    """Each term is a list item that holds its definition, which CommonMark has no markup for."""
    parts = list(flow.inside(block))
    may_be_sections = next(block.element.iter("pre", *HEADINGS), None) is not None
    if may_be_sections and any(isinstance(part, Nested) and _is_section(part) for part in parts):
        yield from converter.write(parts)
        return
    has_definitions = "dd" in map(tag_of, parts)
    groups = [list(alike) for _, alike in groupby(parts, _is_term)]
    items: list[_Item] = []
    for group, following in pairwise([*groups, []]):
        if _is_term(group[0]):
            blocks = (part for part in group if isinstance(part, Nested))
            terms = [flow.inside(_as_term(term) if has_definitions else term) for term in blocks]
            if len(terms) > 1 and following and _is_definition(following[0]):
                terms = [_stacked(chain.from_iterable(terms))]
            items += (_Item(chunks) for term in terms if (chunks := converter.write(term)))
        elif items:
            items[-1].chunks += converter.write(group)
        else:
            yield from converter.write(group)
    yield from _list(items)


def _is_term(part: Part) -> bool:
    return isinstance(part, Nested) and part.element.tag == "dt"


def _is_definition(part: Part) -> bool:
    """Not so the nested list in a table of contents, which belongs to the last term alone."""
    if not isinstance(part, Nested) or part.element.tag != "dd":
        return False
    return tag_of(next(iter(flow.inside(part)), [])) not in ("dl", "ul", "ol")


def _stacked(parts: Iterable[Part]) -> Iterator[Part]:
    """Terms that share a definition, as the lines of one paragraph."""
    lines: list[Line] = []
    for part in parts:
        if isinstance(part, Nested):
            yield from (lines, part)
            lines = []
        else:
            lines += part
    yield lines


def _is_section(part: Nested) -> bool:
    """Signatures and what has headings read better at the margin than inside a list."""
    tags = ("pre", *HEADINGS) if part.element.tag == "dt" else HEADINGS
    return next(part.element.iter(*tags), None) is not None


def _as_term(term: Nested) -> Nested:
    """In bold, unless it stands out already."""
    for inner in term.element.iter():
        if inner.tag in ("code", "strong") or (inner.tag == "a" and inner.get("href")):
            return term
    return Nested(term.element, term.styles | {flow.STRONG})


def _list(items: list[_Item]) -> Iterator[Chunk]:
    filled = [place for place, item in enumerate(items) if item.chunks]
    if not filled:
        return
    is_numbered = items[0].number is not None
    # An empty item stays only to keep the count.
    shown = items[filled[0] : filled[-1] + 1] if is_numbered else [items[place] for place in filled]
    is_tight = all(_is_tight(item.chunks) for item in shown)
    text = ("\n" if is_tight else "\n\n").join([_item(item, is_tight) for item in shown])
    yield Chunk(text, NUMBERS if is_numbered else BULLETS)


def _is_tight(chunks: list[Chunk]) -> bool:
    """Whether the item needs no blank line: only some lists may follow a paragraph without one."""
    if len(chunks) < 2:
        return True
    first, second = chunks[:2]
    can_follow = second.kind == BULLETS or (second.kind == NUMBERS and second.text.startswith("1."))
    return first.kind == PARAGRAPH and can_follow and len(chunks) == 2


def _item(item: _Item, is_tight: bool) -> str:
    marker = "-" if item.number is None else f"{item.number}."
    text = joined(item.chunks, "\n" if is_tight else "\n\n")
    return f"{marker} {hanging(text, len(marker) + 1)}" if text else marker
