"""The numbering of a Word binary file, for the lists in cells and text boxes, where anydoc gives none."""

import struct
from collections import defaultdict

from archiver.converters.readers.office.flow.model import Marker
from archiver.converters.readers.office.flow.numbering import Counter, Level
from archiver.converters.readers.office.legacy.word_file import TableSlot, WordFile

_LIST = struct.Struct("<I22xBx")
_LEVEL = struct.Struct("<iB19xBB2x")
_USE = struct.Struct("<I12x")
_STYLES = {
    1: "upperRoman",
    2: "lowerRoman",
    3: "upperLetter",
    4: "lowerLetter",
    22: "decimalZero",
    23: "bullet",
}
_PLACES = {depth: f"%{depth + 1}" for depth in range(9)}


class WordLists:
    def __init__(self, file: WordFile) -> None:
        definitions, uses = _definitions(file), file.table(TableSlot.LIST_USES)
        ids = _USE.iter_unpack(uses[4 : 4 + _USE.size * int.from_bytes(uses[:4], "little")])
        self._levels: dict[object, dict[int, Level]] = {
            number: definitions.get(list_id, {}) for number, (list_id,) in enumerate(ids, 1)
        }
        self._counters: dict[object, Counter] = defaultdict(Counter)

    def counted(self, marker: Marker) -> Marker:
        levels = self._levels.get(marker.list_id, {})
        return marker._replace(label=self._counters[marker.list_id].label(levels, marker.level))


def _definitions(file: WordFile) -> dict[int, dict[int, Level]]:
    """Each list's levels, which stand after the table of all lists."""
    data = file.table(TableSlot.LISTS, to_the_end=True)
    place = 2 + _LIST.size * int.from_bytes(data[:2], "little")
    definitions: dict[int, dict[int, Level]] = {}
    for list_id, flags in _LIST.iter_unpack(data[2:place]):
        levels = definitions[list_id] = {}
        for depth in range(1 if flags & 1 else len(_PLACES)):
            start, style, *property_bytes = _LEVEL.unpack_from(data, place)
            text = place + _LEVEL.size + sum(property_bytes) + 2
            place = text + 2 * int.from_bytes(data[text - 2 : text], "little")
            template = data[text:place].decode("utf-16-le", "replace").translate(_PLACES)
            levels[depth] = Level(_STYLES.get(style, "decimal"), template, start)
    return definitions
