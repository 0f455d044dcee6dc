"""Where one table on a sheet ends and the next begins. An empty row or column alone does not decide it."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from archiver.converters.readers.office.sheets import headers
from archiver.converters.readers.office.sheets.cells import Row, filled, text_at, used_columns

LOOKAHEAD = 30  # the rows below a gap that can bear on whether the table goes on


def table_length(rows: Sequence[Row]) -> int:
    """How many of the rows belong to the first table, with its titles. All, if there is no table."""
    table: list[Row] = []
    columns: set[int] = set()
    end, has_sections = 0, False
    for start, stop in _bands(rows):
        band = rows[start:stop]
        if table:
            # More than one empty row, or a title, sets a band apart, unless that is this table's habit.
            is_set_apart = start - end > 1
            if _starts_table(band[:LOOKAHEAD], table, columns, is_set_apart and not has_sections):
                return end
            has_sections |= is_set_apart
        has_sections |= any(map(headers.is_lone, band[:LOOKAHEAD]))
        table += band
        columns |= used_columns(band[:LOOKAHEAD])
        end = stop
    # Below the last gap, text in the first column is a note, and the rest are totals and stragglers.
    is_whole = not table or all(_belongs(row, columns) for row in rows[end:] if filled(row))
    return len(rows) if is_whole else end


def side_by_side(rows: Sequence[Row]) -> list[int]:
    """The first column of each table that stands to the right of another."""
    used = used_columns(row for row in rows if len(filled(row)) > 1)
    starts = sorted(column for column in used if column - 1 not in used)
    if len(starts) < 2:
        return []
    sides = [[row[left:right] for row in rows] for left, right in pairwise([*starts, None])]
    return [start for start, pair in zip(starts[1:], pairwise(sides), strict=True) if _are_apart(*pair)]


def _bands(rows: Sequence[Row]) -> Iterator[tuple[int, int]]:
    """Where each run of rows without a gap starts and stops, less its leading lone cells."""
    start = None
    for place, row in enumerate(chain(rows, [[]])):
        count = len(filled(row))
        if start is not None and (not count or (place > start + 1 and _heads_anew(row, rows[place - 1]))):
            yield start, place
            start = None
        if start is None and count > 1:
            start = place


def _heads_anew(row: Row, above: Row) -> bool:
    """Whether a declared table starts right under another, rather than beside it."""
    return any(text_at(above, column) for column in headers.declared_columns(row))


def _belongs(row: Row, columns: set[int]) -> bool:
    (column,) = filled(row)
    return column in columns and (column > min(columns) or headers.is_value(row[column]))


def _starts_table(band: Sequence[Row], table: Sequence[Row], columns: set[int], is_set_apart: bool) -> bool:
    first, below, own = band[0], band[1:], used_columns(band)
    if len(table) == 1:
        if headers.is_title_of(table, first, below):
            return False
        if headers.could_be_header(table[0]) and 2 * len(columns) > len(own) and own & columns:
            return headers.is_clear_header(first, below)
    if headers.is_clear_header(first, below):
        return True
    if not own <= columns and 2 * len(own & columns) <= len(own | columns):
        return True
    if not below or not headers.could_be_header(first):
        return False
    last = table[max(1, len(table) - headers.ROWS_COMPARED) :]
    has_new_shape = len(last) > 1 and _is_full(band) and _is_full(last) and own != set(filled(last[-1]))
    names_all = is_set_apart and all(headers.is_label(text_at(first, column)) for column in own)
    is_like_header = first == table[0] or headers.is_cased_as(first, table[0], below)
    return has_new_shape or names_all or is_like_header or headers.stands_over(first, last)


def _is_full(rows: Sequence[Row]) -> bool:
    first = filled(rows[0])
    return all(filled(row) == first for row in rows)


def _are_apart(left: Sequence[Row], right: Sequence[Row]) -> bool:
    """Whether each side is a table by itself, and the two do not share their rows."""
    extents = [[place for place, row in enumerate(side) if len(filled(row)) > 1] for side in (left, right)]
    if min(map(len, extents)) < 2:
        return False
    if any(map(headers.declared_columns, left)) and any(map(headers.declared_columns, right)):
        return True
    tops = [side[extent[0]] for side, extent in zip((left, right), extents, strict=True)]
    names = [[top[column] for column in filled(top)] for top in tops]
    has_own_labels = all(headers.is_label(right[place][0]) for place in extents[1][1:])
    ends = [(extent[0], extent[-1]) for extent in extents]
    has_holes = ends[1][1] - ends[1][0] >= len(extents[1])
    return has_own_labels and not has_holes and (names[0] == names[1] or ends[0] != ends[1])
