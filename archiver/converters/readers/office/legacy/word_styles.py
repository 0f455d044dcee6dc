"""The style sheet of a Word binary file, as [MS-DOC] lays it out."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

_PARAGRAPH_STYLE, _CHARACTER_STYLE = 1, 2


class WordStyle(NamedTuple):
    name: str = ""
    base: int = -1  # the number of the style that it builds on
    character_properties: bytes = b""


def read_styles(data: bytes) -> dict[int, WordStyle]:
    """The styles, by their numbers."""
    if not data:
        return {}
    header_size, fixed_size = struct.unpack_from("<H2xH", data)
    entries = _counted(data[2 + header_size :])
    return {number: _style(entry, fixed_size) for number, entry in enumerate(entries)}


def _style(entry: bytes, fixed_size: int) -> WordStyle:
    base, kind = divmod(int.from_bytes(entry[2:4], "little"), 16)
    name_end = fixed_size + 2 + 2 * int.from_bytes(entry[fixed_size : fixed_size + 2], "little")
    name = entry[fixed_size + 2 : name_end].decode("utf-16-le", "replace")
    formatting = dict(enumerate(_counted(entry[name_end + 2 :])))
    place = {_PARAGRAPH_STYLE: 1, _CHARACTER_STYLE: 0}.get(kind, -1)
    return WordStyle(name, base, formatting.get(place, b""))


def _counted(data: bytes) -> Iterator[bytes]:
    """Parts that each follow their length, at even offsets."""
    place = 0
    while place + 2 <= len(data):
        size = int.from_bytes(data[place : place + 2], "little")
        yield data[place + 2 : place + 2 + size]
        place += 2 + size + size % 2
