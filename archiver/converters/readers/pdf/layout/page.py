"""One page, from what is drawn on it to blocks in reading order."""

from collections.abc import Callable
from dataclasses import dataclass

from archiver.converters.readers.pdf import outline, patterns, tables
from archiver.converters.readers.pdf.blocks import LINE_BREAK, LayoutBlock, RenderedImage, Run
from archiver.converters.readers.pdf.content import bidi
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import BOLD, ITALIC, MONO, Line, rows_of
from archiver.converters.readers.pdf.content.tick_boxes import with_tick_boxes
from archiver.converters.readers.pdf.geometry import BBox, bounds
from archiver.converters.readers.pdf.layout import code, figures, footnotes, headings, titles
from archiver.converters.readers.pdf.layout.alerts import mark_alerts
from archiver.converters.readers.pdf.layout.formulas import with_formulas_joined
from archiver.converters.readers.pdf.layout.line_numbers import without_margin_numbers
from archiver.converters.readers.pdf.layout.lines import add_drawn_bullets, lines_of
from archiver.converters.readers.pdf.layout.order import reading_order
from archiver.converters.readers.pdf.layout.paragraphs import LineGroup, ParagraphSplitter, fills_line
from archiver.converters.readers.pdf.layout_model import Region
from archiver.converters.readers.pdf.margins import is_letterhead
from archiver.converters.readers.pdf.profile import DocumentProfile
from archiver.converters.readers.pdf.runs import runs_of, without_start, without_style


