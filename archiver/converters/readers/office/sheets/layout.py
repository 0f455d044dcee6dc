"""A sheet's rows as titles, tables and notes. Only a window of them is in memory at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from operator import itemgetter

from archiver.converters.document import Block, Element, Rows
from archiver.converters.readers.office.sheets import headers, regions
from archiver.converters.readers.office.sheets.cells import (
    RichCell,
    Row,
    content_of,
    filled,
    in_hidden_column,
    inline,
    text_at,
    used_columns,
    width_of,
    with_content,
    with_remark,
)

# The rows that decide a table's columns: fewer where they are wide.
_WINDOW_ROWS, _WINDOW_CELLS = 2000, 200_000
_BATCH = 250
_HIDDEN_COLUMN = "hidden column"


def lay_out(rows: Iterable[Row], is_plain: bool = False) -> Iterator[Block]:
    """The blocks, each to be used up before the next. `is_plain` promises that no cell has markup."""
    feed, has_table = _Lookahead(rows), False
    while window := feed.take(size := _window_size(feed)):
        length = regions.table_length(window)
        is_open = len(window) == size and length > size - regions.LOOKAHEAD
        length = size - regions.LOOKAHEAD if is_open else length
        feed.put_back(window[length:])
        del window[length:]
        if not is_open and (starts := regions.side_by_side(window)):
            for left, right in pairwise([0, *starts, None]):
                yield from lay_out([row[left:right] for row in window], is_plain)
            has_table = True
        elif any(map(filled, window)):
            yield from _region(window, feed if is_open else None, is_plain, has_table)
            has_table = True


class _Lookahead:
    """Rows that can be looked at ahead of time."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = iter(rows)
        self._held: list[Row] = []

    def take(self, count: int) -> list[Row]:
        taken = self._held[:count]
        del self._held[:count]
        taken += islice(self._rows, count - len(taken))
        return taken

    def put_back(self, rows: Sequence[Row]) -> None:
        self._held[:0] = rows


def _window_size(feed: _Lookahead) -> int:
    feed.put_back(first := feed.take(regions.LOOKAHEAD))
    width = max(map(len, [[""], *first]))
    return max(_BATCH, min(_WINDOW_ROWS, _WINDOW_CELLS // width))


def _region(rows: list[Row], feed: _Lookahead | None, is_plain: bool, follows_table: bool) -> Iterator[Block]:
    """A table under its titles, or text alone. `feed` holds the rest of a table that goes on."""
    is_list = _is_list(rows, follows_table and not feed)
    titles = _list_titles(rows) if is_list else headers.count_titles(rows)
    yield from map(_paragraph, filter(filled, rows[:titles]))
    if not (rows := list(filter(filled, rows[titles:]))):
        return
    columns = sorted(used_columns(rows))
    count = headers.count_header_rows(rows)
    header = _joined_header(rows[:count], columns)
    for place, column in enumerate(() if is_plain else columns):
        if any(in_hidden_column(text_at(row, column)) for row in rows):
            header[place] = with_remark(header[place], _HIDDEN_COLUMN)
    batches = chain([_narrowed(rows[count:], columns)], _rest(rows, count, columns, feed) if feed else ())
    table = chain([header], chain.from_iterable(batches))
    yield Rows(table if is_plain else map(_marked_up, table), len(columns))


def _is_list(rows: Sequence[Row], follows_table: bool) -> bool:
    """Whether the rows are a table of one column. Text below another table is rather its notes."""
    if len(used_columns(rows)) > 1:
        return False
    values = [headers.is_value(row[column]) for row in rows for column in filled(row)]
    return not follows_table or 2 * sum(values) > len(values)


def _list_titles(rows: Sequence[Row]) -> int:
    """In a single column of values, the last of the names above them is the header."""
    names = [place for place, row in enumerate(rows) if any(map(headers.is_label, row))]
    values = [place for place, row in enumerate(rows) if any(map(headers.is_value, row))]
    return names[-1] if names and len(values) > 1 and names[-1] < values[0] else 0


def _rest(
    start: list[Row], header_rows: int, columns: list[int], feed: _Lookahead
) -> Iterator[Sequence[Sequence[str]]]:
    """The rows of a long table past its first window, in batches."""
    sample = start[: regions.LOOKAHEAD]
    while batch := feed.take(_BATCH):
        if simple := _simply_narrowed(batch, columns):
            yield simple
            continue
        ahead = feed.take(regions.LOOKAHEAD)
        length = max(0, regions.table_length(sample + batch + ahead) - len(sample))
        own = [row for row in batch[:length] if filled(row)]
        if not used_columns(own).issubset(columns):
            # The header is written already, so a new column needs a new table under the same header.
            feed.put_back(start[:header_rows] + batch + ahead)
            return
        feed.put_back(batch[length:] + ahead)
        yield _narrowed(own, columns)
        if length < len(batch):
            return


def _simply_narrowed(batch: list[Row], columns: list[int]) -> Sequence[Sequence[str]] | None:
    """The usual batch, which has no gap and no new column, done without a visit to each cell."""
    width = max(map(len, batch))
    if not all(map(any, batch)):
        return None
    if width <= len(columns) == columns[-1] + 1:
        return batch
    if len(columns) == 1 or width <= columns[-1] or min(map(len, batch)) < width:
        return None
    if any(any(map(itemgetter(column), batch)) for column in set(range(width)).difference(columns)):
        return None
    return list(map(itemgetter(*columns), batch))


def _narrowed(rows: Sequence[Row], columns: Sequence[int]) -> list[Row]:
    return [[text_at(row, column) for column in columns] for row in rows]


def _joined_header(rows: Sequence[Row], columns: Sequence[int]) -> Row:
    """One row, in which each column has the names of its groups before its own."""
    levels = [_spread(row, columns) for row in rows[:-1]] + _narrowed(rows[-1:], columns)
    return [_joined([level[place] for level in levels]) for place in range(len(columns))]


def _spread(row: Row, columns: Sequence[int]) -> Row:
    """A row of group names, with each name over all the columns of its group."""
    has_merges = any(width_of(text) > 1 for text in row)
    spread, name, start = [], "", 0
    for column in columns:
        if text_at(row, column).strip():
            name, start = row[column], column
        spread.append(name if not has_merges or column < start + width_of(name) else "")
    return spread


def _joined(names: Sequence[str]) -> str:
    distinct = [name for name in dict.fromkeys(names) if name.strip()]
    if len(distinct) == 1:
        return distinct[0]
    text = " ".join(distinct)
    return with_content(text, _spaced(distinct)) if any(map(_has_markup, distinct)) else text


def _spaced(texts: Iterable[str]) -> list[str | Element]:
    return [part for text in texts for part in (" ", *content_of(text))][1:]


def _paragraph(row: Row) -> Element:
    texts = (row[column] for column in filled(row))
    return inline("p", _spaced(with_remark(t, _HIDDEN_COLUMN) if in_hidden_column(t) else t for t in texts))


def _has_markup(text: str) -> bool:
    return isinstance(text, RichCell) and bool(text.content)


def _marked_up(row: Sequence[str]) -> Sequence[str | Element]:
    if RichCell not in map(type, row):
        return row
    return [inline("span", content_of(text)) if _has_markup(text) else text for text in row]
