"""Infers headings and code from fonts, in documents that do not use styles for them."""

import re
from collections import Counter
from collections.abc import Sequence

from archiver.converters.document import HEADINGS
from archiver.converters.readers.office.flow.model import Item, Marker, Paragraph, heading, paragraphs
from archiver.converters.readers.office.flow.vocabulary import is_monospace

_TYPEWRITTEN_SHARE = 0.85
_LONGEST_HEADING = 120  # characters
_LARGER_IF_BOLD, _LARGER_IF_NOT = 1.12, 1.3  # times the size of the body text
_TYPED_BULLET = re.compile(r"\s*[•◦▪●■‣](\s+|$)")


def is_typewritten(items: Sequence[Item]) -> bool:
    """Whether monospace is the document's ordinary font, and so no sign of code."""
    fonts: Counter[str] = Counter()
    for paragraph in paragraphs(items):
        if not paragraph.role:
            for content, look, _ in paragraph.runs:
                if isinstance(content, str):
                    fonts[look.font] += len(content)
    monospace = sum(count for font, count in fonts.items() if is_monospace(font))
    return monospace > _TYPEWRITTEN_SHARE * fonts.total()


def mark_headings(items: Sequence[Item]) -> None:
    """In a document without heading styles, make headings of short lines in large type."""
    body = [item for item in items if isinstance(item, Paragraph)]
    if any(paragraph.role in HEADINGS for paragraph in body):
        return
    usual = _usual_size(items)
    large = [(paragraph, size) for paragraph in body if usual and (size := _heading_size(paragraph, usual))]
    sizes = sorted({size for _, size in large}, reverse=True)
    first_level = 2 if any(paragraph.role == "title" for paragraph in body) else 1
    for paragraph, size in large:
        paragraph.role = heading(first_level + sizes.index(size))


def mark_typed_bullet(paragraph: Paragraph) -> None:
    first = paragraph.runs[0]
    bullet = isinstance(first.content, str) and _TYPED_BULLET.match(first.content)
    if bullet and "\n" not in paragraph.text and paragraph.text[bullet.end() :].strip():
        paragraph.runs[0] = first._replace(content=bullet.string[bullet.end() :])
        paragraph.marker = Marker(("typed", paragraph.indent), 0)


def _usual_size(items: Sequence[Item]) -> float:
    sizes: Counter[float] = Counter()
    for paragraph in paragraphs(items):
        for content, look, _ in paragraph.runs:
            if isinstance(content, str):
                sizes[look.size] += len(content)
    return max(sizes, key=sizes.__getitem__, default=0)


def _heading_size(paragraph: Paragraph, usual: float) -> float:
    """Its size if it looks like a heading, else 0."""
    looks = paragraph.looks()
    if not looks or paragraph.role or (paragraph.marker and not paragraph.marker.label):
        return 0
    size = min(look.size for look in looks)
    if size < usual * (_LARGER_IF_BOLD if all(look.bold for look in looks) else _LARGER_IF_NOT):
        return 0
    text = paragraph.text.strip()
    is_line = len(text) <= _LONGEST_HEADING and not text.endswith((".", ",", ";", "。"))
    return size if is_line and any(map(str.isalpha, text)) else 0
