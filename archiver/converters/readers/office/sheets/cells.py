"""A sheet's cells. Most are plain strings, so that a million of them stay cheap."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple, TypeAlias

from archiver.converters.document import Element, element

Row: TypeAlias = list[str]  # by column; trailing empty cells may be missing
Content: TypeAlias = Sequence[str | Element]

_WIDEST_GAP = 2  # rows; a wider one says no more


class RichCell(str):
    """The text of a cell that has more to it than text."""

    content: Content = ()  # inline markup, shown in place of the text
    is_bold = False
    is_header = False  # the sheet says so, as of a table that can be sorted
    width = 1  # of its merged range
    is_repeated = False  # a merged range reaches here from the row above
    in_hidden_column = False


class CellRange(NamedTuple):
    """A range of cells, counted from 0. `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int


class Font(NamedTuple):
    is_bold: bool = False
    tag: str = ""  # "sup", "sub" or "del": the looks that change what a value means

    def applied(self, text: str) -> str:
        """The cell as this font shows it."""
        if self.tag and not isinstance(text, RichCell):
            text = from_runs([(text, self.tag)])
        if self.is_bold:
            text = as_cell(text)
            text.is_bold = True
        return text


def as_cell(text: str) -> RichCell:
    """A copy that can be changed: one string may stand in many cells."""
    cell = RichCell(text)
    if isinstance(text, RichCell):
        vars(cell).update(vars(text))
    return cell


def width_of(text: str) -> int:
    return text.width if isinstance(text, RichCell) else 1


def is_repeated(text: str) -> bool:
    return isinstance(text, RichCell) and text.is_repeated


def as_header(text: str) -> RichCell:
    cell = as_cell(text)
    cell.is_header = True
    return cell


def with_content(text: str, content: Content) -> RichCell:
    cell = as_cell(text)
    cell.content = content
    return cell


def with_remark(text: str, remark: str) -> RichCell:
    """A cell that shows a remark after its text. Its value, by which tables are told, stays the same."""
    return with_content(text, [*content_of(text), f" ({remark})" if text else f"({remark})"])


def in_hidden_column(text: str) -> bool:
    return isinstance(text, RichCell) and text.in_hidden_column


def content_of(text: str) -> Content:
    """What a cell shows, as parts that no tree holds yet."""
    return deepcopy(text.content) if isinstance(text, RichCell) and text.content else [text]


def from_runs(runs: Sequence[tuple[str, str]]) -> str:
    """A cell from pieces of text, each with the inline tag that it stands in, or ""."""
    text = "".join(piece for piece, _ in runs)
    if not any(tag for _, tag in runs):
        return text
    return with_content(text, [element(tag, piece) if tag else piece for piece, tag in runs])


def inline(tag: str, content: Content, **attributes: str) -> Element:
    """An element for a cell's content, in which line ends become breaks."""
    parts: list[str | Element] = []
    for part in content:
        first, *lines = part.split("\n") if isinstance(part, str) else [part]
        parts.append(first)
        for line in lines:
            parts += element("br"), line
    return element(tag, *parts, **attributes)


def put(row: Row, column: int, text: str) -> None:
    row += [""] * (column + 1 - len(row))
    row[column] = text


def text_at(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def filled(row: Row) -> list[int]:
    """The columns in which the row shows something."""
    return [column for column, text in enumerate(row) if text and not text.isspace()]


def used_columns(rows: Iterable[Row]) -> set[int]:
    return {column for row in rows for column in filled(row)}


def close_up(rows: Iterable[tuple[int, Row]], merges: list[CellRange]) -> Iterator[Row]:
    """Numbered rows as a plain sequence, with their merges applied and their gaps narrowed.

    `merges` may grow while the rows are read, as long as a range is added before its first row.
    """
    reaching: list[tuple[CellRange, str]] = []
    expected = taken = 0
    for number, row in rows:
        if not any(row):
            continue
        for _ in range(min(number - expected, _WIDEST_GAP)):
            yield []
        reaching = [(area, text) for area, text in reaching if area.bottom > number]
        for area, text in reaching:
            _cover(row, area, _repeated(text))
        while taken < len(merges) and (area := merges[taken]).top <= number:
            taken += 1
            if area.top == number and (text := text_at(row, area.left)):
                cell = as_cell(text)
                cell.width = area.right - area.left
                _cover(row, area, cell)
                reaching.append((area, cell))
        expected = max([number + 1, *(area.bottom for area, _ in reaching)])
        yield row


def _repeated(text: str) -> RichCell:
    cell = as_cell(text)
    cell.is_repeated = True
    return cell


def _cover(row: Row, area: CellRange, text: str) -> None:
    """Show the text once in this row of its range. Other text that the range hides is kept."""
    for column in range(area.left + 1, min(area.right, len(row))):
        if row[column] == text:
            row[column] = ""
    if text_at(row, area.left) in ("", text):
        put(row, area.left, text)
