"""Where the rows of a table's body meet, when rules do not separate them all."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import itemgetter

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.text import BOLD, MONO, Line, rows_of
from archiver.converters.readers.pdf.geometry import BBox, bands, bounds
from archiver.converters.readers.pdf.tables.texts import is_value


@dataclass(slots=True, eq=False)
class _Strip(BBox):
    """Texts that no horizontal cut separates, by column."""

    cells: dict[int, list[Line]]
    values: set[int]  # the columns, after the first, in which it has a number


def row_cuts(pieces: list[Line], xs: list[float], ruled: list[float], is_boxed: bool) -> list[float]:
    """The ruled cuts, and those between rows of text."""
    groups = defaultdict(list)
    reach: dict[int, float] = defaultdict(float)  # the widest text of each column
    for piece in pieces:
        groups[bisect(ruled, piece.y)].append(piece)
        column = bisect(xs, piece.x0 + 1)
        reach[column] = max(reach[column], piece.width)
    cuts = list(ruled)
    if len(groups) > 2 and not any(map(_has_two_full_lines, groups.values())):
        return cuts  # rules separate all the rows
    strips_by_band = [_strips(groups[index], xs) for index in sorted(groups)]
    is_by_cells = _is_drawn_by_cells(strips_by_band)
    for strips in strips_by_band:
        if len(strips) < 2:
            continue
        if _has_rows_of_values(strips, reach, len(groups)):
            cuts += _cuts_between_values(strips, reach)
        elif len(groups) > 2 and not _has_several_rows(strips, reach, len(groups)):
            continue  # rules separate all the rows
        elif is_by_cells and not _is_drawn_by_columns(strips, reach):
            cuts += _cuts_as_drawn(strips, reach)
        elif (len(groups) < 2 and not is_boxed) or _has_several_rows(strips, reach, len(groups)):
            cuts += _text_cuts(strips, reach)
    return sorted(cuts)


def _has_two_full_lines(pieces: list[Line]) -> bool:
    is_tall = len(pieces) > 3 and len({round(piece.baseline) for piece in pieces}) > 1
    return is_tall and sum(len(row) > 1 for row in rows_of(pieces)) > 1


def _strips(pieces: list[Line], xs: list[float]) -> list[_Strip]:
    """A label that is centred between two rows of numbers overlaps both. It goes with the upper."""
    strips = []
    for band in bands(pieces, -1):
        lines = []
        if xs and len(band) > 2 and band[-1].y0 > band[0].y:
            size = 0.9 * max(piece.size for piece in band)
            values = [
                piece for piece in band if piece.x0 > xs[0] and piece.size > size and is_value(piece.text)
            ]
            lines = [_strip(line, xs) for line in bands(values, -1)]
        if not any(above.values & below.values for above, below in pairwise(lines)):
            strips.append(_strip(band, xs))
            continue
        cuts = [_between(above, below) + 1 for above, below in pairwise(lines)]
        for index, line in enumerate(lines):
            strips.append(_strip([piece for piece in band if bisect(cuts, piece.y) == index], xs))
            strips[-1].y0, strips[-1].y1 = line.y0 + 1, line.y1 + 1
    return strips


def _strip(pieces: list[Line], xs: list[float]) -> _Strip:
    cells = defaultdict(list)
    for piece in pieces:
        cells[bisect(xs, piece.x0 + 1)].append(piece)
    values = {column for column, cell in cells.items() if column and is_value(cell[0].text)}
    return _Strip(*bounds(pieces), dict(cells), values)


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
    drawn = sorted((p.order, n) for strip in strips for n, cell in strip.cells.items() for p in cell)
    for (above, below), last in zip(pairwise(strips), _reaches(strips), strict=False):
        # Where cells are aligned at the bottom, the one that is drawn next may start lower than this line.
        at = bisect(drawn, last, key=itemgetter(0))
        first = min([*below.cells, *(n for _, n in drawn[at : at + 1])])
        is_back = first < column or (column == 0 and not _wrapped_columns(above, below, reach))
        if min(_orders(below)) > last and is_back:
            cuts.append(_between(above, below))
            column = 0
        column = max(column, *below.cells)
    return cuts


def _between(above: _Strip, below: _Strip) -> float:
    return (above.y1 + below.y0) / 2


def _is_drawn_by_columns(strips: list[_Strip], reach: dict[int, float]) -> bool:
    """Whether what is drawn as one cell is mostly unwrapped lines that each have a neighbour."""
    labelled = [
        (above, below) for above, below in pairwise(strips) if 0 in below.cells and len(below.cells) > 1
    ]
    return (
        sum(0 not in _wrapped_columns(*pair, reach) for pair in labelled)
        > 2 * len(_cuts_as_drawn(strips, reach)) + 2
    )


def _has_rows_of_values(strips: list[_Strip], reach: dict[int, float], band_count: int) -> bool:
    """Whether several lines between two rules have numbers in one column, and are rows of their own."""
    valued = [strip for strip in strips if strip.values]
    if not any(a.values & b.values for a, b in pairwise(valued)):
        return band_count < 3 and len(valued) == 1 and len(valued[0].values) > 1
    if band_count < 3:
        return True
    return any(
        b.values and 0 in b.cells and 0 not in _wrapped_columns(a, b, reach) for a, b in pairwise(strips)
    )


def _cuts_between_values(strips: list[_Strip], reach: dict[int, float]) -> list[float]:
    """Each line of numbers is a row. The lines of a wrapped label go with it, above or below."""
    gaps = [b.y0 - a.y1 for a, b in pairwise(strips) if a.values & b.values]
    usual_gap = min(gaps, default=0)
    labels = [strip.cells[0][0].text for strip in strips if strip.values and 0 in strip.cells]
    is_cased = 2 * sum(text[0].islower() for text in labels) <= len(labels) or len(labels) < 3
    cuts, values = [], set(strips[0].values)
    for above, below, after in zip(strips, strips[1:], [*strips[2:], None], strict=False):
        is_next_row = bool(values and below.values) and (bool(values & below.values) or 0 in below.cells)
        if is_next_row or not _continues(above, below, after, reach, usual_gap, is_cased):
            cuts.append(_between(above, below))
            values = set()
        values |= below.values
    return cuts


def _continues(
    above: _Strip,
    below: _Strip,
    after: _Strip | None,
    reach: dict[int, float],
    row_gap: float,
    is_cased: bool,
) -> bool:
    """Whether two lines, of which at most one has numbers, are one row."""
    column = min(above.cells.keys() & below.cells.keys(), default=None)
    size, gap = next(iter(below.cells.values()))[0].size, below.y0 - above.y1
    if gap > 0.8 * size or (column is None and not below.values):
        return False
    is_tight = gap < row_gap - 0.15 * size
    if column is None:  # a label, and its numbers on the next line
        return 0 in above.cells and above.cells[0][-1].text[-1] != ":"
    last, line = above.cells[column][-1], below.cells[column][0]
    if (last.style ^ line.style) & BOLD or last.text[-1] == ":":
        return is_tight and last.text[-1] != ":"
    if column:
        return 0 not in below.cells and not is_value(last.text)
    if any(
        below.cells[c][0].text[0] != "(" and len(below.cells[c][0].text) < 5
        for c in above.values & below.cells.keys()
    ):
        return False  # a mark or a short word in place of a number
    if is_tight or _is_unfinished(last) or line.text[0] == "(" or (is_cased and line.text[0].islower()):
        return True
    if row_gap > 0.4 * size or not _is_full(last, line, reach[column]) or " " not in last.text:
        return False
    is_indented = line.x0 > last.x0 + 0.3 * size
    has_sibling = after and column in after.cells and abs(after.cells[column][0].x0 - line.x0) < 1
    return not has_sibling if is_indented else bool(below.values)


def _has_several_rows(strips: list[_Strip], reach: dict[int, float], band_count: int) -> bool:
    """Whether the text between two rules is several rows, and not one row of wrapped cells."""
    full = [strip for strip in strips if len(strip.cells) > 1]
    if len(full) < 2:
        return False
    fresh = sum(not _wrapped_columns(a, b, reach) and len(b.cells) > 1 for a, b in pairwise(strips))
    keys = [0 in strip.cells and is_value(strip.cells[0][0].text) for strip in full]
    if any(map(all, pairwise(keys))) and (fresh or band_count < 3):
        return True
    is_dense = min(len(strip.cells) for strip in full) > 2
    return band_count < 3 and fresh >= 2 and (is_dense or len(full) == len(strips))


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
        runs_on = line.text[0].islower() or line.text[0] == "(" or len(last.text) > 25
        is_sentence = last.text[0].isupper() and line.text[0].islower() and not line.style & MONO
        is_broken = is_sentence or (runs_on and _is_full(last, line, reach[column]))
        if _is_unfinished(last) or (is_broken and " " in last.text):
            wrapped.add(column)
    return wrapped


def _is_unfinished(line: Line) -> bool:
    return line.text[-1] in "-,&/" and len(line.text) > 2


def _is_full(last: Line, line: Line, width: float) -> bool:
    """Whether the first word of the next line could not have fitted on the last."""
    word = line.text.partition(" ")[0]
    return last.width + line.width * (len(word) + 1) / len(line.text) > width - 1
