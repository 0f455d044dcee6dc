"""The lines of a pipe table; for a large one, in batches that skip cells with nothing to escape."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import cast

from archiver.converters.document import Element, Rows
from archiver.converters.markdown.anchors import AnchorTable
from archiver.converters.markdown.cells import plain_cell
from archiver.converters.markdown.escaping import suspect_cells

_CELLS_IN_BATCH = 1_000  # small enough to stay in the cache


def pipe_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def pipe_header(cells: Sequence[str]) -> str:
    return f"{pipe_row(cells)}\n{pipe_row(['---'] * len(cells))}"


def write_rows(table: Rows, anchors: AnchorTable, styled: Callable[[Element], str]) -> Iterator[str]:
    """Pieces that each end with a newline. `styled` writes a cell that is more than text."""
    rows, width = iter(table.rows), table.width
    header = next(rows, None)
    if header is None or not width:
        return
    anchor = anchors.mark()
    first, *rest = _cells([header], width, styled)
    yield pipe_header([anchor + first, *rest]) + "\n"
    template = ["", " | "] * (width - 1) + ["", " |\n| "]  # a place for each cell, and what follows it
    empty = pipe_row([""] * width) + "\n"
    while batch := list(islice(rows, _CELLS_IN_BATCH // width + 1)):
        parts = template * len(batch)
        parts[::2], parts[-1] = _cells(batch, width, styled), " |\n"
        text = "| " + "".join(parts)
        if empty in text:
            text = "".join(line + "\n" for line in text.split("\n")[:-1] if line + "\n" != empty)
        if text:
            yield text


def _cells(rows: list[Sequence[str | Element]], width: int, styled: Callable[[Element], str]) -> list[str]:
    """The written cells of all the rows, each row padded to the width."""
    cells = list(chain.from_iterable(rows))
    if len(cells) != width * len(rows):
        cells = list(chain.from_iterable([*row, *[""] * (width - len(row))] for row in rows))
    try:
        return _escaped(cast(list[str], cells))
    except TypeError:  # cheaper than asking every cell for its type
        texts = _escaped([cell if isinstance(cell, str) else "" for cell in cells])
        return [
            text if isinstance(cell, str) else styled(cell) for cell, text in zip(cells, texts, strict=True)
        ]


def _escaped(cells: list[str]) -> list[str]:
    text = "\0".join(cells)
    if text.count("\0") >= len(cells):
        return list(map(plain_cell, cells))
    place = position = 0
    for suspect in suspect_cells(text):
        place += text.count("\0", position, suspect.start())
        position = suspect.end()
        cells[place] = plain_cell(cells[place])
    return cells
