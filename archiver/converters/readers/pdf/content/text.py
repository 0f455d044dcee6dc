"""Spans and lines of text, with their positions and fonts."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from archiver.converters.readers.pdf.geometry import LEFT, BBox
from archiver.converters.readers.pdf.patterns import CJK

# Style bits. Plain integers, because enum.Flag is too slow for every span of a book.
BOLD, ITALIC, MONO, SUPERSCRIPT, SUBSCRIPT, STRUCK, NOTE = 1, 2, 4, 8, 16, 32, 64
STYLE_TAGS = {STRUCK: "del", BOLD: "strong", ITALIC: "em", SUPERSCRIPT: "sup", SUBSCRIPT: "sub", MONO: "code"}

BASELINE, ORDER = attrgetter("baseline"), attrgetter("order")

_ASCENT, _DESCENT = 0.75, 0.2  # fonts misreport their own too often
_SIGNS_IN_CODE = frozenset(["'", "`", '"', "<", ">", "><", "> <", "{", "}", "|", "\\"])  # TeX borrows these
_COMMENT_STARTS = ("#", "/*", "//", ";;")


@dataclass(slots=True, eq=False)
class TextSpan:
    """Characters in one font, size and colour."""

    text: str
    x0: float
    x1: float
    baseline: float
    size: float
    style: int
    font: str
    color: int
    target: str = ""  # where it links to or, with NOTE, its footnote's key


@dataclass(slots=True, eq=False)
class Line(BBox):
    """Spans on one baseline. Until lines are assembled, a wide gap ends it, and it is called a piece."""

    spans: list[TextSpan]
    text: str
    baseline: float
    size: float
    lead: TextSpan  # the span whose font dominates
    style: int  # what all its words share
    order: int  # its place in the page's drawing order
    upright: bool = True
    level: int = 0  # of the heading that the outline or a tag says it is part of
    row: tuple[int, int] | None = None  # the table and the row that tags put it in
    starts_heading: bool = False


def line_of(spans: list[TextSpan], order: int) -> Line:
    lead = spans[0]
    text, style, x0, x1 = lead.text, lead.style, lead.x0, lead.x1
    if len(spans) > 1:
        text = "".join([span.text for span in spans])
        x0, x1 = min(x0, spans[-1].x0), max(x1, spans[-1].x1)
        lead, style = _main_span_and_style(spans)
    baseline, size = lead.baseline, lead.size
    top, bottom = baseline - _ASCENT * size, baseline + _DESCENT * size
    return Line(x0, top, x1, bottom, spans, text, baseline, size, lead, style, order)


def with_spans(line: Line, spans: list[TextSpan]) -> Line:
    """A line of other spans, with this line's order and tags."""
    made = line_of(spans, line.order)
    made.level, made.row = line.level, line.row
    return made


def joined(pieces: list[Line]) -> Line:
    """One line of pieces that are given in reading order."""
    if len(pieces) == 1:
        return pieces[0]
    spans = list(pieces[0].spans)
    for piece in pieces[1:]:
        last, first = spans[-1], piece.spans[0]
        is_under = first.baseline - last.baseline > 0.9 * last.size and first.size == last.size  # a fraction
        if is_under or max(first.x0 - last.x1, last.x0 - first.x1) > 0.15 * min(last.size, first.size):
            style = last.style & first.style
            target = last.target if last.target == first.target else ""
            spans.append(
                TextSpan(
                    " ", last.x1, first.x0, last.baseline, last.size, style, last.font, last.color, target
                )
            )
        spans += piece.spans
    line = with_spans(max(pieces, key=attrgetter("level")), spans)
    line.order = min(piece.order for piece in pieces)
    return line


def join_all(groups: list[list[Line]]) -> list[Line]:
    return renumbered(list(map(joined, groups)))


def renumbered(pieces: list[Line]) -> list[Line]:
    """The pieces, with their present order as the order of drawing."""
    for order, piece in enumerate(pieces):
        piece.order = order
    return pieces


def rows_of(pieces: Iterable[Line]) -> list[list[Line]]:
    """Pieces that stand side by side: rows from the top, each from the left."""
    rows: list[list[Line]] = []
    anchor = None
    for piece in sorted(pieces, key=BASELINE):
        if anchor and level_with(anchor, piece):
            rows[-1].append(piece)
            if piece.size > anchor.size:
                anchor = piece
        else:
            rows.append([anchor := piece])
    for row in rows:
        if len(row) > 1:
            row.sort(key=LEFT)
    return rows


def level_with(a: Line, b: Line) -> bool:
    """Whether two pieces share a baseline, or one is raised or lowered from the other's."""
    shift = abs(a.baseline - b.baseline)
    small, large = (a.size, b.size) if a.size < b.size else (b.size, a.size)
    if shift < 0.3 * small:
        return True
    return small < 0.88 * large and shift < min(0.55 * large, 0.9 * small) and a.shares_x(b, small)


def _main_span_and_style(spans: list[TextSpan]) -> tuple[TextSpan, int]:
    """The leading span, and the style that all words share."""
    lead, widest, is_comment = spans[0], 0.0, False
    shared, seen = BOLD | ITALIC | MONO, 0
    for span in spans:
        text, style = span.text, span.style
        if text.isspace():
            continue
        weight = (span.x1 - span.x0) * span.size**2
        if style & MONO:
            # Code fonts often have no bold, and comments in code are often set in the text's font.
            shared &= style | BOLD
            is_comment = is_comment or text.rstrip().endswith(_COMMENT_STARTS)
            weight /= 5
        elif is_comment or not (text.isascii() or _has_words(text)):
            weight /= 5
        elif not _is_script(span, spans[0]) and (len(text) > 3 or any(map(str.isalnum, text))):
            shared &= style
        else:
            weight /= 5  # a bracket may be larger than the words within it
            if text.strip() not in _SIGNS_IN_CODE:
                shared &= ~MONO
        seen |= style
        if weight > widest:
            lead, widest = span, weight
    return lead, shared & seen


def _is_script(span: TextSpan, first: TextSpan) -> bool:
    return span.size <= (0.85 if span.baseline == first.baseline else 0.95) * first.size


def _has_words(text: str) -> bool:
    """False for signs and ideographs, which a fallback font supplies in any style of text."""
    return "•" in text or "。" in text or len(text) > 8 or any(map(str.isalnum, CJK.sub("", text)))
