"""Pieces for retrieval. Each heading starts one; a long section is cut between blocks, rows or sentences."""

import re
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from archiver.library.export.site import Site
from archiver.library.readback import inline
from archiver.library.readback.blocks import Block, unindented
from archiver.library.readback.headings import Headings
from archiver.library.readback.pages import open_page
from archiver.model.json_text import json_line

_ROW_TAG = re.compile(r"<(/?)(table|tr)[\s>]", re.IGNORECASE)
_UNBREAKABLE = re.compile(rf"{inline.LITERAL}|!?{inline.LABEL}{inline.DESTINATION}|<[^<>\s][^<>]*+>")
# The best kind of place first. The next piece must not start with what reads as the marker of a block.
_BREAKS = [
    re.compile(rf"(?s:.*){place}(?![-+*#>] |\d+[.)] |```|~~~)")
    for place in (r"(?:[.!?]\s++|[。！？\n])", r"\s++", r"[^\0]")
]


class Chunk(NamedTuple):
    headings: list[str]
    anchor: str
    content: str


def lines(site: Site, size: int) -> Iterator[str]:
    for page in site.pages:
        with open_page(site.root, page.file) as (fields, blocks):
            for number, chunk in enumerate(cut(site.relinked(page, blocks), size), 1):
                yield json_line(
                    {
                        "id": f"{page.file.removesuffix('.md')}-{number}",
                        "url": page.url,
                        "anchor": site.fragment(page.url, chunk.anchor),
                        "title": fields.get("title"),
                        "headings": chunk.headings,
                        "content": chunk.content,
                    }
                )


def cut(blocks: Iterable[Block], size: int) -> Iterator[Chunk]:
    """Only a code block, table row or link that is longer than `size` by itself makes a longer chunk."""
    cutter = _Cutter(size)
    for block in _with_whole_rows(blocks):
        cutter.add(block)
        yield from cutter.done
        cutter.done.clear()
    cutter.finish()
    yield from cutter.done


class _Cutter:
    def __init__(self, size: int) -> None:
        self.done: list[Chunk] = []
        self._size = size
        self._headings = Headings()
        self._parts: list[str] = []
        self._length = 0
        self._is_bare = True  # it holds nothing but headings, which stay with what follows them
        self._outer = sys.maxsize  # how many of the containers began in earlier chunks
        self._latest = self._header = Block("header", "", "")  # the latest block, and table header

    def add(self, block: Block) -> None:
        if block.kind == "blank":
            if self._parts:
                self._append(block)
            return
        if block.kind == "heading" and not self._is_bare:
            self.finish()
        if block.kind == "row":
            self._add_row(block)
        elif block.kind in ("paragraph", "heading") and len(block.source) > self._size:
            self._add_prose(block)
        else:
            self._add_whole(block)
        if block.kind == "heading":
            self._headings.enter(block)
        elif block.kind == "header":
            self._header = block

    def finish(self) -> None:
        while self._parts and not self._parts[-1].strip(" >\n"):
            self._parts.pop()
        if self._parts:
            self.done.append(Chunk(self._headings.path, self._headings.anchor, "".join(self._parts).rstrip()))
        self._parts, self._length, self._is_bare, self._outer = [], 0, True, sys.maxsize

    def _fits(self, source: str) -> bool:
        return self._length + len(source) <= self._size

    def _add_whole(self, block: Block) -> None:
        is_too_long_anyway = self._is_bare and len(block.source) > self._size
        if not (self._fits(block.source) or is_too_long_anyway):
            self.finish()
        self._append(block)

    def _add_row(self, row: Block) -> None:
        """A table that goes on in another chunk has its header there too, if that fits."""
        if not self._fits(row.source):
            has_room = len(self._header.source + row.source) <= self._size
            if has_room and self._latest is self._header:
                self._parts.pop()
            self.finish()
            if has_room:
                self._append(self._header)
        self._append(row)

    def _add_prose(self, block: Block) -> None:
        if not self._is_bare or self._length > self._size // 2:
            self.finish()
        first, *rest = _pieces(self._taken_out(block), self._size - self._length, self._size)
        self._parts.append(first)
        self._length += len(first)
        for piece in filter(None, map(str.lstrip, rest)):
            self.finish()
            self._parts, self._length = [piece], len(piece)
        self._is_bare = False

    def _append(self, block: Block) -> None:
        self._parts.append(self._taken_out(block))
        self._length += len(self._parts[-1])
        self._latest = block
        self._is_bare &= block.kind in ("heading", "blank")

    def _taken_out(self, block: Block) -> str:
        """Left with the indentation of items in earlier chunks, a block would read as code."""
        self._outer = min(self._outer, len(block.within))
        return unindented(block.source, block.within[: self._outer])


def _with_whole_rows(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with all those in one row of an HTML table joined."""
    row: list[Block] = []
    tables, is_in_row = 0, False
    for block in blocks:
        for closing, tag in _ROW_TAG.findall(block.text) if block.kind == "html" else ():
            if tag.lower() == "table":
                tables = max(0, tables + (-1 if closing else 1))
                is_in_row &= tables > 0
            elif tables == 1:
                is_in_row = not closing
        if not (is_in_row or row):
            yield block
            continue
        row.append(block)
        if not is_in_row:
            yield _joined(row)
            row = []
    if row:
        yield _joined(row)


def _joined(blocks: list[Block]) -> Block:
    return blocks[0]._replace(source="".join(block.source for block in blocks))


def _pieces(source: str, first_size: int, size: int) -> Iterator[str]:
    """A long paragraph, cut after sentences or else between words, and never in a link or code span."""
    # Only the last character of what is unbreakable stays visible, so a cut can fall after it but not in it.
    masked = _UNBREAKABLE.sub(lambda match: "\0" * (len(match[0]) - 1) + "x", source)
    start, room = 0, first_size
    while len(source) - start > room:
        places = (pattern.match(masked, start + room // 3, start + room) for pattern in _BREAKS)
        place = next(filter(None, places), None) or _BREAKS[-1].match(masked, start, start + room)
        end = place.end() if place else _end_of_unbreakable(masked, start + room)
        yield source[start:end]
        start, room = end, size
    yield source[start:]


def _end_of_unbreakable(masked: str, place: int) -> int:
    while masked[place - 1 : place] == "\0":
        place += 1
    return place
