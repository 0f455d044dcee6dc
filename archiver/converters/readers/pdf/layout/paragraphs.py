"""Groups the lines of a column into paragraphs."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.blocks import LayoutBlock
from archiver.converters.readers.pdf.content.bidi import is_right_to_left
from archiver.converters.readers.pdf.content.text import BOLD, ITALIC, MONO, Line
from archiver.converters.readers.pdf.geometry import BBox, bounds
from archiver.converters.readers.pdf.layout.order import Column, Stack
from archiver.converters.readers.pdf.profile import BodyFont
from archiver.converters.readers.pdf.runs import has_leader

_USUAL_LEADING = 1.3


@dataclass(slots=True, eq=False)
class LineGroup(BBox):
    """The lines of one paragraph, heading or listing."""

    lines: list[Line]
    column: Column
    right: float  # where its lines would wrap
    is_code: bool
    block: LayoutBlock | None = None  # the table or figure that stands here, in place of lines

    @property
    def text(self) -> str:
        return " ".join([line.text for line in self.lines])

    @property
    def is_prose(self) -> bool:
        return len(self.lines) > 3 or (self.lines[-1].text[-1] in ".:" and len(self.text) > 60)


class ParagraphSplitter:
    """Decides where paragraphs end, by the page's own line spacing."""

    def __init__(self, columns: list[Column], body: BodyFont) -> None:
        self._body = body
        self._leadings = _leadings(columns)

    def paragraphs(self, column: Column) -> list[LineGroup]:
        found: list[LineGroup] = []
        edge = _text_edge(column)
        for stack in column.stacks:
            if stack.block:
                found.append(LineGroup(*stack.corners, [], column, stack.x1, False, stack.block))
            right = _wrapping_edge(stack, edge)
            for line in stack.lines:
                if found and found[-1].lines and self._continues(found[-1], line):
                    found[-1].lines.append(line)
                    found[-1].is_code &= bool(line.style & MONO)
                else:
                    found.append(LineGroup(0, 0, 0, 0, [line], column, right, bool(line.style & MONO)))
        for paragraph in found:
            if paragraph.lines:
                paragraph.move_to(bounds(paragraph.lines))
        return found

    def _continues(self, paragraph: LineGroup, line: Line) -> bool:
        last = paragraph.lines[-1]
        size = max(last.size, line.size)
        step = (line.baseline - last.baseline) / size
        if line.starts_heading or line.level != last.level or step < 0.3:
            return False
        if line.level:
            return step < 1.6 or paragraph.lines[0].starts_heading
        if paragraph.is_code and line.style & MONO:
            return step < 1.7
        is_large = size > 1.2 * self._body.size
        leading = self._leadings.get(round(size), 1.45 if is_large else _USUAL_LEADING)
        if step > leading + 0.1 and last.text[-1] not in ".。" and any(map(_stretches_line, (last, line))):
            leading += 0.25
        if step > leading * 1.1 + 0.06 or not last.shares_x(line, size) or has_leader(last):
            return False
        if abs(last.size - line.size) > (0.16 if (last.lead.style | line.lead.style) & MONO else 0.06) * size:
            return False
        is_full = fills_line(last, line, paragraph.right)
        if _starts_item(paragraph, line, is_full) or _shares_tab_stop(paragraph.lines[0], line):
            return False
        if paragraph.is_code or line.style & MONO:
            is_aligned = abs(line.x0 - last.x0) < 1 or (not paragraph.is_code and len(paragraph.lines) == 1)
            return is_full and is_aligned and last.text[-1] != ":"
        if _changes_style(paragraph, line, is_full):
            return False
        if is_large or (last.style & line.style & BOLD and line.x0 > last.x0 - size and len(last.text) > 25):
            return not patterns.DOTTED_NUMBER.match(line.text) and not _ends_in_page_number(last)
        return _flows(paragraph, line, is_full)


def fills_line(last: Line, line: Line | None, right: float) -> bool:
    """Whether the next line's first word could not have fitted on the last."""
    word = line.text.partition(" ")[0] if line else "something"
    width = 1 if patterns.CJK.match(word) else 0.55 * len(word)
    return last.x1 + (width + 1.2) * last.size > right


def _stretches_line(line: Line) -> bool:
    """Superscripts and ideographs make a browser or word processor leave more room."""
    return any(span.baseline != line.baseline for span in line.spans) or bool(patterns.CJK.search(line.text))