@dataclass
class PageLayout:
    content: PageContent
    number: int
    profile: DocumentProfile
    bookmarks: list[outline.Bookmark] | None  # None where the document has no outline
    render: Callable[[BBox], RenderedImage]
    find_regions: Callable[[], list[Region]] = list  # asks the layout model

    def blocks(self) -> list[LayoutBlock]:
        content, body = self.content, self.profile.body
        is_typewritten = bool(body.style & MONO)
        content.pieces = without_margin_numbers(content.pieces, content.glyphs, is_typewritten)
        running = self.profile.margins.strip(content)
        content.pieces = with_tick_boxes(content.pieces, content.drawing)
        add_drawn_bullets(content)
        content.pieces = [
            p for p in content.pieces if "ontinue" not in p.text or not patterns.CONTINUED.fullmatch(p.text)
        ]
        grids = tables.take_ruled(content)
        places = figures.find_figures(content, body.size)
        pictures = [
            self._figure(box) for box in places if self.number == 1 or not is_letterhead(box, content)
        ]
        content.pieces = code.without_line_numbers(with_formulas_joined(content.pieces))
        grids += tables.take_unruled(content, grids, is_typewritten, self.find_regions)

        lines = lines_of(content.pieces, content.glyphs)
        in_cells = [piece for grid in grids for piece in grid.pieces]
        notes = footnotes.find_footnotes(lines, in_cells, content.drawing.horizontal, body.size, self.number)
        in_notes = notes.lines
        plain = MONO if is_typewritten else 0
        floats = [
            tables.block_of(grid, content.glyphs, self.profile.words, plain) for grid in grids
        ] + pictures
        return [
            *mark_alerts(
                self._text([line for line in lines if line not in in_notes], floats), content.drawing
            ),
            *(
                LayoutBlock(*bounds(note), "loose note", self._runs(note), note[0].size)
                for note in notes.loose
            ),
            *(self._note(key, note) for key, note in notes.cited.items()),
            *(block for line in running if (block := self._running(line)).text),
        ]

    def _text(self, lines: list[Line], floats: list[LayoutBlock]) -> list[LayoutBlock]:
        body = self.profile.body
        columns = reading_order(lines, floats)
        if self.bookmarks:
            ordered = [line for column in columns for stack in column.stacks for line in stack.lines]
            outline.mark_headings(ordered, self.bookmarks, body.size)
        splitter = ParagraphSplitter(columns, body)
        paragraphs = [
            paragraph
            for column in columns
            for paragraph in code.gather_listings(splitter.paragraphs(column), self.content.drawing, body)
        ]
        found = headings.find_headings(paragraphs, self.content, body, self.bookmarks is not None)
        if self.number == 1 and found:
            found -= titles.bylines(paragraphs, found, body)
        paragraphs = titles.join_labels(paragraphs, found, body)
        return [self._block(paragraph, paragraph in found) for paragraph in paragraphs]

    def _block(self, paragraph: LineGroup, is_heading: bool) -> LayoutBlock:
        block = paragraph.block or LayoutBlock(*paragraph.corners, "paragraph", size=paragraph.lines[-1].size)
        column = paragraph.column
        block.indent = block.x0 - (self.profile.left_edges[self.number % 2] if column.is_first else column.x0)
        if paragraph.block:
            return block
        if paragraph.is_code:
            block.kind, block.runs = (
                "code",
                [(code.listing_text(paragraph.lines, self.content.glyphs), 0, "")],
            )
            return block
        block.runs = self._runs(paragraph.lines)
        first, last = paragraph.lines[0], paragraph.lines[-1]
        if is_heading:
            block.kind, block.level, block.heading_style = (
                "heading",
                last.level,
                headings.style_of_heading(last),
            )
            block.runs = without_style(block.runs, BOLD | last.style & ITALIC)
        elif marker := patterns.LIST_MARKER.match(first.text):
            block.marker, block.runs = marker[1], without_start(block.runs, marker.end())
        elif _is_caption(first):
            block.kind = "caption"
        elif code.are_terms(paragraph, self.profile.body):
            block.runs = [run for line in paragraph.lines for run in (LINE_BREAK, *self._runs([line]))][1:]
        block.may_continue = fills_line(last, None, paragraph.right) and len(last.text) > 20
        block.may_follow = not block.marker and first.x0 < last.x0 + 0.5 * first.size
        return block

    def _runs(self, lines: list[Line]) -> list[Run]:
        runs = runs_of(lines, self.profile.words)
        return without_style(runs, MONO) if self.profile.body.style & MONO else runs

    def _figure(self, box: BBox) -> LayoutBlock:
        """A picture, with the words inside it, so that a search finds them."""
        inside = [piece for piece in box.contained(self.content.pieces) if not _is_caption(piece)]
        taken = set(inside)
        self.content.pieces = [piece for piece in self.content.pieces if piece not in taken]
        labels = [line for row in rows_of(inside) for line in row]
        return LayoutBlock(*box.corners, "figure", self._runs(labels), picture=self.render(box))

    def _running(self, line: Line) -> LayoutBlock:
        """A header or footer. One that is larger than the text may be the heading of its page."""
        is_header, body = line.y < self.content.box.y, self.profile.body
        is_large = is_header and line.size > 1.08 * body.size
        is_label = is_header and (is_large or line.text.count(" ") < 3)
        is_heading = is_large and line.text not in self.profile.margins.constant
        whole = bidi.logical(line, self.content.glyphs)
        text = self.profile.margins.without_page_number(whole, self.number, is_label)
        block = LayoutBlock(*line.corners, "header" if is_header else "footer", [(text, 0, "")], line.size)
        block.heading_style = headings.style_of_heading(line) if is_heading else None
        return block

    def _note(self, key: str, lines: list[Line]) -> LayoutBlock:
        mark = footnotes.opening_mark(lines[0])
        runs = without_start(self._runs(lines), mark.end() if mark else 0)
        return LayoutBlock(*bounds(lines), "note", runs, lines[0].size, marker=key)


def _is_caption(line: Line) -> bool:
    """A caption reads "Table 2: Nests", and a sentence "Table 2 shows"."""
    label = patterns.CAPTION.match(line.text)
    return bool(label and not line.text[label.end() :].lstrip("0123456789.- ")[:1].islower())
