"""Which rows at the top of a table are titles, and which are its header."""

import re
from collections.abc import Sequence
from itertools import pairwise

from archiver.converters.readers.sheets.cells import Cell, Row, filled, text_at

_VALUE = re.compile(
    r"[^\w]*(?:[A-Z]{1,3} ?(?=\d+[.,]\d))?\d[\d\W]*(?:[eET][\d\W]+Z?|[AP]M|[A-Z]{3})?", re.ASCII
)
_NO_VALUE = re.compile(r"[\W_]*|#.*[!?A]|n/?a|n\.a\.|nan|null|none|true|false|=.+", re.IGNORECASE)
_PERIOD = re.compile(r".*\b(?:19|20)\d\d\b(?![.,]\d+$).*")
ROWS_COMPARED = 5
_MOST_HEADER_ROWS = 4
_MOST_TITLE_ROWS = 12
_LONGEST_GROUP_NAME = 30


def is_value(text: str) -> bool:
    """Whether the text is a number, an amount, a date or a time."""
    return bool(_VALUE.fullmatch(text.strip())) and not re.search(r"[^\W\d\x00-\x7f]", text)


def is_label(text: str) -> bool:
    return not _NO_VALUE.fullmatch(text.strip()) and not is_value(text)


def is_lone(row: Row) -> bool:
    return len(filled(row)) == 1


def is_declared_header(row: Row) -> bool:
    return any(isinstance(text, Cell) and text.is_header for text in row)


def could_be_header(row: Row) -> bool:
    """Whether the row holds nothing but names, or names and a series such as years."""
    values = [text.strip() for text in row if is_value(text)]
    if not values:
        return True
    if len(set(values)) < max(2, len(values)):
        return False
    if all(_PERIOD.fullmatch(text) for text in values):
        return True
    return len(values) > 2 and all(
        a.isdecimal() and b.isdecimal() and float(b) == float(a) + 1 for a, b in pairwise(values)
    )


def stands_over(row: Row, others: Sequence[Row]) -> bool:
    """Whether the row has a name in a column where the others have values."""
    for column in filled(row):
        below = [text_at(other, column) for other in others[:ROWS_COMPARED]]
        if is_label(row[column]) and any(map(is_value, below)) and not any(map(is_label, below)):
            return True
    return False


def is_clear_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether something beside its place says that the row is a header."""
    if is_declared_header(row):
        return True
    if not below or not could_be_header(row):
        return False
    if _is_bold(row) and not all(map(_is_bold, below[:ROWS_COMPARED])):
        return True
    return stands_over(row, below) or sum(map(bool, map(_PERIOD.fullmatch, row))) > 2


def count_titles(rows: Sequence[Row]) -> int:
    """How many of a table's rows, none of them empty, stand above its header."""
    count = 0
    while count < len(rows) and is_lone(rows[count]) and not _is_group_name(rows, count):
        count += 1
    for place in range(count + 1, min(len(rows), count + _MOST_TITLE_ROWS)):
        above, row = rows[count:place], rows[place]
        is_far_wider = len(filled(row)) >= 2 * max(len(filled(title)) for title in above)
        if is_declared_header(above[-1]) or _groups_columns(above[-1], row):
            break
        if is_declared_header(row) or (
            is_far_wider and is_clear_header(row, rows[place + 1 :][:ROWS_COMPARED])
        ):
            return place
    return count


def count_header_rows(rows: Sequence[Row]) -> int:
    """How many of the rows, which start below any titles, are the header."""
    first, below = rows[0], rows[1 : ROWS_COMPARED + 1]
    if not is_declared_header(first) and _is_data(first, below):
        return 0
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(rows) - 1) and _groups_columns(rows[count - 1], rows[count]):
        if not is_clear_header(rows[count], rows[count + 1 :][:ROWS_COMPARED]) and not _is_merged(rows[0]):
            break
        count += 1
    return count


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    if could_be_header(row) and not (below and _runs_on(row, below[0])):
        return False
    if not below:
        return True
    if _is_bold(row) and not _is_bold(below[0]):
        return False
    over_values = sum(
        is_value(text) and any(is_value(text_at(other, column)) for other in below)
        for column, text in enumerate(row)
    )
    over_labels = all(is_label(text_at(below[0], column)) for column in filled(row))
    return not stands_over(row, below) and (over_values > 0 or not over_labels)


def _runs_on(row: Row, next_row: Row) -> bool:
    """Whether what looked like a series of headings is only the first of several such rows."""
    return any(map(is_value, row)) and any(map(is_value, next_row)) and could_be_header(next_row)


def _is_bold(row: Row) -> bool:
    return all(isinstance(text := row[column], Cell) and text.is_bold for column in filled(row))


def _is_merged(row: Row) -> bool:
    return any(isinstance(text, Cell) and text.width > 1 for text in row)


def _is_group_name(rows: Sequence[Row], place: int) -> bool:
    """Whether a lone cell is merged over some of the columns below, where a title is over all."""
    row, below = rows[place], rows[place + 1] if place + 1 < len(rows) else []
    if not _is_merged(row) or len(filled(below)) < 2:
        return False
    (column,) = filled(row)
    return column > filled(below)[0] and len(row[column]) <= _LONGEST_GROUP_NAME


def _groups_columns(upper: Row, lower: Row) -> bool:
    """Whether the upper row names groups of the columns that the lower row names."""
    names, columns = filled(upper), filled(lower)
    own = [text for text in lower if not (isinstance(text, Cell) and text.is_repeated)]
    if len(columns) < 2 or not could_be_header(own) or not could_be_header(upper):
        return False
    for column, text in enumerate(upper):
        if isinstance(text, Cell) and sum(column <= other < column + text.width for other in columns) > 1:
            return True
    # Without merges, as in a CSV, a group's name stands over its first column and leaves the others empty.
    return (
        sum(column in columns and column + 1 in columns and column + 1 not in names for column in names) > 1
    )
