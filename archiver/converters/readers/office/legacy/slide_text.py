"""The text of a shape in a PowerPoint binary file, with its fonts, scripts and links."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from archiver.converters.readers.office.flow.model import PLAIN, Paragraph, Run, RunStyle
from archiver.converters.readers.office.flow.numbering import Level, slide_level
from archiver.converters.readers.office.legacy.records import BinaryRecord, RecType

# The fields of a style in their order, each as the bits that announce it and its size.
_TAB_STOPS = 0x100000
_PARAGRAPH_FIELDS = [
    *[(0xF, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2)],
    *[(0x4000, 2), (0x100, 2), (0x400, 2), (0x8000, 2), (_TAB_STOPS, 2), (0x10000, 2), (0xE0000, 2)],
    (0x200000, 2),
]
_FLAGS, _FONT, _RISE = 0xFFFF, 0x10000, 0x80000
_CHARACTER_FIELDS = [
    *[(_FLAGS, 2), (_FONT, 2), (0x200000, 2), (0x400000, 2), (0x800000, 2), (0x20000, 2), (0x40000, 4)],
    (_RISE, 2),
]
_IS_NUMBERED, _SCHEME = 0x2000000, 0x1000000
_LIST_STYLE_FIELDS = [
    [(0x800000, 2), (_IS_NUMBERED, 2), (_SCHEME, 4)],
    [(0x100000, 4)],
    [(0x1, 2), (0x2, 2), (0x4, 2), (0x40, 2), (0x20, 4)],
]
_ONE_DOT = 0x10003  # start at 1, in the fourth scheme
_SCHEMES = """
    alphaLcPeriod alphaUcPeriod arabicParenR arabicPeriod romanLcParenBoth romanLcParenR
    romanLcPeriod romanUcPeriod alphaLcParenBoth alphaLcParenR alphaUcParenBoth alphaUcParenR
    arabicParenBoth arabicPlain romanUcParenBoth romanUcParenR
""".split()


def stored_paragraphs(
    records: Sequence[BinaryRecord], fonts: Mapping[int, str], links: Mapping[int, str]
) -> list[tuple[Paragraph, int]]:
    """Each with the number of its list style. `records` start with a text's header."""
    text = "".join(
        record.text() for record in records if record.kind in (RecType.WIDE_TEXT, RecType.NARROW_TEXT)
    )
    units = memoryview(text.encode("utf-16-le"))  # positions count these
    length = len(units) // 2
    looks, hrefs, href = [(PLAIN, 0)] * length, [""] * length, ""
    for record in records:
        if record.kind == RecType.TEXT_STYLES:
            for start, end, style in _looks(record.body, length, fonts):
                looks[start:end] = [style] * (end - start)
        elif record.kind == RecType.ACTION_RANGE:
            start, end = min(record.number(), length), min(record.number(4), length)
            hrefs[start:end] = [href] * (end - start)
        for action in record.all(RecType.ACTION):
            href = links.get(action.number(4), "")
    made, start = [Paragraph()], 0
    list_styles: dict[int, int] = {}
    for ((look, list_style), href), group in groupby(zip(looks, hrefs, strict=True)):
        end = start + len(list(group))
        for index, line in enumerate(str(units[2 * start : 2 * end], "utf-16-le", "replace").split("\r")):
            made += [Paragraph()] if index else []
            if line:
                made[-1].runs.append(Run(line.replace("\v", "\n"), look, href))
                list_styles.setdefault(len(made) - 1, list_style)
        start = end
    return [(paragraph, list_styles.get(index, 0)) for index, paragraph in enumerate(made)]


def list_levels(records: Sequence[BinaryRecord]) -> dict[int, Level]:
    """The list styles of a text that number their paragraphs, which PowerPoint 2000 added."""
    levels = {}
    for data in (record.body for record in records if record.kind == RecType.LIST_STYLES):
        place = index = 0
        while place + 4 <= len(data):
            groups = []
            for layout in _LIST_STYLE_FIELDS:
                values, place = _fields(
                    data, place + 4, int.from_bytes(data[place : place + 4], "little"), layout
                )
                groups.append(values)
            if groups[0].get(_IS_NUMBERED):
                start, scheme = divmod(groups[0].get(_SCHEME, _ONE_DOT), 0x10000)
                levels[index] = slide_level(dict(enumerate(_SCHEMES)).get(scheme, "arabicPeriod"), start)
            index += 1
    return levels


def _looks(
    styles: memoryview, length: int, fonts: Mapping[int, str]
) -> Iterator[tuple[int, int, tuple[RunStyle, int]]]:
    """The styles of the paragraphs come first, and are passed over. Both kinds cover one character more."""
    place = covered = 0
    while covered <= length and place + 10 <= len(styles):
        count, mask = struct.unpack_from("<I2xI", styles, place)
        _, place = _fields(styles, place + 10, mask, _PARAGRAPH_FIELDS)
        covered += count
    covered = list_style = 0
    while covered < length and place + 8 <= len(styles):
        count, mask = struct.unpack_from("<II", styles, place)
        values, place = _fields(styles, place + 8, mask, _CHARACTER_FIELDS)
        rise = values.get(_RISE, 0)
        look = RunStyle(
            script="sup" if rise > 0 else "sub" if rise < 0 else "", font=fonts.get(values.get(_FONT, -1), "")
        )
        list_style += ((values.get(_FLAGS, 0) >> 10) - list_style) % 16  # only four bits of it are stored
        yield covered, min(covered + count, length), (look, list_style)
        covered += count


def _fields(
    data: memoryview, place: int, mask: int, layout: list[tuple[int, int]]
) -> tuple[dict[int, int], int]:
    values = {}
    for bits, size in layout:
        if mask & bits:
            values[bits] = int.from_bytes(data[place : place + size], "little", signed=True)
            place += size + (4 * max(0, values[bits]) if bits == _TAB_STOPS else 0)
    return values, place
