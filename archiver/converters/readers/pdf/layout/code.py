"""Listings: which monospaced lines are code, and their exact indentation."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.drawing import Drawing
from archiver.converters.readers.pdf.content.glyphs import Glyph, Glyphs
from archiver.converters.readers.pdf.content.text import MONO, Line, TextSpan
from archiver.converters.readers.pdf.geometry import TOP, bounds, columns
from archiver.converters.readers.pdf.layout.paragraphs import LineGroup
from archiver.converters.readers.pdf.profile import BodyFont

# How the listings package and Sphinx mark a line that was too long for the page.
_WRAPPED_END = re.compile(r"\s*(?:←[-↩\ufffd]|↩|↵)$")
_WRAPPED_START = re.compile(r"^\s*(?:[˓,]→|↪)")
_MOST_TERMS = 6  # that share a definition
_CODE_SIGNS = re.compile(r"[{}=<>$#|\\_]|\S {3}")
# Typesetting curls the quotes of code, which would no longer run.
_STRAIGHT = str.maketrans("‘’”“␣−∗ˆ˜", "''\"\" -*^~")


def gather_listings(paragraphs: list[LineGroup], drawing: Drawing, body: BodyFont) -> list[LineGroup]:
    """Join the parts of each listing, and leave `is_code` only on those."""
    if not any(paragraph.is_code for paragraph in paragraphs):
        return paragraphs
    paragraphs = _with_terms_apart(paragraphs)
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=True):
        if paragraph.is_code and _is_text(paragraph, following, drawing, body):
            paragraph.is_code = False
        elif paragraph.lines and not paragraph.is_code and _is_shaded_code(paragraph, drawing):
            paragraph.is_code = True
    gathered: list[LineGroup] = []
    for paragraph in paragraphs:
        last = gathered[-1] if gathered else None
        if last and last.is_code and paragraph.is_code and _adjoin(last, paragraph, drawing):
            last.lines += paragraph.lines
            last.move_to(bounds((last, paragraph)))
        else:
            gathered.append(paragraph)
    return gathered


def are_terms(paragraph: LineGroup, body: BodyFont) -> bool:
    """Whether it is short monospaced lines that are no listing, and so must each keep a line."""
    return not body.style & MONO and all(
        line.style & MONO and line.x1 < paragraph.right - 15 * line.size for line in paragraph.lines
    )


def without_line_numbers(pieces: list[Line]) -> list[Line]:
    """The pieces without the small line numbers beside a listing."""
    figures = [piece for piece in pieces if piece.text.isdecimal() and not piece.style & MONO]
    numbers: set[Line] = set()
    beside_code = {piece for piece, line in pairwise(pieces) if figures and _counts_line(piece, line)}
    for column in columns(figures) if beside_code else ():
        column.sort(key=TOP)
        counts = [piece for piece in column if piece in beside_code]
        steps = [int(below.text[:9]) - int(above.text[:9]) for above, below in pairwise(column)]
        if len(counts) > max(1, len(column) / 2) and 2 * sum(step == 1 for step in steps) > len(steps):
            numbers.update(piece for piece in column if piece.size == counts[0].size)
    return [piece for piece in pieces if piece not in numbers] if numbers else pieces


def _counts_line(number: Line, line: Line) -> bool:
    is_beside = abs(line.baseline - number.baseline) < 1 and number.x1 < line.x0
    return is_beside and bool(line.spans[0].style & MONO) and number.size < 0.9 * line.size


def listing_text(lines: list[Line], glyphs: Glyphs) -> str:
    pitch = _pitch(lines)
    left = min(line.x0 for line in lines)
    steps = [below.baseline - above.baseline for above, below in pairwise(lines)]
    leading = min([step for step in steps if step > 0.8 * lines[0].size] + [1.45 * lines[0].size])
    texts: list[str] = []
    for line, step in zip(lines, [0, *steps], strict=True):
        is_even = all(_keeps_pitch(span, pitch) for span in line.spans)
        text = _spaced(line.spans if is_even else glyphs.visible(line) or line.spans, left, pitch)
        if texts and (wrap := _WRAPPED_END.search(texts[-1])):
            texts[-1] = f"{texts[-1][: wrap.start()]} {text.lstrip()}"
        elif texts and _WRAPPED_START.match(text):
            texts[-1] += _WRAPPED_START.sub("", text)
        else:
            texts += [""] * (round(step / leading) - 1) + [text]
    return "\n".join(texts).translate(_STRAIGHT)


def _with_terms_apart(paragraphs: list[LineGroup]) -> list[LineGroup]:
    """A term may stand right above an example, which is then indented past the term's definition."""
    parted = []
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=True):
        if paragraph.is_code and len(paragraph.lines) > 1 and following and not following.is_code:
            term, *rest = paragraph.lines
            if term.x0 + 2 * term.size < following.x0 < min(line.x0 for line in rest):
                parted.append(LineGroup(*term.corners, [term], paragraph.column, paragraph.right, False))
                paragraph = LineGroup(*bounds(rest), rest, paragraph.column, paragraph.right, True)
        parted.append(paragraph)
    return parted


