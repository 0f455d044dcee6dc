"""Which rows at the top of a table are titles, and which are its header."""

import re
from collections.abc import Sequence
from itertools import pairwise

from archiver.converters.readers.office.sheets.cells import (
    RichCell,
    Row,
    filled,
    is_repeated,
    text_at,
    width_of,
)

_VALUE = re.compile(
    r"[^\w]*(?:[A-Z]{1,3} ?(?=\d+[.,]\d))?\d[\d\W]*(?:[eET][\d\W]+Z?|[AP]M|[A-Z]{3})?", re.ASCII
)
_NO_VALUE = re.compile(r"[\W_]*|#.*[!?A]|n/?a|n\.a\.|nan|null|none|true|false|=.+", re.IGNORECASE)
_PERIOD = re.compile(r".*\b(?:19|20)\d\d\b(?![.,]\d+$).*")
_YEAR = re.compile(r"(?:19|20)\d\d")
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


def declared_columns(row: Row) -> list[int]:
    """The columns in which the file declares the row to be a header."""
    if RichCell not in map(type, row):
        return []
    return [column for column, text in enumerate(row) if isinstance(text, RichCell) and text.is_header]


def could_be_header(row: Row) -> bool:
    """Whether the row holds nothing but names, or names and a series such as years."""
    values = [text.strip() for text in row if is_value(text) and width_of(text) == 1]
    if not values:
        return True
    if len(set(values)) < max(2, len(values)):
        return False
    if all(_PERIOD.fullmatch(text) for text in values):
        return True
    if len(values) < 3 or not all(map(str.isdecimal, values)):
        return False
    return len({float(later) - float(earlier) for earlier, later in pairwise(values)}) == 1


def stands_over(row: Row, others: Sequence[Row]) -> bool:
    """Whether the row has a name in a column where the others have values."""
    for column in filled(row):
        below = [text_at(other, column) for other in others[:ROWS_COMPARED]]
        if is_label(row[column]) and any(map(is_value, below)) and not any(map(is_label, below)):
            return True
    return False


def is_cased_as(row: Row, header: Row, below: Sequence[Row]) -> bool:
    """Whether its capitals set the row apart from all below it, and are those of an earlier header."""
    return all(
        (case := _case(row[column])) == _case(text_at(header, column))
        and all(_case(text_at(other, column)) not in (case, None) for other in below[:ROWS_COMPARED])
        for column in filled(row)
    )


def _case(text: str) -> tuple[bool, bool] | None:
    return (text[0].isupper(), text.isupper()) if text[:1].isalpha() else None


def is_clear_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether something beside its place says that the row is a header."""
    if declared_columns(row):
        return True
    if not below or not could_be_header(row):
        return False
    if _is_bold(row) and not all(map(_is_bold, below[:ROWS_COMPARED])):
        return True
    return stands_over(row, below) or sum(map(bool, map(_PERIOD.fullmatch, row))) > 2


def count_titles(rows: Sequence[Row]) -> int:
    """How many of a table's rows, empty ones too, stand above its header."""
    count = 0
    while count < len(rows) and len(filled(rows[count])) < 2 and not _is_group_name(rows, count):
        count += 1
    for place in range(count + 1, min(len(rows), count + _MOST_TITLE_ROWS)):
        above, row = rows[count:place], rows[place]
        if declared_columns(above[-1]) or _groups_columns(above[-1], row):
            break
        if declared_columns(row) or is_title_of(above, row, _below(rows, place)):
            return place
    return count


def is_title_of(above: Sequence[Row], row: Row, below: Sequence[Row]) -> bool:
    """Whether the rows above are too narrow to be part of the table that this row clearly heads."""
    is_far_wider = len(filled(row)) >= 2 * max(len(filled(title)) for title in above)
    return is_far_wider and is_clear_header(row, below)


def count_header_rows(rows: Sequence[Row]) -> int:
    """How many of the rows, which start below any titles, are the header."""
    if not declared_columns(rows[0]) and _is_data(rows[0], _below(rows, 0)):
        return 0
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(rows) - 1):
        upper, lower = rows[count - 1 : count + 1]
        is_header = is_clear_header(lower, _below(rows, count)) or _only_divides(upper, lower)
        if not is_header or not _groups_columns(upper, lower):
            break
        count += 1
    return count


def _below(rows: Sequence[Row], place: int) -> list[Row]:
    return list(filter(filled, rows[place + 1 : place + 1 + ROWS_COMPARED]))


def _only_divides(upper: Row, lower: Row) -> bool:
    """Whether the lower row has text of its own under no single cell, only under merged ones."""
    under = [text_at(lower, column) for column in filled(upper) if width_of(upper[column]) == 1]
    return all(not text or is_repeated(text) for text in under)


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    if could_be_header(row) and not (below and _runs_on(row, below[0])):
        return False
    if not below:
        return True
    if _is_bold(row) and not _is_bold(below[0]):
        return False
    if stands_over(row, below) or filled(row)[0] > filled(below[0])[0] == filled(below[-1])[0]:
        return False
    columns = [column for column in filled(row) if is_value(row[column])]
    return any(_is_like(row[column], text_at(other, column)) for column in columns for other in below)


def _is_like(value: str, other: str) -> bool:
    """Whether two cells could be of one column. A year over amounts is its heading."""
    return is_value(other) and (not _YEAR.fullmatch(value) or bool(_YEAR.fullmatch(other)))


def _runs_on(row: Row, next_row: Row) -> bool:
    """Whether what looked like a series of headings is only the first of several such rows."""
    return any(map(is_value, row)) and any(map(is_value, next_row)) and could_be_header(next_row)


def _is_bold(row: Row) -> bool:
    return all(isinstance(text := row[column], RichCell) and text.is_bold for column in filled(row))


def _is_group_name(rows: Sequence[Row], place: int) -> bool:
    """Whether a lone cell is merged over some of the columns below, where a title is over all."""
    row, below = rows[place], rows[place + 1] if place + 1 < len(rows) else []
    if not is_lone(row) or len(filled(below)) < 2:
        return False
    (column,) = filled(row)
    return width_of(row[column]) > 1 and column > filled(below)[0] and len(row[column]) <= _LONGEST_GROUP_NAME


def _groups_columns(upper: Row, lower: Row) -> bool:
    """Whether the upper row names groups of the columns that the lower row names."""
    names, columns = set(filled(upper)), set(filled(lower))
    own = [text for text in lower if not is_repeated(text)]
    if len(columns) < 2 or not could_be_header(own) or not could_be_header(upper):
        return False
    for column, text in enumerate(upper):
        if width_of(text) > 1 and len(filled(lower[column : column + width_of(text)])) > 1:
            return True
    # Without merges, as in a CSV, a group's name stands over its first column and leaves the others empty.
    return (
        sum(column in columns and column + 1 in columns and column + 1 not in names for column in names) > 1
    )
