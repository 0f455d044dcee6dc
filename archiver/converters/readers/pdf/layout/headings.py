"""Headings that neither the outline nor a tag names, found by their font and numbering."""

import re
from dataclasses import dataclass

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.blocks import HeadingStyle
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import BOLD, ITALIC, MONO, Line
from archiver.converters.readers.pdf.layout.paragraphs import LineGroup
from archiver.converters.readers.pdf.margins import in_margin
from archiver.converters.readers.pdf.profile import BodyFont
from archiver.converters.readers.pdf.runs import has_leader

_MOST_LINES, _MOST_CHARACTERS = 4, 200
_WORD = re.compile(r"[^\W\d_]{2}")
_DOT_AND_PAGE = re.compile(r"(?: \.|\.\.) ?\d+$")
_FAMILY_END = re.compile(r"[-,]|PS|MT|Bold")
_FORMULA = re.compile(r"[=≤≥≈∑∫→]|@|://")


def style_of_heading(line: Line) -> HeadingStyle:
    return HeadingStyle(
        round(line.size * 2) / 2, bool(line.lead.style & BOLD), line.text.isupper(), not line.style & ITALIC
    )


def find_headings(
    paragraphs: list[LineGroup], content: PageContent, body: BodyFont, is_outlined: bool
) -> set[LineGroup]:
    """The paragraphs that are headings. The tests are stricter where the document has an outline."""
    texts = [paragraph for paragraph in paragraphs if not paragraph.block and not paragraph.is_code]
    found = {paragraph for paragraph in texts if paragraph.lines[0].level}
    in_prose = {BodyFont.of(paragraph.lines[-1]) for paragraph in texts if paragraph.is_prose}
    largest = max((paragraph.lines[0].size for paragraph in texts), default=0)
    afters = [*paragraphs[1:], None]
    for before, paragraph, after in zip([None, *paragraphs], paragraphs, afters, strict=False):
        if paragraph.block or paragraph.is_code or paragraph in found:
            continue
        line, against = paragraph.lines[0], body
        is_like_prose = BodyFont.of(line) in in_prose
        if after and not (is_outlined or is_like_prose) and _opens_smaller_text(paragraph, after, body):
            against = BodyFont.of(after.lines[0])
        if _is_distinct(line, against) and _reads_as_heading(paragraph):
            candidate = _Candidate(paragraph, before, after, against, is_like_prose)
            is_running = (
                in_margin(line, content) and candidate.scale < 1.4 and not _is_close(paragraph, after)
            )
            if not is_running and candidate.is_heading(is_outlined, is_largest=line.size >= largest):
                found.add(paragraph)
        elif not is_outlined and _is_plain_title(paragraph, before, after) and not in_margin(line, content):
            found.add(paragraph)
    return found