def _keeps_pitch(span: TextSpan, pitch: float) -> bool:
    """The listings package spreads words over a grid, and its small gaps are then taken for spaces."""
    if " " not in span.text or not span.style & MONO or not span.text.isascii() or span.text.isspace():
        return True
    return abs(span.x1 - span.x0 - pitch * len(span.text)) < 0.2 * pitch


def _spaced(parts: Sequence[TextSpan | Glyph], left: float, pitch: float) -> str:
    text, reach = "", left
    for part in parts:
        if not part.text.isspace():
            text += " " * int((part.x0 - reach) / pitch + 0.4) + part.text
            reach = part.x1
    return text.rstrip()


def _pitch(lines: list[Line]) -> float:
    spans = [line.lead for line in lines if line.lead.text.isascii() and line.lead.x1 > line.lead.x0 + 1]
    return median((s.x1 - s.x0) / len(s.text) for s in spans) if spans else 0.6 * lines[0].size


def _is_text(paragraph: LineGroup, following: LineGroup | None, drawing: Drawing, body: BodyFont) -> bool:
    """Whether monospaced lines are a heading, a term to be defined, or typewritten prose."""
    first = paragraph.lines[0]
    if first.level or first.size > 1.2 * body.size or first.text[0] in patterns.BULLETS:
        return True
    if not first.spans[0].style & MONO and first.text[0] in "–—" and first.text[1:2] == " ":
        return True  # a list's dash, in the text's font
    if body.style & MONO:
        text = paragraph.text
        return len(_CODE_SIGNS.findall(text)) <= len(text) / 100 and not _is_shaded(first, drawing)
    if not following or not following.lines or following.is_code or len(paragraph.lines) > _MOST_TERMS:
        return False
    is_flush = paragraph.lines[-1].x0 - first.x0 < 1 and following.lines[0].x0 > first.x0 + first.size
    start = following.lines[0]
    if start.spans[0].style & MONO and abs(start.x0 - first.x0) < 1 and not _is_shaded(first, drawing):
        # The last of several terms shares its line with their definition.
        return start.baseline - paragraph.lines[-1].baseline < 1.3 * start.size
    is_near = following.y0 - paragraph.y1 < 1.6 * first.size
    is_item = patterns.LIST_MARKER.match(following.lines[0].text) or following.lines[0].level
    return is_flush and is_near and not is_item and not _is_shaded(first, drawing)


def _is_shaded_code(paragraph: LineGroup, drawing: Drawing) -> bool:
    """Whether it is mostly monospaced, and on a listing's background."""
    if not paragraph.lines[0].spans[0].style & MONO or not _is_shaded(paragraph.lines[0], drawing):
        return False
    spans = [span for line in paragraph.lines for span in line.spans]
    return sum(len(span.text) for span in spans if span.style & MONO) > 0.7 * len(paragraph.text)


def _is_shaded(line: Line, drawing: Drawing) -> bool:
    return any(fill.contains(line) and fill.width > line.width + line.size for fill in drawing.fills)


def _adjoin(above: LineGroup, below: LineGroup, drawing: Drawing) -> bool:
    last, first = above.lines[-1], below.lines[0]
    if not 0 < first.baseline - last.baseline < 4.2 * last.size:
        return False
    if any(last.baseline < rule.y0 < first.y0 and rule.width > 10 * last.size for rule in drawing.horizontal):
        return False
    middle = (last.y1 + first.y0) / 2
    return not _is_shaded(last, drawing) or any(f.y0 - 1 < middle < f.y1 + 1 for f in drawing.fills)
