"""Where a table's rows meet, when rules do not separate them all."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.text import BOLD, Line
from archiver.converters.readers.pdf.geometry import BBox, bands, bounds


@dataclass(slots=True, eq=False)
class _Strip(BBox):
    """Texts that no horizontal cut separates, by column."""

    cells: dict[int, list[Line]]


def row_cuts(pieces: list[Line], xs: list[float], ruled: list[float], is_boxed: bool) -> list[float]:
    """The ruled cuts, and those between rows of text."""
    groups = defaultdict(list)
    reach: dict[int, float] = defaultdict(float)  # the widest text of each column
    for piece in pieces:
        groups[bisect(ruled, piece.y)].append(piece)
        column = bisect(xs, piece.x0 + 1)
        reach[column] = max(reach[column], piece.width)
    cuts = list(ruled)
    strips_by_band = [[_strip(band, xs) for band in bands(groups[index], -1)] for index in sorted(groups)]
    is_by_cells = _is_drawn_by_cells(strips_by_band)
    for position, (index, strips) in enumerate(zip(sorted(groups), strips_by_band, strict=True)):
        if len(strips) < 2:
            continue
        is_header = (
            position == 0 and len(groups) > 1 and len(strips) <= 4 and len(groups[index]) < len(pieces) / 2
        )
        if is_header:
            cuts += [_between(a, b) for a, b in pairwise(strips) if _spans_columns(a, b, xs)]
        elif len(groups) > 3 and not _has_several_rows(strips, reach, len(groups)):
            continue  # rules part all the rows
        elif is_by_cells:
            cuts += _cuts_as_drawn(strips, reach)
        elif (len(groups) < 3 and not is_boxed) or _has_several_rows(strips, reach, len(groups)):
            cuts += _text_cuts(strips, reach)
    return sorted(cuts)


def _strip(pieces: list[Line], xs: list[float]) -> _Strip:
    cells = defaultdict(list)
    for piece in pieces:
        cells[bisect(xs, piece.x0 + 1)].append(piece)
    return _Strip(*bounds(pieces), dict(cells))


def _orders(strip: _Strip) -> list[int]:
    return [piece.order for cell in strip.cells.values() for piece in cell]


def _is_drawn_by_cells(strips_by_band: list[list[_Strip]]) -> bool:
    """Whether a cell's later lines are drawn before the next cell, and a row before the next row."""
    pairs = [pair for strips in strips_by_band for pair in pairwise(strips)]
    strips = [strip for strips in strips_by_band for strip in strips]
    returns = sum(
        min(_orders(strip)) > last for strip, last in zip(strips[1:], _reaches(strips), strict=False)
    )
    return returns > 1 and any(min(_orders(below)) < max(_orders(above)) for above, below in pairs)


def _reaches(strips: list[_Strip]) -> Iterator[int]:
    return accumulate((max(_orders(strip)) for strip in strips), max)


def _cuts_as_drawn(strips: list[_Strip], reach: dict[int, float]) -> list[float]:
    """A row starts where the drawing comes back to an earlier column."""
    cuts, column = [], max(strips[0].cells)
    for (above, below), last in zip(pairwise(strips), _reaches(strips), strict=False):
        is_back = min(below.cells) < column or (column == 0 and not _wrapped_columns(above, below, reach))
        if min(_orders(below)) > last and is_back:
            cuts.append(_between(above, below))
            column = 0
        column = max(column, *below.cells)
    return cuts


def _between(above: _Strip, below: _Strip) -> float:
    return (above.y1 + below.y0) / 2


def _spans_columns(above: _Strip, below: _Strip, xs: list[float]) -> bool:
    spanning = (bisect(xs, p.x0 + 2) != bisect(xs, p.x1 - 2) for cell in above.cells.values() for p in cell)
    is_over_nothing = (
        len(above.cells) == 1 and above.cells.keys().isdisjoint(below.cells) and min(above.cells)
    )
    return (any(spanning) or bool(is_over_nothing)) and len(below.cells) > len(above.cells)


def _has_several_rows(strips: list[_Strip], reach: dict[int, float], band_count: int) -> bool:
    """Whether the text between two rules is several rows, and not one row of wrapped cells."""
    full = [strip for strip in strips if len(strip.cells) > 1]
    if len(full) < 2:
        return False
    numeric = [
        {column for column, cell in strip.cells.items() if patterns.NUMBER.fullmatch(cell[0].text)}
        for strip in full
    ]
    fresh = sum(not _wrapped_columns(a, b, reach) and len(b.cells) > 1 for a, b in pairwise(strips))
    if any(a & b for a, b in pairwise(numeric)) and (fresh or band_count < 4):
        return True
    is_dense = min(len(strip.cells) for strip in full) > 2
    return band_count < 4 and fresh >= 2 and (is_dense or len(full) == len(strips))


def _text_cuts(strips: list[_Strip], reach: dict[int, float]) -> list[float]:
    size = min(cell[0].size for cell in strips[0].cells.values())
    gaps = [below.y0 - above.y1 for above, below in pairwise(strips)]
    tightest = min(gaps)
    is_padded = sum(gap > tightest + 0.2 * size for gap in gaps) >= max(2, len(gaps) / 5)
    key = min(column for strip in strips for column in strip.cells)
    cuts = []
    for (above, below), gap in zip(pairwise(strips), gaps, strict=True):
        if gap > tightest + 0.2 * size or gap > 0.75 * size:
            is_new = len(below.cells) > 1 or key in below.cells or not _wrapped_columns(above, below, reach)
        else:
            is_new = _starts_row(above, below, reach, key, is_padded)
        if is_new:
            cuts.append(_between(above, below))
    return cuts


def _starts_row(above: _Strip, below: _Strip, reach: dict[int, float], key: int, is_padded: bool) -> bool:
    shared = above.cells.keys() & below.cells.keys()
    pairs = ((below.cells[column][0], above.cells[column][-1]) for column in shared)
    if any(patterns.NUMBER.fullmatch(a.text) and patterns.NUMBER.fullmatch(b.text) for a, b in pairs):
        return True
    wrapped = _wrapped_columns(above, below, reach)
    if key not in below.cells:
        return len(below.cells) > 1 and not wrapped and not is_padded
    if len(below.cells) == 1:
        return not wrapped and not is_padded
    if below.cells.keys() - above.cells.keys():
        return not (key in wrapped and len(above.cells) == 1)
    is_bold = [all(cell[0].style & BOLD for cell in strip.cells.values()) for strip in (above, below)]
    if is_bold[0]:
        return not is_bold[1]
    return not is_padded and len(wrapped) < len(below.cells)


def _wrapped_columns(above: _Strip, below: _Strip, reach: dict[int, float]) -> set[int]:
    """The columns in which the text below reads as the rest of the text above."""
    wrapped = set()
    for column in above.cells.keys() & below.cells.keys():
        last, line = above.cells[column][-1], below.cells[column][0]
        word = line.text.partition(" ")[0]
        is_full = last.width + line.width * (len(word) + 1) / len(line.text) > reach[column] - 1
        runs_on = line.text[0].islower() or line.text[0] == "(" or len(last.text) > 25
        if (last.text[-1] in "-,&/" and len(last.text) > 2) or (is_full and runs_on and " " in last.text):
            wrapped.add(column)
    return wrapped