def _starts_item(paragraph: LineGroup, line: Line, is_full: bool) -> bool:
    last, first = paragraph.lines[-1], paragraph.lines[0]
    if line.spans[0].size < 0.85 * line.size and patterns.NOTE_MARK.fullmatch(line.spans[0].text.strip()):
        return True
    if not patterns.LIST_MARKER.match(line.text):
        return line.x0 < last.x0 - line.size and line.text[0].isdigit() and len(paragraph.lines) > 1
    if line.text[0] in patterns.BULLETS or not is_full:
        return True
    if patterns.LIST_MARKER.match(first.text):
        return line.x0 < first.x0 + line.size or last.text[-1] == "."
    return abs(line.x0 - last.x0) > 0.5 * line.size or (last.text[-1] == ":" and line.text[1] != ")")


def _shares_tab_stop(first: Line, line: Line) -> bool:
    """Whether both are a term and then, at the same place, its definition or value."""
    if len(line.spans) < 3 or abs(first.x0 - line.x0) > 1:
        return False
    stops = [
        next((gap.x1 for gap in each.spans if gap.text == " " and gap.x1 - gap.x0 > 0.8 * gap.size), None)
        for each in (first, line)
    ]
    return stops[0] is not None and stops[1] is not None and abs(stops[0] - stops[1]) < 0.2


def _changes_style(paragraph: LineGroup, line: Line, is_full: bool) -> bool:
    """Whether a line all in one style meets a line in another."""
    last = paragraph.lines[-1]
    end, start = last.spans[-1], line.spans[0]
    if (end.style ^ start.style) & (BOLD | ITALIC) == 0 and end.color == start.color:
        return False
    if is_full and (line.text[0].islower() or last.text[-1] in ",-"):
        return False
    if (last.style ^ line.style) & BOLD:
        return True
    return not is_full and len(last.spans) == 1


def _flows(paragraph: LineGroup, line: Line, is_full: bool) -> bool:
    """Whether indents and line lengths let a line in the same font continue the paragraph."""
    last = paragraph.lines[-1]
    ends_sentence = patterns.SENTENCE_END.search(last.text[-8:])
    if is_right_to_left(last.text):
        return last.x0 < line.x0 + 3 * line.size and not (ends_sentence and last.width < 25 * last.size)
    if _ends_in_page_number(last):
        return False
    shift = (line.x0 - last.x0) / line.size
    if abs(shift) > 0.5:
        if abs(line.x - last.x) < 0.3 * line.size and not ends_sentence:
            return True  # centred
        if len(paragraph.lines) > 1 and (ends_sentence or not is_full or shift < 0):
            return is_full and line.text[0].islower() and not ends_sentence
        if shift > 0 and ends_sentence and not patterns.LIST_MARKER.match(last.text) and shift < 3:
            return is_full and line.x1 < paragraph.right - 3 * line.size
    if is_full:
        return True
    room = paragraph.right - last.x1
    return not ends_sentence and line.text[0].islower() and room < 0.4 * last.width


def _ends_in_page_number(line: Line) -> bool:
    """Whether it is an entry of a table of contents."""
    spans = line.spans
    is_apart = len(spans) > 2 and spans[-2].text == " " and spans[-2].x1 - spans[-2].x0 > 2.5 * line.size
    return is_apart and bool(patterns.PAGE_LABEL.fullmatch(spans[-1].text))


def _text_edge(column: Column) -> float:
    """Listings and tables may stick out of the column."""
    lines = [line for stack in column.stacks for line in stack.lines if not line.style & MONO]
    ends = sorted(line.x1 for line in lines if len(line.text) > 60)
    return ends[len(ends) * 4 // 5] if len(ends) > 3 else column.x1


def _wrapping_edge(stack: Stack, column_edge: float) -> float:
    reaching = sum(line.x1 > stack.x1 - 0.1 * stack.width and len(line.text) > 25 for line in stack.lines)
    is_wrapped = reaching > 1 and any(
        line.text[0].islower() and not line.style & MONO for line in stack.lines
    )
    return min(stack.x1, column_edge) if is_wrapped else column_edge


def _leadings(columns: list[Column]) -> dict[int, float]:
    """For each font size, the usual step between the lines of a sentence, in ems."""
    steps: dict[int, Counter[float]] = defaultdict(Counter)
    for column in columns:
        for above, line in pairwise(line for stack in column.stacks for line in stack.lines):
            runs_on = line.text[0].islower() or (not line.text.isascii() and above.text[-1].isalpha())
            is_prose = runs_on and len(above.text) > 25 and not line.style & MONO
            if is_prose and abs(above.size - line.size) < 0.3:
                step = round((line.baseline - above.baseline) / line.size, 2)
                if 0.9 < step < 2.6 and above.x1 > line.x1 - 8 * line.size:
                    steps[round(line.size)][step] += 1
    usual = {size: counts.most_common(1)[0] for size, counts in steps.items()}
    return {size: step for size, (step, count) in usual.items() if count > 1 or step < 1.7}