@dataclass
class _Candidate:
    """A short paragraph whose font differs from that of the text."""

    paragraph: LineGroup
    before: LineGroup | None
    after: LineGroup | None
    body: BodyFont
    has_prose_font: bool

    @property
    def scale(self) -> float:
        line = self.paragraph.lines[0]
        is_small_capitals = line.text.isupper()
        return (max(span.size for span in line.spans) if is_small_capitals else line.size) / self.body.size

    def is_heading(self, is_outlined: bool, is_largest: bool) -> bool:
        lines, text = self.paragraph.lines, self.paragraph.text
        is_bold = all(line.style & BOLD & ~self.body.style for line in lines)
        is_numbered = bool(patterns.DOTTED_NUMBER.match(text))
        if text[-1] == "." and len(text.split()) > (12 if is_numbered or is_bold else 7):
            return False
        if self.before and self.before.lines and _is_caption_label(self.before):
            return False
        if self.scale > 1.15:
            is_title = is_bold or self.scale > 1.5 or (len(lines) < 3 and not self.has_prose_font)
            return is_title and (is_largest or is_numbered or self._is_followed())
        if not self.after or text[0].islower() or lines[0].lead.style & MONO:
            return False
        if is_numbered:
            return is_bold or not is_outlined
        if len(lines) > 2 or not self._is_followed():
            return False
        if is_outlined and self.scale < 1.08:
            is_flush = abs(self.after.x0 - self.paragraph.x0) < 1
            has_own_face = _family(lines[0].lead.font) != _family(self.body.font)
            return is_bold and has_own_face and is_flush and len(lines) == 1 and self._is_set_off(self.after)
        if is_bold and _opens_subsection(text, self.after):
            return True
        start = self.after.lines[0] if self.after.lines else None
        if start and BodyFont.of(start) == BodyFont.of(lines[0]) and start.style == lines[0].style:
            return self.after.text.isupper() < text.isupper() and self._is_spaced()
        return is_bold or self._is_spaced()

    def _is_set_off(self, after: LineGroup) -> bool:
        is_text = bool(after.lines) and not after.lines[0].style & BOLD
        text, gap = self.paragraph.text, after.y0 - self.paragraph.y1
        has_words = text[0].isalpha() and text[-1].isalpha()
        return is_text and has_words and (after.is_code or gap > 0.5 * self.body.size)

    def _is_followed(self) -> bool:
        """Whether text follows it closely. A line that is alone on a cover is no heading."""
        if not self.after:
            is_last = self.before and self.before.y1 < self.paragraph.y0
            return bool(is_last and self.paragraph.lines[0].style & BOLD)
        return self.after.y0 - self.paragraph.y1 < 9 * self.paragraph.lines[0].size

    def _is_spaced(self) -> bool:
        """Whether it stands over text, and nearer to that than to what is above."""
        paragraph, before, after = self.paragraph, self.before, self.after
        size, text = paragraph.lines[0].size, paragraph.text
        if not after or len(text) > 90 or text[-1] in ".:" or self.scale < 0.95:
            return False
        above = paragraph.y0 - before.y1 if before and before.y0 < paragraph.y0 else 3 * size
        opens_text = bool(after.block or after.is_code) or len(after.text) > 40
        return opens_text and above > max(0.7 * size, after.y0 - paragraph.y1 - 1) and paragraph.y0 < after.y1


def _family(font: str) -> str:
    return font[:2] if font.isupper() else _FAMILY_END.split(font)[0]  # TeX's are CMR10, CMBX12 and so on


def _opens_subsection(text: str, after: LineGroup) -> bool:
    """Whether "3. Results" stands over "3.1 Speed"."""
    number = text.partition(" ")[0].rstrip(".")
    return number.isdecimal() and after.text.startswith(f"{number}.1")


def _is_plain_title(paragraph: LineGroup, before: LineGroup | None, after: LineGroup | None) -> bool:
    """A few capitalised words in the font of the text, alone above a paragraph."""
    if len(paragraph.lines) > 1 or not after or len(after.lines) < 2 or after.is_code:
        return False
    line, start = paragraph.lines[0], after.lines[0]
    words = [word for word in line.text.split() if len(word) > 3]
    return (
        1 < len(words) < 7
        and all(word.isalpha() and word[0].isupper() for word in words)
        and abs(line.x0 - start.x0) < 1
        and len(start.text) > 40
        and abs(line.size - start.size) < 0.5
        and 0.7 * line.size < after.y0 - line.y1 < 2.5 * line.size
        and (not before or line.y0 - before.y1 > after.y0 - line.y1 + 2)
        and _reads_as_heading(paragraph)
    )


def _opens_smaller_text(paragraph: LineGroup, after: LineGroup, body: BodyFont) -> bool:
    """On a slide or in a sidebar, the text to compare with is smaller than the document's."""
    if not after.lines or after.is_code or not _is_close(paragraph, after) or len(after.text) < 30:
        return False
    return after.lines[0].size < 0.95 * body.size and not patterns.CREDIT.match(after.text)


def _is_distinct(line: Line, body: BodyFont) -> bool:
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


def _reads_as_heading(paragraph: LineGroup) -> bool:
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
    has_gap = any(span.text == " " and span.x1 - span.x0 > 4 * line.size for span in spans[2:])
    if has_gap or _DOT_AND_PAGE.search(line.text):
        return True
    is_linked = line.lead.target[:1] == "#" or (len(spans) > 2 and spans[-2].x1 - spans[-2].x0 > line.size)
    return is_linked and bool(patterns.PAGE_LABEL.fullmatch(spans[-1].text))


def _is_close(paragraph: LineGroup, after: LineGroup | None) -> bool:
    return bool(after and 0 < after.y0 - paragraph.y1 < 1.3 * paragraph.lines[0].size)


def _is_caption_label(paragraph: LineGroup) -> bool:
    return len(paragraph.text) < 14 and bool(patterns.CAPTION.match(paragraph.text))
