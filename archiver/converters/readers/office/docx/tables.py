"""Word's tables."""

from collections.abc import Callable, Iterator

from archiver.converters.document import Element
from archiver.converters.readers.office.docx.styles import VAL, is_on, value
from archiver.converters.readers.office.flow.model import Item, Table
from archiver.converters.readers.office.flow.tables import Piece, merged
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.ooxml.names import W

_WRAPPERS = (W + "sdt", W + "sdtContent", W + "customXml", W + "ins", W + "moveTo")
_JOINS = {W + "vMerge": "above", W + "hMerge": "left"}


def read_table(table: Element, content: Callable[[Element], list[Item]]) -> Table:
    rows: list[list[Piece]] = []
    header_rows = 0
    for row in _children(table, W + "tr"):
        properties = next(row.iterchildren(W + "trPr"), None)
        if is_on(properties, "del"):
            continue
        if header_rows == len(rows) and is_on(properties, "tblHeader"):
            header_rows += 1
        skipped = integer(value(properties, "gridBefore"))
        rows.append([Piece([], skipped)] if skipped > 0 else [])
        for cell in _children(row, W + "tc"):
            rows[-1] += _piece(cell, content)
    return Table(merged(rows), header_rows)


def _piece(cell: Element, content: Callable[[Element], list[Item]]) -> list[Piece]:
    """The cell, unless it is deleted."""
    colspan, joins = 1, ""
    for properties in cell.iterchildren(W + "tcPr"):
        for setting in properties.iterchildren(W + "gridSpan", W + "cellDel", *_JOINS):
            if setting.tag == W + "cellDel":
                return []
            if setting.tag == W + "gridSpan":
                colspan = max(1, integer(setting.get(VAL)))
            elif setting.get(VAL) != "restart":
                joins = _JOINS[str(setting.tag)]
    return [Piece(content(cell), colspan, joins)]


def _children(parent: Element, tag: str) -> Iterator[Element]:
    for child in parent.iterchildren(tag, *_WRAPPERS):
        if child.tag == tag:
            yield child
        else:
            yield from _children(child, tag)
