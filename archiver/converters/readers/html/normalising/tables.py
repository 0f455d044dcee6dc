"""Tables of data get plain rows. Tables that only arrange a page are unwrapped."""

from lxml import etree

from archiver.converters.document import HEADINGS, Element, element
from archiver.converters.readers.html.editing import has, text_of
from archiver.converters.readers.html.index import Index

_ROWS = etree.XPath("tr | thead/tr | tbody/tr | tfoot/tr")
_GROUPS = ("thead", "tbody", "tfoot", "colgroup", "col")
_CELLS = ("td", "th")
_LINE = 200
_LONG_CELL = 1_000  # characters: more than a value, and more like a page's column


def normalise_tables(page: Index, body: Element) -> None:
    # Inner tables first: one that is unwrapped no longer counts against the table around it.
    for table in reversed(list(body.iter("table"))):
        for footer in list(table.iterchildren("tfoot")):
            table.append(footer)
        rows: list[Element] = _ROWS(table)
        _lift_heading(table, rows)
        if _is_layout(table, rows):
            _unwrap(table, rows)
        else:
            for cell in table.iterfind("thead/tr/td"):
                cell.tag = "th"
    for label in page.select("tbody > tr > th[scope=row]"):
        if next(label.itersiblings("td"), None) is not None:
            label.tag = "td"  # or its row, if otherwise empty, would pass for a header
    if groups := list(body.iter(*_GROUPS)):
        for group in groups:
            if name := group.get("id"):
                group.addprevious(element("span", id=name))
        etree.strip_tags(body, *_GROUPS)


def _lift_heading(table: Element, rows: list[Element]) -> None:
    """A first row that is nothing but a heading stands before the table."""
    if len(rows) > 1 and len(rows[0]) == 1 and len(cell := rows[0][0]) == 1 and cell[0].tag in HEADINGS:
        rows[0].tag = cell.tag = "div"
        table.addprevious(rows.pop(0))


def _is_layout(table: Element, rows: list[Element]) -> bool:
    is_listing = "highlighttable" in table.get("class", "")  # code beside its line numbers
    if table.get("role") in ("presentation", "none") or is_listing or has(table, "h1"):
        return True
    if next(table.iterchildren("thead", "caption"), None) is not None:
        return not rows
    grid = [list(row.iterchildren(*_CELLS)) for row in rows]
    if len(rows) > 1 and any(cell.tag == "th" for cells in grid for cell in cells):
        return False
    widths = [sum(map(_is_filled, cells)) for cells in grid]
    if max(widths, default=0) < 2:
        return len(rows) < 2 or table.get("border", "0") == "0" or has(table, "pre", "table", *HEADINGS)
    if has(table, "pre", *HEADINGS):
        return True
    is_regular = len(rows) > 2 and len(set(widths)) == 1
    return not is_regular and any(_is_column(cell) for cells in grid for cell in cells)


def _is_filled(cell: Element) -> bool:
    return bool(text_of(cell).strip()) or has(cell, "img", "sup")


def _is_column(cell: Element) -> bool:
    if not has(cell, "p", "div", "br", "ul", "ol", "table"):
        return False
    return len(text_of(cell)) > _LONG_CELL or (has(cell, "table") and has(cell, "p"))


def _unwrap(table: Element, rows: list[Element]) -> None:
    for row in rows:
        is_one_line = not has(row, "br", "p", "div") and len(text_of(row)) < _LINE
        for cell in row.iterchildren(*_CELLS):
            cell.tag, cell.tail = "span" if is_one_line else "div", " "
    for part in (table, *rows, *table.iterchildren("caption")):
        part.tag = "div"
