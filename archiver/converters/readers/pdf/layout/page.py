"""One page, from what is drawn on it to blocks in reading order."""

from collections.abc import Callable
from dataclasses import dataclass

from archiver.converters.readers.pdf import outline, patterns, tables
from archiver.converters.readers.pdf.blocks import LINE_BREAK, Block, Picture, Run
from archiver.converters.readers.pdf.content.sheet import Sheet
from archiver.converters.readers.pdf.content.text import BOLD, ITALIC, MONO, Line, rows_of
from archiver.converters.readers.pdf.geometry import Box, bounds
from archiver.converters.readers.pdf.layout import code, figures, footnotes, headings, titles
from archiver.converters.readers.pdf.layout.alerts import mark_alerts
from archiver.converters.readers.pdf.layout.formulas import with_formulas_joined
from archiver.converters.readers.pdf.layout.lines import add_drawn_bullets, lines_of
from archiver.converters.readers.pdf.layout.order import reading_order
from archiver.converters.readers.pdf.layout.paragraphs import Paragraph, Splitter, fills_line
from archiver.converters.readers.pdf.margins import is_letterhead
from archiver.converters.readers.pdf.runs import runs_of, without_start, without_style
from archiver.converters.readers.pdf.survey import Survey


@dataclass
class PageLayout:
    sheet: Sheet
    number: int
    survey: Survey
    bookmarks: list[outline.Bookmark] | None  # None where the document has no outline
    photograph: Callable[[Box], Picture]

    def blocks(self) -> list[Block]:
        sheet, body = self.sheet, self.survey.body
        self.survey.margins.strip(sheet)
        add_drawn_bullets(sheet)
        sheet.pieces = [
            p for p in sheet.pieces if "ontinue" not in p.text or not patterns.CONTINUED.fullmatch(p.text)
        ]
        grids = tables.take_ruled(sheet)
        places = figures.find_figures(sheet, body.size)
        pictures = [self._figure(box) for box in places if self.number == 1 or not is_letterhead(box, sheet)]
        sheet.pieces = code.without_line_numbers(with_formulas_joined(sheet.pieces))
        grids += tables.take_unruled(sheet)

        lines = lines_of(sheet.pieces, sheet.glyphs)
        in_cells = [piece for grid in grids for piece in grid.pieces]
        notes = footnotes.find_footnotes(lines, in_cells, sheet.drawing.across, body.size, self.number)
        in_notes = notes.lines
        floats = [tables.block_of(grid, sheet.glyphs, self.survey.words) for grid in grids] + pictures
        return [
            *mark_alerts(self._text([line for line in lines if line not in in_notes], floats), sheet.drawing),
            *(Block(*bounds(note), "loose note", self._runs(note), note[0].size) for note in notes.loose),
            *(self._note(key, note) for key, note in notes.cited.items()),
        ]

    def _text(self, lines: list[Line], floats: list[Block]) -> list[Block]:
        body = self.survey.body
        columns = reading_order(lines, floats)
        if self.bookmarks:
            ordered = [line for column in columns for stack in column.stacks for line in stack.lines]
            outline.mark_headings(ordered, self.bookmarks, body.size)
        splitter = Splitter(columns, body)
        paragraphs = [
            paragraph
            for column in columns
            for paragraph in code.gather_listings(splitter.paragraphs(column), self.sheet.drawing, body)
        ]
        found = headings.find_headings(paragraphs, self.sheet, body, self.bookmarks is not None)
        if self.number == 1 and found:
            found -= titles.bylines(paragraphs, found, body)
        paragraphs = titles.join_labels(paragraphs, found, body)
        return [self._block(paragraph, paragraph in found) for paragraph in paragraphs]

    def _block(self, paragraph: Paragraph, is_heading: bool) -> Block:
        block = paragraph.block or Block(*paragraph.corners, "paragraph", size=paragraph.lines[-1].size)
        column = paragraph.column
        block.indent = block.x0 - (self.survey.left_edges[self.number % 2] if column.is_first else column.x0)
        if paragraph.block:
            return block
        if paragraph.is_code:
            block.kind, block.runs = "code", [(code.listing_text(paragraph.lines, self.sheet.glyphs), 0, "")]
            return block
        block.runs = self._runs(paragraph.lines)
        first, last = paragraph.lines[0], paragraph.lines[-1]
        if is_heading:
            block.kind, block.level, block.look = "heading", last.level, headings.look_of(last)
            block.runs = without_style(block.runs, BOLD | last.style & ITALIC)
        elif marker := patterns.LIST_MARKER.match(first.text):
            block.marker, block.runs = marker[1], without_start(block.runs, marker.end())
        elif _is_caption(first):
            block.kind = "caption"
        elif code.are_terms(paragraph, self.survey.body):
            block.runs = [run for line in paragraph.lines for run in (LINE_BREAK, *self._runs([line]))][1:]
        block.may_continue = fills_line(last, None, paragraph.right) and len(last.text) > 20
        block.may_follow = not block.marker and first.x0 < last.x0 + 0.5 * first.size
        return block

    def _runs(self, lines: list[Line]) -> list[Run]:
        runs = runs_of(lines, self.survey.words)
        return without_style(runs, MONO) if self.survey.body.style & MONO else runs

    def _figure(self, box: Box) -> Block:
        """A picture, with the words inside it, so that a search finds them."""
        inside = [piece for piece in box.held(self.sheet.pieces) if not _is_caption(piece)]
        taken = set(inside)
        self.sheet.pieces = [piece for piece in self.sheet.pieces if piece not in taken]
        labels = [line for row in rows_of(inside) for line in row]
        return Block(*box.corners, "figure", self._runs(labels), picture=self.photograph(box))

    def _note(self, key: str, lines: list[Line]) -> Block:
        mark = footnotes.opening_mark(lines[0])
        runs = without_start(self._runs(lines), mark.end() if mark else 0)
        return Block(*bounds(lines), "note", runs, lines[0].size, marker=key)


def _is_caption(line: Line) -> bool:
    """A caption reads "Table 2: Nests", and a sentence "Table 2 shows"."""
    label = patterns.CAPTION.match(line.text)
    return bool(label and not line.text[label.end() :].lstrip("0123456789.- ")[:1].islower())
