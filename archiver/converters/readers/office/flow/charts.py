"""A chart, shown by its data."""

from archiver.converters.grid import Cell
from archiver.converters.readers.office.flow.model import Item, RunStyle, Table, plain


def chart(titles: list[str], tables: list[list[list[str]]]) -> list[Item]:
    """`titles` are the chart's own, then those of its axes. Each table's first row names its series."""
    title, *axes = titles
    items: list[Item] = [plain(title, look=RunStyle(bold=True)), plain(" · ".join(filter(None, axes)))]
    return items + [Table([[Cell([plain(text)]) for text in row] for row in rows], 1) for rows in tables]
