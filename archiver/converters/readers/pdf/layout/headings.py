"""Headings that neither the outline nor a tag names, found by their type and numbering."""

import re

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.blocks import Look
from archiver.converters.readers.pdf.content.sheet import Sheet
from archiver.converters.readers.pdf.content.text import BOLD, ITALIC, MONO, Line
from archiver.converters.readers.pdf.layout.paragraphs import Paragraph
from archiver.converters.readers.pdf.margins import in_margin
from archiver.converters.readers.pdf.runs import has_leader
from archiver.converters.readers.pdf.survey import Body

_MOST_LINES, _MOST_CHARACTERS = 4, 200
_WORD = re.compile(r"[^\W\d_]{2}")
_FORMULA = re.compile(r"[=≤≥≈∑∫→]|@|://")


def look_of(line: Line) -> Look:
    return Look(
        round(line.size * 2) / 2, bool(line.style & BOLD), line.text.isupper(), not line.style & ITALIC
    )


def find_headings(paragraphs: list[Paragraph], sheet: Sheet, body: Body, is_outlined: bool) -> set[Paragraph]:
    """Where the document has an outline, it takes more to be a heading outside it."""
    found = set()
    for index, paragraph in enumerate(paragraphs):
        if paragraph.block or paragraph.is_code:
            continue
        if paragraph.lines[0].level:
            found.add(paragraph)
        elif _is_distinct(paragraph.lines[0], body) and _reads_as_heading(paragraph):
            before = paragraphs[index - 1] if index else None
            after = paragraphs[index + 1] if index + 1 < len(paragraphs) else None
            if _stands_as_heading(paragraph, before, after, sheet, body, is_outlined):
                found.add(paragraph)
    return found


def join_labels(paragraphs: list[Paragraph], headings: set[Paragraph], body: Body) -> list[Paragraph]:
    """Make one heading of "Chapter 3" and the title under it."""
    joined: list[Paragraph] = []
    for paragraph in paragraphs:
        while paragraph in headings and joined and _is_label(joined[-1], paragraph, body):
            label = joined.pop()
            paragraph.lines[:0] = label.lines
            paragraph.y0 = label.y0
        joined.append(paragraph)
    return joined


def _is_label(label: Paragraph, heading: Paragraph, body: Body) -> bool:
    if (
        label.block
        or not 0 < len(label.lines) < 3
        or not -5 < heading.y0 - label.y1 < 5 * heading.lines[-1].size
    ):
        return False
    is_prominent = label.lines[0].size > 1.1 * body.size or not label.text[0].isdigit()
    return is_prominent and not label.is_code and bool(patterns.DIVISION_LABEL.fullmatch(label.text))


def _is_distinct(line: Line, body: Body) -> bool:
    if line.size > 1.08 * body.size:
        return True
    if line.size < 0.85 * body.size:
        return False
    if line.style & (BOLD | ITALIC) & ~body.style or line.text.isupper():
        return True
    spans = [span for span in line.spans if len(span.text) > 3]
    return bool(spans) and all(
        not (span.target or span.style & MONO) and (span.color != body.color or span.font != body.font)
        for span in spans
    )


def _reads_as_heading(paragraph: Paragraph) -> bool:
    text, last = paragraph.text, paragraph.lines[-1]
    return (
        len(paragraph.lines) <= _MOST_LINES
        and len(text) <= _MOST_CHARACTERS
        and last.upright
        and bool(_WORD.search(text))
        and text[0] not in patterns.BULLETS + '(*[“"'
        and text[-1] not in ",;"
        and not (patterns.CAPTION.match(text) or patterns.CREDIT.match(text) or _FORMULA.search(text))
        and text.rstrip(":").lower() not in patterns.ALERTS
        and not has_leader(last)
        and not _is_contents_entry(last)
    )


def _is_contents_entry(line: Line) -> bool:
    spans = line.spans
    if any(span.text == " " and span.x1 - span.x0 > 4 * line.size for span in spans[2:]):
        return True
    is_linked = line.lead.target.startswith("#") or (
        len(spans) > 2 and spans[-2].x1 - spans[-2].x0 > line.size
    )
    return is_linked and bool(patterns.FOLIO.fullmatch(spans[-1].text))


def _stands_as_heading(
    paragraph: Paragraph,
    before: Paragraph | None,
    after: Paragraph | None,
    sheet: Sheet,
    body: Body,
    is_outlined: bool,
) -> bool:
    line, text = paragraph.lines[0], paragraph.text
    scale = line.size / body.size
    is_bold = all(each.style & BOLD & ~body.style for each in paragraph.lines)
    is_numbered = bool(patterns.DOTTED_NUMBER.match(text))
    is_sentence = text[-1] == "." and len(text.split()) > (12 if is_numbered or is_bold else 7)
    if is_sentence or (in_margin(line, sheet) and scale < 1.4 and not _is_close(paragraph, after)):
        return False
    if scale > 1.15:
        return is_bold or scale > 1.5 or (len(paragraph.lines) < 3 and not text[0].islower())
    if not after or text[0].islower() or (before and before.lines and _is_caption_label(before)):
        return False
    if (
        after.lines
        and look_of(after.lines[0]) == look_of(line)
        and after.lines[0].lead.font == line.lead.font
    ):
        if after.lines[0].lead.color == line.lead.color and not is_numbered:
            return False
    if is_outlined and scale < 1.08:
        return is_numbered and is_bold
    if is_numbered:
        return True
    if len(paragraph.lines) > 2 or paragraph.y0 > after.y1:
        return False
    if is_bold:
        return True
    above = paragraph.y0 - before.y1 if before and before.y0 < paragraph.y0 else 3 * line.size
    is_spaced = above > 0.7 * line.size and above > after.y0 - paragraph.y1 - 1
    opens_text = bool(after.lines) and len(after.text) > 60
    return is_spaced and opens_text and len(text) < 90 and text[-1] not in ".:" and scale > 0.95


def _is_close(paragraph: Paragraph, after: Paragraph | None) -> bool:
    return bool(after and 0 < after.y0 - paragraph.y1 < 1.3 * paragraph.lines[0].size)


def _is_caption_label(paragraph: Paragraph) -> bool:
    return len(paragraph.text) < 14 and bool(patterns.CAPTION.match(paragraph.text))
