"""The document's bookmarks, and the lines that they point to."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from archiver.converters.readers.pdf.backend import outline_items, pymupdf
from archiver.converters.readers.pdf.content.links import destination_of
from archiver.converters.readers.pdf.content.text import BOLD, Line
from archiver.converters.readers.pdf.patterns import CAPTION, SECTION_NUMBER

_NOT_WORD = re.compile(r"[\W_]+")
_LONGEST_HEADING = 4  # lines


class Bookmark(NamedTuple):
    title: str
    level: int
    y: int


def bookmarks_by_page(pdf: pymupdf.Document) -> dict[int, list[Bookmark]]:
    found = defaultdict(list)
    for title, uri, level in outline_items(pdf):
        if uri.startswith("#") and not CAPTION.match(title) and (place := destination_of(pdf, uri)):
            found[place.page].append(Bookmark(title, level, place.y))
    return dict(found)


def mark_headings(lines: list[Line], bookmarks: list[Bookmark], body_size: float) -> None:
    """Give each bookmark's level to the lines, in reading order, that match its title."""
    taken: set[Line] = set()
    prominent = [i for i, line in enumerate(lines) if line.style & BOLD or line.size > 1.05 * body_size]
    plain = [i for i, line in enumerate(lines) if not line.lead.target]
    for bookmark in bookmarks:
        titles = _match_keys(bookmark.title)
        for starts in (prominent, plain):
            matches = [match for i in starts if lines[i] not in taken and (match := _match(lines, i, titles))]
            if matches:
                best = min(matches, key=lambda match: (-round(match[-1].size), abs(match[0].y0 - bookmark.y)))
                taken.update(best)
                for line in best:
                    line.level, line.starts_heading = bookmark.level, line is best[0]
                break
        else:
            _mark_opening(lines, bookmark, titles)


def _mark_opening(lines: list[Line], bookmark: Bookmark, titles: frozenset[str]) -> None:
    """A reference manual's bookmark gives just the name with which the entry's heading opens."""
    for line in lines:
        if 0 < line.baseline - bookmark.y < 6 * line.size and len(line.spans) > 1 and not line.level:
            first, gap = line.spans[:2]
            if gap.text == " " and gap.x1 - gap.x0 > line.size and _match_keys(first.text) & titles:
                line.level, line.starts_heading = bookmark.level, True
                return


def _match(lines: list[Line], start: int, titles: frozenset[str]) -> list[Line]:
    text = ""
    for end, line in enumerate(lines[start : start + _LONGEST_HEADING], start + 1):
        text = f"{text} {line.text}".lstrip()
        keys = _match_keys(text)
        if keys & titles:
            return lines[start:end]
        if not any(title.startswith(key) for title in titles for key in keys):
            break
    return []


@lru_cache(maxsize=256)  # a page's lines are tried for each of its bookmarks
def _match_keys(text: str) -> frozenset[str]:
    """The text's letters and digits, with and without its section number."""
    text = unicodedata.normalize("NFKC", text)
    number = SECTION_NUMBER.match(text)
    texts = (text, text[number.end() :]) if number else (text,)
    return frozenset(key for each in texts if (key := _NOT_WORD.sub("", each).casefold()))
