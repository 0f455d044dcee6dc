"""The pictures of a Word binary file. anydoc misses their descriptions, and some of them altogether."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from archiver.converters.readers.office.legacy.records import (
    PICTURE,
    BinaryRecord,
    RecType,
    container,
    record_at,
)
from archiver.converters.readers.office.legacy.word_file import TableSlot, WordFile

_HEADER = struct.Struct("<IHH")
_SHAPE, _NAMED_SHAPE = 0x64, 0x66  # the other kinds are the bare metafiles of Word 95


class WordPicture(NamedTuple):
    position: int
    entry: BinaryRecord
    shape: BinaryRecord


def inline_pictures(file: WordFile, data: bytes) -> Iterator[WordPicture]:
    """`data` is the stream of that name. An equation or other embedded object shows as such a picture."""
    for position, offset in file.picture_offsets():
        if offset + _HEADER.size > len(data):
            continue
        size, start, kind = _HEADER.unpack_from(data, offset)
        if kind in (_SHAPE, _NAMED_SHAPE):
            start += 1 + data[offset + start] if kind == _NAMED_SHAPE else 0
            records = container(memoryview(data)[offset + start : offset + size])
            for shape, entry in zip(
                records.all(RecType.SHAPE), records.all(RecType.PICTURE_ENTRY), strict=False
            ):
                yield WordPicture(position, entry, shape)


def floating_pictures(file: WordFile) -> Iterator[WordPicture]:
    drawings = memoryview(file.table(TableSlot.DRAWINGS))
    if not drawings:
        return
    store = record_at(drawings, 0)
    entries: dict[object, BinaryRecord] = dict(enumerate(store.all(RecType.PICTURE_ENTRY), 1))
    anchors = file.shape_positions()
    place = store.size
    while place + 1 < len(drawings):
        drawing = record_at(drawings, place + 1)  # a byte says whether it is of the body or the margins
        place += 1 + drawing.size
        position = None
        for shape in drawing.all(RecType.SHAPE):
            # The members of a group follow the shape that has its anchor.
            position = next(
                (anchors.get(own.number(), position) for own in shape.all(RecType.SHAPE_ID)), position
            )
            if position is not None and (entry := entries.get(shape.options().get(PICTURE))):
                yield WordPicture(position, entry, shape)
