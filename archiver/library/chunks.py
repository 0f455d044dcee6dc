"""A page in pieces of a bounded size, each of which makes sense by itself.

Each section starts a chunk. A long section is cut between blocks, rows or sentences, but never between a
label and what it introduces.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from archiver.library import sentences
from archiver.library.readback import inline
from archiver.library.readback.blocks import Block, unindented
from archiver.library.sections import Section, read_sections, starts_item

_ROW_TAG = re.compile(r"<(/?)(table|tr)[\s>]", re.IGNORECASE)
_OPENING_TAG = re.compile(
    r"\s*<(?:table|thead|tbody|caption|details|summary|figure|dt)[\s>]|.*</thead>", re.I
)
_ALL_MARKED = re.compile(r"(?:<a id[^>]*></a>)*(?:\[![A-Z]+\]\s*)?(?:(\*\*|\*|`).*\1[:：]?)?", re.DOTALL)
_IMAGE = re.compile(rf"\[?!{inline.LABEL}{inline.DESTINATION}(?:\]{inline.DESTINATION})?")
_PLAIN_FENCE = re.compile(r"(`{3,}|~{3,})(?:text|txt|plaintext)?\n")
_LONGEST_LABEL = 200


class Chunk(NamedTuple):
    headings: list[str]
    anchor: str
    content: str


def cut(blocks: Iterable[Block], size: int, is_plain_text: bool = False) -> Iterator[Chunk]:
    """Only a code block, table row or link that is too long by itself, or with its labels, exceeds `size`."""
    cutter = _Cutter(size, is_plain_text)
    labels: list[Block] = []  # with the blank lines after each; they wait for what they introduce
    for section, own_blocks in read_sections(blocks):
        if any(block.kind not in ("heading", "blank") for block in labels):
            cutter.add([], labels)
            labels = []
        cutter.finish()
        cutter.section = section
        for block, is_label in _with_labels(_with_whole_rows(own_blocks), size):
            if is_label and _length(labels) + len(block.source) > size:
                cutter.add([], labels)  # so many in a row are the text itself
                labels = []
            if is_label or (labels and block.kind == "blank"):
                labels.append(block)
            else:
                cutter.add(labels, [block])
                labels = []
            yield from cutter.done
            cutter.done.clear()
    cutter.add([], labels)
    cutter.finish()
    yield from cutter.done


def _with_labels(blocks: Iterable[Block], size: int) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it must stay with the next. Of a long introduction, its last sentence must."""
    for block, following in _with_following(blocks):
        block = block._replace(source=inline.without_base64(block.source))
        is_label = _introduces(block, following)
        is_long = block.kind == "paragraph" and len(block.source) > min(_LONGEST_LABEL, size / 2)
        if is_label and following and is_long and (start := sentences.last_start(block.source)):
            yield block._replace(source=block.source[:start]), False
            block = block._replace(source=block.source[start:], within=following.within)
        yield block, is_label and len(block.source) <= size


def _introduces(block: Block, following: Block | None) -> bool:
    """Whether a block is a heading, label, caption or term of the one that follows it."""
    if block.kind == "heading":
        return True
    if not following or block.kind not in ("paragraph", "header", "html"):
        return False
    if block.kind != "paragraph":
        return following.kind == "row" if block.kind == "header" else bool(_OPENING_TAG.match(block.text))
    text = block.text.strip()
    if text.rstrip("*_").endswith((":", "：")) or (starts_item(block) and _is_term(block, following)):
        return len(following.within) >= len(block.within)
    if _IMAGE.fullmatch(text):  # its caption comes after it
        return following.kind == "paragraph" and len(following.text) < _LONGEST_LABEL
    if len(inline.plain(text)) > _LONGEST_LABEL or len(following.within) < len(block.within):
        return False
    is_above_figure = following.kind in ("code", "header", "html") or _IMAGE.match(following.text)
    is_above_list = starts_item(following) and not starts_item(block)
    return bool(_ALL_MARKED.fullmatch(text) or is_above_figure or is_above_list or not _is_prose(block))


