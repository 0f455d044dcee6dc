"""What xlrd passes over in a workbook's records ([MS-XLS]): pictures, text boxes and margins."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from archiver.converters.readers.office.legacy.office_art import stored_picture
from archiver.converters.readers.office.legacy.records import PICTURE, RecType, container

_BOF, _EOF, _CONTINUE, _SHEET_ENTRY = 0x809, 0x0A, 0x3C, 0x85
_HEADER, _FOOTER, _OBJECT, _TEXT_OBJECT = 0x14, 0x15, 0x5D, 0x1B6
_DRAWING_GROUP, _DRAWING, _CHART_TEXT, _CHART_LABEL = 0xEB, 0xEC, 0x100D, 0x1025
_COMMENT_OBJECT = b"\x19\x00"


@dataclass
class Extras:
    """The pictures, text boxes and margins of one sheet."""

    name: str
    is_hidden: bool
    texts: list[str] = field(default_factory=list)
    margins: list[str] = field(default_factory=list)
    pictures: dict[int, str] = field(default_factory=dict)  # each one's number, from 1, and description


def read_extras(stream: bytes) -> list[Extras]:
    """The extras of each sheet, in order. `stream` is in the format of Excel 97 and later."""
    sheets = []
    for kind, data, _ in _records(stream, 0):
        if kind == _SHEET_ENTRY:
            start, state, length = struct.unpack_from("<IBxB", data)
            sheets.append(Extras(_string(data[7:], length), bool(state & 3)))
            _gather(stream, start, sheets[-1])
    return sheets


def read_pictures(stream: bytes) -> dict[int, tuple[bytes, str]]:
    """The workbook's pictures, each with its extension."""
    group = b"".join(
        b"".join([data, *more]) for kind, data, more in _records(stream, 0) if kind == _DRAWING_GROUP
    )
    entries = enumerate(container(group).all(RecType.PICTURE_ENTRY), 1)
    return {number: found for number, entry in entries if (found := stored_picture(bytes(entry.body)))}


def _gather(stream: bytes, start: int, extras: Extras) -> None:
    is_comment = is_chart_label = False
    for kind, data, more in _records(stream, start):
        if kind == _OBJECT:
            is_comment = data[4:6] == _COMMENT_OBJECT
        elif kind == _TEXT_OBJECT and not is_comment:
            extras.texts.append(_continued_string(more, int.from_bytes(data[10:12], "little")))
        elif kind == _CHART_LABEL:
            is_chart_label = True
        elif kind == _BOF:
            is_chart_label = False  # the texts before a chart's first label name its series
        elif kind == _CHART_TEXT and is_chart_label:
            extras.texts.append(_string(data[3:], data[2]))
        elif kind in (_HEADER, _FOOTER) and len(data) > 3:
            extras.margins.append(_string(data[2:], int.from_bytes(data[:2], "little")))
        elif kind == _DRAWING:
            extras.pictures.update(_pictures_shown(data))


def _pictures_shown(data: bytes) -> Iterator[tuple[int, str]]:
    for shape in container(data).all(RecType.SHAPE):
        if isinstance(number := shape.options().get(PICTURE), int):
            yield number, shape.description()


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes, list[bytes]]]:
    """The records of the part that starts here, each with those that continue it."""
    depth = 0
    pending: tuple[int, bytes, list[bytes]] | None = None
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        data = stream[position + 4 : position + 4 + size]
        position += 4 + size
        if pending and kind == _CONTINUE:
            pending[2].append(data)
            continue
        if pending:
            yield pending
        pending = kind, data, []
        depth += (kind == _BOF) - (kind == _EOF)
        if depth <= 0:
            return


def _string(data: bytes, length: int) -> str:
    """A first byte says whether the characters have one byte each or two."""
    if data[:1] and data[0] & 1:
        return data[1 : 1 + 2 * length].decode("utf-16-le", "replace")
    return data[1 : 1 + length].decode("latin-1")


def _continued_string(pieces: list[bytes], length: int) -> str:
    text = ""
    for piece in pieces:
        text += _string(piece, max(0, length - len(text.encode("utf-16-le")) // 2))
    return text
