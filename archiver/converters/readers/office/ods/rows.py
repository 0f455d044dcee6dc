"""The cells of an OpenDocument sheet. The file stores each one's text as it is displayed."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote
from zipfile import ZipFile

from archiver.converters.document import Element, element
from archiver.converters.readers.container import discard
from archiver.converters.readers.office.flow import inline
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.model import PLAIN, Group, Item, Run, RunStyle, Table, paragraphs
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.odf.names import DRAW, OFFICE, TABLE, TEXT
from archiver.converters.readers.office.odf.story import Story
from archiver.converters.readers.office.odf.styles import Styles
from archiver.converters.readers.office.sheets import cells
from archiver.converters.readers.office.sheets.cells import CellRange, Font, Row
from archiver.converters.readers.office.sheets.workbook import HYPERLINK, Sheet, link_to_sheet, linked
from archiver.model import limits

_P, _STYLE_NAME, _FORMULA = TEXT + "p", TABLE + "style-name", TABLE + "formula"
_ROW_REPEATS, _COLUMN_REPEATS = TABLE + "number-rows-repeated", TABLE + "number-columns-repeated"
_ROW_SPAN, _COLUMN_SPAN = TABLE + "number-rows-spanned", TABLE + "number-columns-spanned"
_DEFAULT_STYLE = TABLE + "default-cell-style-name"
_VALUES = [OFFICE + f"{kind}value" for kind in ("string-", "date-", "time-", "boolean-", "")]
_REFERENCE = re.compile(r"\[\.?([^\]]*)\]")
_LAST_COLUMN = 16_384


class RowReader:
    def __init__(self, archive: ZipFile, styles: Styles, builder: DocumentBuilder) -> None:
        self._styles = styles
        self._story = Story(archive, styles, builder)
        self._builder = builder
        self._fonts: dict[str | None, Font] = {}
        self._column_styles: list[str | None] = []
        self._spare_characters = limits.REPEATED_CHARACTERS

    def rows(self, parts: Iterable[Element], sheet: Sheet) -> Iterator[tuple[int, Row]]:
        """The rows among a sheet's parts. All else that the parts hold is added to the sheet."""
        self._column_styles, number = [], 0
        for part in parts:
            if part.tag == TABLE + "table-row":
                repeats = _count(part, _ROW_REPEATS)
                if row := self._row(part, number, sheet):
                    characters = len(row) + sum(map(len, row)) if repeats > 1 else 0
                    for copy in range(self._copies(repeats, characters)):
                        if _is_hidden(part):
                            sheet.hidden_rows.add(number + copy)
                        yield number + copy, row.copy()
                number += repeats
            elif part.tag == TABLE + "table-column":
                count = min(_count(part, _COLUMN_REPEATS), _LAST_COLUMN - len(self._column_styles))
                if _is_hidden(part):
                    sheet.hidden_columns.update(range(first := len(self._column_styles), first + count))
                self._column_styles += [part.get(_DEFAULT_STYLE)] * count
            elif part.tag == TABLE + "shapes":
                sheet.drawings += (item for shape in part for item in self._drawing(shape))
            discard(part)

    def _row(self, source: Element, number: int, sheet: Sheet) -> Row:
        row: Row = []
        column = 0
        for cell in source:
            attributes = dict(cell.items())
            repeats = _count(cell, _COLUMN_REPEATS) if _COLUMN_REPEATS in attributes else 1
            if text := self._text(cell, attributes, sheet, number, column):
                style = (
                    attributes.get(_STYLE_NAME) or source.get(_DEFAULT_STYLE) or self._column_style(column)
                )
                row += [""] * (min(column, _LAST_COLUMN) - len(row))
                row += [self._font(style).applied(text)] * self._copies(repeats, 1 + len(text))
                if _ROW_SPAN in attributes or _COLUMN_SPAN in attributes:
                    bottom, right = number + _count(cell, _ROW_SPAN), column + _count(cell, _COLUMN_SPAN)
                    sheet.merges.append(CellRange(number, column, bottom, right))
            column += repeats
        return row

    def _copies(self, repeats: int, characters: int) -> int:
        """Repeat counts are capped: a few bytes can ask for billions of cells."""
        if (repeats - 1) * characters > self._spare_characters:
            self._builder.document.warnings.append("a value that is repeated too often is shown once")
            return 1
        self._spare_characters -= (repeats - 1) * characters
        return repeats

    def _text(self, cell: Element, attributes: dict[str, str], sheet: Sheet, number: int, column: int) -> str:
        if len(cell) == 1 and (only := cell[0]).tag == _P and not len(only):
            text = only.text or ""
        else:
            if len(cell):
                self._take_attachments(cell, sheet, number, column)
            text = self._rich_text(cell) if len(cell) else _without_text(attributes)
        if _FORMULA in attributes and (link := HYPERLINK.match(attributes[_FORMULA].partition("=")[2])):
            return linked(text, self._href(self._builder.href(link[1])))
        return text

    def _take_attachments(self, cell: Element, sheet: Sheet, number: int, column: int) -> None:
        for child in list(cell.iterchildren(OFFICE + "annotation", DRAW + "*")):
            if child.tag == OFFICE + "annotation":
                sheet.comments.setdefault(number, {})[column] = self._story.annotation(child)
            else:
                sheet.drawings += self._drawing(child)
            cell.remove(child)

    def _drawing(self, shape: Element) -> list[Item]:
        items = self._story.drawing(shape)
        if any(chart.get(DRAW + "notify-on-update-of-ranges") for chart in shape.iter(DRAW + "object")):
            # The chart's data is only a copy of cells.
            for box in (item for item in items if isinstance(item, Group)):
                box.items = [item for item in box.items if not isinstance(item, Table)]
        return items

    def _rich_text(self, cell: Element) -> str:
        lines = list(paragraphs(self._story.items(cell)))
        text = "\n".join(line.text for line in lines)
        runs = [
            Run(content, RunStyle(strike=look.strike, script=look.script), self._href(href))
            for line in lines
            for content, look, href in [Run("\n"), *line.runs]
        ][1:]
        if all(run.look == PLAIN and not run.href and isinstance(run.content, str) for run in runs):
            return text
        return cells.with_content(text, [inline.fill(element("span"), runs, monospace_is_code=False)])

    def _href(self, href: str) -> str:
        return link_to_sheet(unquote(href)) if href.startswith("#") else href

    def _column_style(self, column: int) -> str | None:
        return self._column_styles[column] if column < len(self._column_styles) else None

    def _font(self, style: str | None) -> Font:
        if style not in self._fonts:
            look = self._styles.look("table-cell", style)
            self._fonts[style] = Font(look.bold, look.script or ("del" if look.strike else ""))
        return self._fonts[style]


def _is_hidden(line: Element) -> bool:
    return line.get(TABLE + "visibility") in ("collapse", "filter")


def _count(source: Element, attribute: str) -> int:
    return max(1, integer(source.get(attribute), 1))


def _without_text(attributes: dict[str, str]) -> str:
    """A cell that a program wrote and no spreadsheet has shown yet: its value, else its formula."""
    for name in _VALUES:
        if name in attributes:
            return attributes[name]
    _, equals, formula = attributes.get(_FORMULA, "").partition("=")
    return equals + _REFERENCE.sub(lambda found: found[1].replace(":.", ":"), formula)
