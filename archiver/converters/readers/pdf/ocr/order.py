"""An order for recognised lines, where other pages have the order in which they are drawn."""

import re

from archiver.converters.readers.pdf.geometry import LEFT, BBox, BoxIndex, around, bands, columns
from archiver.converters.readers.pdf.layout_model import Region
from archiver.converters.readers.pdf.ocr.typography import OcrLine

_GUTTER, _OVERLAP = 5, 2  # points
_COLUMN = 10  # ems: the narrowest column of text
_LABEL = re.compile(r"\(?(?:[\d.]{1,8}|\w{1,3})[.)]|[\d.]{1,6}|[A-Z•]")


def paragraphs_in_order(lines: list[OcrLine], regions: list[Region]) -> list[list[OcrLine]]:
    """The lines by region, column by column, and in rows within each region."""
    by_region: dict[Region | OcrLine, list[OcrLine]] = {}
    index = BoxIndex(lines)
    for line in lines:
        text = _labelled_by(line, index) or line
        holding = (region for region in regions if region.box.contains(text))
        by_region.setdefault(min(holding, key=lambda region: region.box.area, default=text), []).append(line)
    groups: dict[BBox, list[OcrLine]] = {}
    for region, group in by_region.items():
        sides = columns(group, _GUTTER)
        is_table = isinstance(region, Region) and region.kind == "table"
        is_columns = not is_table and all(around(side).width > _COLUMN * side[0].size for side in sides)
        groups |= {around(side): side for side in (sides if is_columns else [group])}
    return [_in_rows(groups[box]) for box in _by_columns(list(groups))]


def _labelled_by(line: OcrLine, index: BoxIndex[OcrLine]) -> OcrLine | None:
    """The text that follows the number of a heading or a list item."""
    if not _LABEL.fullmatch(line.text):
        return None
    after = index.touching(BBox(line.x1 + 1, line.y, line.x1 + 5 * line.size, line.y))
    return min(after, key=LEFT, default=None)


def _by_columns(boxes: list[BBox]) -> list[BBox]:
    sections: list[list[BBox]] = []
    for band in bands(boxes, -_OVERLAP):
        if (
            sections
            and len(columns(sections[-1], _GUTTER)) > 1
            and len(columns(sections[-1] + band, _GUTTER)) > 1
        ):
            sections[-1] += band
        else:
            sections.append(band)
    ordered = []
    for section in sections:
        sides = columns(section, _GUTTER)
        ordered += [box for side in sides for box in _by_columns(side)] if len(sides) > 1 else section
    return ordered


def _in_rows(lines: list[OcrLine]) -> list[OcrLine]:
    """From the top, and each row from the left. The lines of a row are given one baseline."""
    rows: list[list[OcrLine]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < 0.35 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    for row in rows:
        baseline = max(row, key=lambda line: line.width).baseline
        for line in row:
            line.baseline = baseline
    return [line for row in rows for line in sorted(row, key=LEFT)]
