"""Where one table on a sheet ends and the next begins. An empty row or column alone does not decide it."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from archiver.converters.readers.sheets import headers
from archiver.converters.readers.sheets.cells import Row, filled, text_at, used_columns

LOOKAHEAD = 30  # the rows below a gap that can bear on whether the table goes on


def table_length(rows: Sequence[Row]) -> int:
    """How many of the rows belong to the first table, with its titles. All, if there is no table."""
    table: list[Row] = []
    columns: set[int] = set()
    end = 0
    for stop, band in _bands(rows):
        if table and _starts_table(band[:LOOKAHEAD], table, columns):
            break
        table += band
        columns |= used_columns(band[:LOOKAHEAD])
        end = stop
    else:
        # A figure below the last gap is a total, and anything else is a note.
        rest = [row for row in rows[end:] if filled(row)]
        if not table or all(_is_figure(row, columns) for row in rest):
            return len(rows)
    return end


def side_by_side(rows: Sequence[Row]) -> int:
    """An empty column that parts two tables, or 0."""
    body = [row for row in rows if len(filled(row)) > 1]
    for left, right in pairwise(sorted(used_columns(body))):
        if right > left + 1 and _are_apart([row[:right] for row in rows], [row[right:] for row in rows]):
            return right
    return 0


def _bands(rows: Sequence[Row]) -> Iterator[tuple[int, list[Row]]]:
    """Each run of rows that has no gap, less its leading lone cells, and where it stops."""
    band: list[Row] = []
    for stop, row in enumerate(chain(rows, [[]])):
        count = len(filled(row))
        if band and (not count or headers.is_declared_header(row)):
            yield stop, band
            band = []
        if count > 1 or (count and band):
            band.append(row)


def _is_figure(row: Row, columns: set[int]) -> bool:
    (column,) = filled(row)
    return column in columns and headers.is_value(row[column])


def _starts_table(band: Sequence[Row], table: Sequence[Row], columns: set[int]) -> bool:
    first, below = band[0], band[1:]
    if headers.is_declared_header(first):
        return True
    own = used_columns(band)
    if (
        len(table) == 1
        and headers.could_be_header(table[0])
        and 2 * len(columns) > len(own)
        and own & columns
    ):
        return headers.stands_over(first, below) and headers.could_be_header(first)
    if headers.is_clear_header(first, below):
        return True
    if not own <= columns and 2 * len(own & columns) <= len(own | columns):
        return True
    if not below or not headers.could_be_header(first):
        return False
    last = table[1:][-headers.ROWS_COMPARED :]
    has_new_shape = len(last) > 1 and _is_full(band) and _is_full(last) and own != set(filled(last[-1]))
    return has_new_shape or first == table[0] or headers.stands_over(first, last)


def _is_full(rows: Sequence[Row]) -> bool:
    return all(filled(row) == filled(rows[0]) for row in rows)


def _are_apart(left: Sequence[Row], right: Sequence[Row]) -> bool:
    """Whether each side is a table by itself, and the two do not share their rows."""
    extents = [[place for place, row in enumerate(side) if len(filled(row)) > 1] for side in (left, right)]
    if min(map(len, extents)) < 2:
        return False
    tables = [[side[place] for place in extent] for side, extent in zip((left, right), extents, strict=True)]
    if all(any(map(headers.is_declared_header, table)) for table in tables):
        return True
    names = [[table[0][column] for column in filled(table[0])] for table in tables]
    first_column = min(used_columns(tables[1]))
    has_own_labels = all(headers.is_label(text_at(row, first_column)) for row in tables[1][1:])
    has_holes = extents[1][-1] - extents[1][0] >= len(extents[1])
    ends = [(extent[0], extent[-1]) for extent in extents]
    return has_own_labels and not has_holes and (names[0] == names[1] or ends[0] != ends[1])
