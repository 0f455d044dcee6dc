"""The lines around a title: a label such as "Chapter 3" above it, and its authors below."""

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.text import BOLD
from archiver.converters.readers.pdf.layout.paragraphs import LineGroup
from archiver.converters.readers.pdf.profile import BodyFont


def bylines(paragraphs: list[LineGroup], headings: set[LineGroup], body: BodyFont) -> set[LineGroup]:
    """Authors, places and dates: large text centred under a title, with no text of its own."""
    title = max(headings, key=lambda heading: (heading.lines[0].size, -heading.y0))
    found: set[LineGroup] = set()
    rest = paragraphs[paragraphs.index(title) + 1 :]
    for paragraph, after in zip(rest, [*rest[1:], None], strict=False):
        line = paragraph.lines[0] if paragraph.lines else None
        if not line or line.level or line.size > 0.9 * title.lines[0].size or paragraph.is_prose:
            break
        is_flush = abs(paragraph.x0 - title.x0) < body.size
        if is_flush or patterns.SECTION_NUMBER.match(line.text):
            break
        if after and after.lines and after.is_prose and (line.style & BOLD or " " not in line.text):
            break
        found.add(paragraph)
    return found if any(abs(paragraph.x - title.x) < body.size for paragraph in found) else set()


def join_labels(paragraphs: list[LineGroup], headings: set[LineGroup], body: BodyFont) -> list[LineGroup]:
    """Make one heading of "Chapter 3" and the title under it."""
    joined: list[LineGroup] = []
    for paragraph in paragraphs:
        while paragraph in headings and joined and _is_label(joined[-1], paragraph, body):
            label = joined.pop()
            paragraph.lines[:0] = label.lines
            paragraph.y0 = label.y0
        joined.append(paragraph)
    return joined


def _is_label(label: LineGroup, heading: LineGroup, body: BodyFont) -> bool:
    if not (0 < len(label.lines) < 3 and -5 < heading.y0 - label.y1 < 5 * heading.lines[-1].size):
        return False
    is_prominent = label.lines[0].size > 1.1 * body.size or not label.text[0].isdigit()
    return is_prominent and not label.is_code and bool(patterns.DIVISION_LABEL.fullmatch(label.text))
