"""The characters of a Word binary file and the tables about them, as [MS-DOC] lays them out."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, cached_property
from itertools import accumulate, pairwise

from archiver.converters.readers.container import ENCRYPTED
from archiver.converters.readers.office.flow.model import Paragraph, RunStyle
from archiver.converters.readers.office.legacy.compound import Compound
from archiver.converters.readers.office.legacy.matching import stored_paragraph
from archiver.converters.readers.office.legacy.word_styles import WordStyle, read_styles
from archiver.model.errors import ConversionError

STORIES = ("body", "footnotes", "margins", "macros", "comments", "endnotes", "boxes", "margin boxes")

_FIRST_UNICODE_VERSION = 0xC0  # Word 97
_FAST_SAVED, _IS_ENCRYPTED, _SECOND_TABLE = 0x4, 0x100, 0x200
_NARROW = 0x40000000  # a piece with one byte a character
_PAGE_BYTES = 512
_USUAL = RunStyle(size=12)  # of what styles say of text, only hiding is read
_LONGEST_STYLE_CHAIN = 20
# The codes of properties.
_SWITCHES = (0x0835, 0x0836, 0x0837, 0x0800)  # bold, italic, struck, deleted
_HIDDEN, _CHARACTER_STYLE = 0x083C, 0x4A30
_SCRIPT, _FONT, _SIZE, _SYMBOL = 0x2A48, 0x4A4F, 0x4A43, 0x6A09
_PICTURE_OFFSET, _IS_FORM = 0x6A03, 0x0806
_LIST, _LEVEL, _INDENT, _OLD_INDENT = 0x460B, 0x260A, 0x845E, 0x840F
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)  # by a property's top bits; 0 means that a length comes first


class TableSlot(IntEnum):
    """A table's place in the file's header."""

    STYLES = 1
    COMMENT_REFERENCES = 4
    COMMENTS = 5
    MARGINS = 11
    LOOKS = 12
    SETTINGS = 13
    FONTS = 15
    BOOKMARK_NAMES = 21
    BOOKMARKS = 22
    PIECES = 33
    COMMENT_AUTHORS = 36
    SHAPES = 40
    DRAWINGS = 50
    BOXES = 56
    MARGIN_BOXES = 58
    LISTS = 73
    LIST_USES = 74


class WordFile:
    def __init__(self, compound: Compound) -> None:
        self.main = compound.stream("WordDocument")
        version, self._flags = struct.unpack_from("<2xH6xH", self.main)
        if self._flags & _IS_ENCRYPTED:
            raise ConversionError(ENCRYPTED)
        self.is_old = version < _FIRST_UNICODE_VERSION
        self._tables = compound.stream("1Table" if self._flags & _SECOND_TABLE else "0Table")
        self._narrow_encoding = compound.encoding if self.is_old else "cp1252"
        lengths = struct.unpack_from("<8I", self.main, 0x34 if self.is_old else 0x4C)
        self.stories = dict(zip(STORIES, pairwise(accumulate(lengths, initial=0)), strict=True))

    def characters(self, start: int, end: int) -> Iterator[tuple[int, str, RunStyle]]:
        """Stretches of equal formatting between two positions, each after its own."""
        positions, _ = self._pieces
        bounds, looks = self._looks
        while start < min(end, positions[-1]):
            offset, width = self._located(start)
            if offset >= len(self.main):
                raise ValueError("its text ends early")
            index = bisect_right(bounds, offset)
            stop = min(end, positions[bisect_right(positions, start)])
            if index < len(bounds):
                stop = min(stop, start + max(1, (bounds[index] - offset) // width))
            data = self.main[offset : offset + (stop - start) * width]
            encoding = "utf-16-le" if width == 2 else self._narrow_encoding
            yield start, data.decode(encoding, "replace"), looks[index - 1]
            start = stop

    def paragraph_ending(self, position: int) -> Paragraph:
        """An empty paragraph, set as the one whose last character stands at the position."""
        bounds, settings = self._settings
        stored = settings[bisect_right(bounds, self._located(position)[0]) - 1]
        style, values = self._styles.get(_style_of(stored), WordStyle()).name, _values(stored[2:])
        indent = values.get(_INDENT, values.get(_OLD_INDENT, 0)) / 20
        return stored_paragraph(style, values.get(_LIST, 0), values.get(_LEVEL, 0), indent)

    def picture_offsets(self) -> Iterator[tuple[int, int]]:
        """The position of each picture in the text, and where it lies in the Data stream."""
        stored = {offset: data[1 : 1 + data[0]] for offset, data in self._pages(TableSlot.LOOKS, 1)}
        bounds, _ = self._looks
        for start, text, look in self.characters(*self.stories["body"]):
            if "\x01" in text and not look.hidden:
                values = _values(stored.get(bounds[bisect_right(bounds, self._located(start)[0]) - 1], b""))
                if values.get(_PICTURE_OFFSET, -1) >= 0 and not values.get(_IS_FORM):
                    yield start, values[_PICTURE_OFFSET]

    def shape_positions(self) -> dict[int, int]:
        """Where each floating shape of the body is anchored, by its id."""
        anchors = zip(*self.entries(TableSlot.SHAPES, 26), strict=False)
        return {int.from_bytes(shape[:4], "little"): position for position, shape in anchors}

    def entries(self, index: TableSlot, size: int) -> tuple[tuple[int, ...], list[bytes]]:
        """A table of positions, with an entry of so many bytes for each but the last."""
        return _entries(self.table(index), size)

    def names(self, index: TableSlot) -> list[str]:
        data = self.table(index)
        place, names = 6 if data.startswith(b"\xff\xff") else 0, []
        while place < len(data):
            end = place + 2 + 2 * int.from_bytes(data[place : place + 2], "little")
            names.append(data[place + 2 : end].decode("utf-16-le", "replace"))
            place = end
        return names

    def _located(self, position: int) -> tuple[int, int]:
        """A character's offset in the file, and its size."""
        positions, places = self._pieces
        piece = bisect_right(positions, position) - 1
        first_byte, width = places[piece]
        return first_byte + (position - positions[piece]) * width, width

    def table(self, index: TableSlot, to_the_end: bool = False) -> bytes:
        if self.is_old:
            return b""
        offset, size = struct.unpack_from("<II", self.main, 0x9A + 8 * index)
        return self._tables[offset : None if size and to_the_end else offset + size]

    @cached_property
    def _pieces(self) -> tuple[tuple[int, ...], list[tuple[int, int]]]:
        """The position at which each piece of text starts; then its offset, and bytes a character."""
        if self.is_old and not self._flags & _FAST_SAVED:
            first, last = struct.unpack_from("<II", self.main, 0x18)
            return (0, last - first), [(first, 1)]
        data = self.table(TableSlot.PIECES)
        if self.is_old:
            offset, size = struct.unpack_from("<II", self.main, 0x160)
            data = self.main[offset : offset + size]
        place = 0
        while data[place] == 1:  # formatting that precedes the pieces
            place += 3 + int.from_bytes(data[place + 1 : place + 3], "little")
        positions, pieces = _entries(data[place + 5 :], 8)
        if list(positions) != sorted(positions) or positions[0]:
            raise ValueError("its pieces of text are out of order")
        offsets = [int.from_bytes(piece[2:6], "little") for piece in pieces]
        wide = 1 if self.is_old else 2
        return positions, [((at - _NARROW) // 2, 1) if at & _NARROW else (at, wide) for at in offsets]

    def _pages(self, index: TableSlot, entry_bytes: int) -> Iterator[tuple[int, bytes]]:
        """Each offset at which formatting changes, and the page from where that formatting stands."""
        for number in dict.fromkeys(self.entries(index, 4)[1]):
            start = int.from_bytes(number, "little") * _PAGE_BYTES
            page = self.main[start : start + _PAGE_BYTES]
            offsets = struct.unpack_from(f"<{page[-1]}I", page)
            for offset, half in zip(offsets, page[4 * len(offsets) + 4 :: entry_bytes], strict=False):
                yield offset, page[2 * half :] if half else b"\0\0"

    @cached_property
    def _looks(self) -> tuple[list[int], list[RunStyle]]:
        """The offsets at which the look changes, and the look from each one on."""
        found = {0: b""} | {offset: data[1 : 1 + data[0]] for offset, data in self._pages(TableSlot.LOOKS, 1)}
        hidden = self._hidden_paragraphs()
        bounds, looks, look = sorted(found | hidden), [], cache(self._look)
        properties, is_hidden = b"", False
        for offset in bounds:
            properties, is_hidden = found.get(offset, properties), hidden.get(offset, is_hidden)
            looks.append(look(properties, is_hidden))
        return bounds, looks

    def _hidden_paragraphs(self) -> dict[int, bool]:
        """The offsets from which on the paragraphs' styles hide them, or cease to."""
        if self._flags & _FAST_SAVED:
            return {}  # a paragraph's text need not lie where its style is noted
        bounds, settings = self._settings
        states = [False, *(_style_of(stored) in self._hiding_styles for stored in settings)]
        return {at: now for at, (before, now) in zip(bounds, pairwise(states), strict=True) if now != before}

    @cached_property
    def _settings(self) -> tuple[list[int], list[bytes]]:
        """The same for paragraphs, each as the number of its style and then its properties."""
        found = {0: b""}
        for offset, data in self._pages(TableSlot.SETTINGS, 13):
            found[offset] = data[1 : 2 * data[0]] if data[0] else data[2 : 2 + 2 * data[1]]
        bounds = sorted(found)
        return bounds, [found[offset] for offset in bounds]

    def _look(self, properties: bytes, in_hidden_paragraph: bool) -> RunStyle:
        values = _values(properties)
        bold, italic, strike, deleted = (bool(values.get(code, 0) & 1) for code in _SWITCHES)
        by_style = in_hidden_paragraph or values.get(_CHARACTER_STYLE) in self._hiding_styles
        hidden = _switched(values.get(_HIDDEN), by_style)
        symbol, font = divmod(values.get(_SYMBOL, 0) & 0xFFFFFFFF, 0x10000)
        return RunStyle(
            bold,
            italic,
            strike,
            script={1: "sup", 2: "sub"}.get(values.get(_SCRIPT, 0), ""),
            font=self._fonts.get(font if symbol else values.get(_FONT, -1), ""),
            size=values.get(_SIZE, 0) / 2 or _USUAL.size,
            hidden=deleted or hidden,
            symbol=chr(symbol) if symbol else "",
        )

    @cached_property
    def _styles(self) -> dict[int, WordStyle]:
        return read_styles(self.table(TableSlot.STYLES))

    @cached_property
    def _hiding_styles(self) -> set[int]:
        said = {number: _values(style.character_properties) for number, style in self._styles.items()}

        def hides(number: int, depth: int = 0) -> bool:
            if number not in said or depth > _LONGEST_STYLE_CHAIN:
                return False
            return _switched(said[number].get(_HIDDEN), hides(self._styles[number].base, depth + 1))

        return set(filter(hides, said))

    @cached_property
    def _fonts(self) -> dict[int, str]:
        data, place, names = self.table(TableSlot.FONTS), 4, []
        while place < len(data):
            end = place + 1 + data[place]
            names.append(data[place + 40 : end].decode("utf-16-le", "replace").partition("\0")[0])
            place = end
        return dict(enumerate(names))


def _style_of(paragraph_setting: bytes) -> int:
    return int.from_bytes(paragraph_setting[:2], "little")


def _switched(value: int | None, inherited: bool) -> bool:
    """A switch says off or on or, with its top bit set, the same as it inherits or the opposite."""
    if value is None:
        return inherited
    return bool(value & 1) != (inherited and value < 0)


def _values(properties: bytes) -> dict[int, int]:
    values, place = {}, 0
    while place + 2 < len(properties):
        code = int.from_bytes(properties[place : place + 2], "little")
        end = place + 2 + (_OPERAND_BYTES[code >> 13] or 1 + properties[place + 2])
        values[code], place = int.from_bytes(properties[place + 2 : end], "little", signed=True), end
    return values


def _entries(data: bytes, size: int) -> tuple[tuple[int, ...], list[bytes]]:
    if not data:
        return (), []
    count = (len(data) - 4) // (4 + size)
    first = 4 * (count + 1)
    entries = [data[first + size * number : first + size * (number + 1)] for number in range(count)]
    return struct.unpack_from(f"<{count + 1}I", data), entries
