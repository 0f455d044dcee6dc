"""The records of binary presentations and drawings, as [MS-PPT] and [MS-ODRAW] lay them out."""

import struct
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

_HEADER = struct.Struct("<HHI")
_CONTAINER = 0xF
WORD_ART, PICTURE, _DESCRIPTION, IS_TABLE = 0xC0, 0x104, 0x381, 0x39F  # options of a shape


class RecType(IntEnum):
    SLIDE_FACTS = 1007
    SLIDE_ENTRY = 1011
    SHOW_SETTINGS = 1017
    PLACEHOLDER = 3011
    OUTLINE_REFERENCE = 3998
    TEXT_HEADER = 3999
    WIDE_TEXT = 4000
    TEXT_STYLES = 4001
    NARROW_TEXT = 4008
    FONT = 4023
    STRING = 4026
    LIST_STYLES = 4012
    OUTLINE_LIST_HEADER = 4015
    EMBEDDED_OBJECT = 4044
    LINK_ID = 4051
    LINK = 4055
    FOOTERS = 4057
    ACTION_RANGE = 4063
    SLIDE_LIST = 4080
    ACTION = 4083
    MEDIA = 4100
    TAG_DATA = 5003
    COMMENT = 12000
    DRAWING = 0xF002
    GROUP = 0xF003
    SHAPE = 0xF004
    PICTURE_ENTRY = 0xF007
    SHAPE_ID = 0xF00A
    OPTIONS = 0xF00B
    TEXT_BOX = 0xF00D
    CHILD_ANCHOR = 0xF00F
    ANCHOR = 0xF010
    MORE_OPTIONS = 0xF122


class BinaryRecord(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    body: memoryview

    @property
    def size(self) -> int:
        return _HEADER.size + len(self.body)

    def children(self) -> Iterator["BinaryRecord"]:
        place = 0
        while self.is_container and place + _HEADER.size <= len(self.body):
            yield (child := record_at(self.body, place))
            place += child.size

    def all(self, *kinds: RecType) -> Iterator["BinaryRecord"]:
        """The records of those kinds at any depth, in order."""
        for child in self.children():
            if child.kind in kinds:
                yield child
            else:
                yield from child.all(*kinds)

    def description(self) -> str:
        """A shape's alternative text."""
        return " ".join(str(self.options().get(_DESCRIPTION) or "").split())

    def number(self, offset: int = 0, format: str = "I") -> int:
        return int(struct.unpack_from(f"<{format}", self.body, offset)[0])

    def text(self) -> str:
        return str(self.body, "latin-1" if self.kind == RecType.NARROW_TEXT else "utf-16-le", "replace")

    def strings(self) -> dict[int, str]:
        return {string.instance: string.text() for string in self.all(RecType.STRING)}

    def options(self) -> dict[int, int | str]:
        """A shape's properties. Those with data of their own are read as text."""
        found: dict[int, int | str] = {}
        for table in self.all(RecType.OPTIONS, RecType.MORE_OPTIONS):
            place = 6 * table.instance
            for key, value in struct.iter_unpack("<HI", table.body[:place]):
                if key & 0x8000:
                    data, place = table.body[place : place + value], place + value
                    value = str(data, "utf-16-le", "replace").rstrip("\0")
                found[key & 0x3FFF] = value
        return found


def container(data: bytes | memoryview) -> BinaryRecord:
    """Records that stand in a row with none around them, as the children of one."""
    return BinaryRecord(0, 0, True, memoryview(data))


def record_at(data: memoryview, offset: int) -> BinaryRecord:
    flags, kind, size = _HEADER.unpack_from(data, offset)
    start = offset + _HEADER.size
    return BinaryRecord(
        kind, flags >> 4, flags & 0xF == _CONTAINER or kind == RecType.TAG_DATA, data[start : start + size]
    )


def current_objects(data: memoryview, current_user: bytes) -> tuple[BinaryRecord, dict[int, int]]:
    """The document, and the offset of each object's latest version: a quick save leaves the older ones."""
    offsets: dict[int, int] = {}
    edits: dict[int, BinaryRecord] = {}
    place = latest = struct.unpack_from("<I", current_user, 16)[0]
    while place and place not in edits:
        edit = edits[place] = record_at(data, place)
        numbers = (number for (number,) in struct.iter_unpack("<I", record_at(data, edit.number(12)).body))
        for entry in numbers:
            first, count = entry & 0xFFFFF, entry >> 20
            for key, offset in zip(range(first, first + count), numbers, strict=False):
                offsets.setdefault(key, offset)
        place = edit.number(8)
    return record_at(data, offsets[record_at(data, latest).number(16)]), offsets