def _is_term(item: Block, following: Block) -> bool:
    """The first paragraph of a list item that goes on, unless it is prose."""
    return len(following.within) > len(item.within) and not sentences.ends_sentence(inline.plain(item.text))


def _is_prose(block: Block) -> bool:
    """A few words on a line that end no sentence are a label."""
    text = inline.plain(block.text)
    return starts_item(block) or len(text) > _LONGEST_LABEL / 4 or sentences.ends_sentence(text)


class _Cutter:
    def __init__(self, size: int, is_plain_text: bool) -> None:
        self.done: list[Chunk] = []
        self.section = Section(0, [], "")
        self._size = size
        self._is_plain_text = is_plain_text
        self._parts: list[str] = []
        self._length = 0
        self._outer = sys.maxsize  # how many of the containers began in earlier chunks
        self._header: list[Block] = []  # of the latest table

    def add(self, labels: list[Block], blocks: list[Block]) -> None:
        """Put them all in one chunk. Only a single block of prose may go on in further chunks."""
        self._header = [block for block in (*self._header, *labels) if block.kind == "header"][-1:]
        if not blocks or (blocks[0].kind == "blank" and not self._parts):
            return
        first, length = blocks[0], _length(labels + blocks)
        if first.kind != "blank" and self._length + length > self._size:
            self.finish()
            # A table that goes on in another chunk has its header there too, if that fits.
            if first.kind == "row" and not labels and length + _length(self._header) <= self._size:
                labels = self._header
        self._append(labels)
        if length <= self._size or len(blocks) > 1 or not (pieces := self._pieces(first)):
            self._append(blocks)
            return
        for number, piece in enumerate(pieces):
            if number:
                self.finish()
            self._parts.append(piece)
            self._length += len(piece)

    def finish(self) -> None:
        while self._parts and not self._parts[-1].strip(" >\n"):
            self._parts.pop()
        if self._parts:
            self.done.append(Chunk(self.section.headings, self.section.anchor, "".join(self._parts).rstrip()))
        self._parts, self._length, self._outer = [], 0, sys.maxsize

    def _pieces(self, block: Block) -> Iterator[str] | None:
        """None for what cannot be cut."""
        source, room = self._taken_out(block), max(self._size - self._length, self._size // 4)
        if block.kind in ("paragraph", "heading"):
            return sentences.markdown_pieces(source, room, self._size)
        fence = block.kind == "code" and _PLAIN_FENCE.match(source)
        if not fence or not (self._is_plain_text or sentences.is_prose(block.text)):
            return None
        opening, closing = fence[0], f"\n{fence[1]}\n"
        text, frame = source[fence.end() :].rstrip().removesuffix(fence[1]), len(opening + closing)
        pieces = sentences.text_pieces(text, max(room - frame, 1), max(self._size - frame, 1))
        return (opening + piece + closing for piece in pieces)

    def _append(self, blocks: list[Block]) -> None:
        for block in blocks:
            self._parts.append(self._taken_out(block))
            self._length += len(self._parts[-1])

    def _taken_out(self, block: Block) -> str:
        """Left with the indentation of items in earlier chunks, a block would read as code."""
        self._outer = min(self._outer, len(block.within))
        return unindented(block.source, block.within[: self._outer])


def _length(blocks: list[Block]) -> int:
    return sum(len(block.source) for block in blocks)


def _with_following(blocks: Iterable[Block]) -> Iterator[tuple[Block, Block | None]]:
    """Each block, and the next that is not blank."""
    waiting: list[Block] = []
    for block in chain(blocks, [None]):
        if not block or block.kind != "blank":
            yield from ((each, block) for each in waiting)
            waiting = []
        if block:
            waiting.append(block)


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
