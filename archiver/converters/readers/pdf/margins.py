"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import MONO, Line, rows_of
from archiver.converters.readers.pdf.geometry import BBox
from archiver.converters.readers.pdf.patterns import CAPTION, DIVISION_LABEL, PAGE_LABEL, PAGE_NUMBER

_MARGIN = 0.17  # of the page's height
_DEEPEST = 3  # rows
_DIGITS = re.compile(r"\d{1,9}")
_SEPARATORS = "|•·/–—-"
_OUTER_NUMBER = re.compile(r"(?:^|(?<=[|•·–—-] ))\d{1,5}(?![^ /])|(?<= )\d{1,5}(?=(?: ?/ ?\d+| -)?$)")
_SECTION_PAGE = re.compile(r"\w{1,3} ?[-–.] ?\d{1,3}")
_PAGE_COUNT = re.compile(r"^ ?(?:/|\w{2,3}) ?\d{1,4}\b")
_NAMED_PAGE = re.compile(
    r"\b(?:page|pg?\.|sheet|slide|seite|p[aá]gina|sid[ae]|strona|стр\.)\s*"
    r"(?:\d+|[ivxlc]+)\b(?: ?(?:/|\w{2,3}) ?\d+)?",
    re.IGNORECASE,
)

Position = tuple[int, int]  # a baseline, from the nearer edge (negative from the bottom), and a size


@dataclass(frozen=True)
class Margins:
    positions: frozenset[Position] = frozenset()  # where every page has a running line, whatever it says
    texts: frozenset[tuple[Position, str]] = frozenset()  # lines that only some pages repeat
    watermarks: frozenset[str] = frozenset()  # watermarks, and running text up the side
    offsets: frozenset[int] = frozenset()  # of the printed page numbers from the pages' own
    constant: frozenset[str] = frozenset()  # what many of the pages say, and so names none of them

    def strip(self, content: PageContent) -> list[Line]:
        """Takes the running lines and watermarks off the page, and returns the lines."""
        marks = {piece for piece in content.pieces if not piece.upright and piece.text in self.watermarks}
        dropped: list[Line] = []
        for rows in _edges(content):
            running = list(
                takewhile(lambda row: self._is_placed(row, content) or self._repeats(row, content), rows)
            )
            # On a page of another design, the text itself may pass through a header's position.
            while running and not self._repeats(running[-1], content) and _touches_text(running[-1], content):
                running.pop()
            if rows and not running and _is_page_number(rows[0], content):
                running = rows[:1]
            dropped += [piece for row in running for piece in row]
        marks.update(dropped)
        content.pieces = [piece for piece in content.pieces if piece not in marks]
        return dropped

    def without_page_number(self, line: Line, page: int, may_name_page: bool) -> str:
        """The line's text. If it `may_name_page`, as "Invoice 1001" does, a last number is part of it."""
        if PAGE_NUMBER.fullmatch(line.text) or _SECTION_PAGE.fullmatch(line.text):
            return ""
        text = _NAMED_PAGE.sub(" ", line.text)
        for number in reversed(list(_OUTER_NUMBER.finditer(text))):
            before, after = text[: number.start()], text[number.end() :]
            is_name = may_name_page and not after and before.strip()[-1:] not in _SEPARATORS
            if int(number[0]) - page in self.offsets and not is_name:
                text = f"{before} {_PAGE_COUNT.sub('', after)}"
                break
        return " ".join(text.split()).strip(_SEPARATORS + " ,")

    def _is_placed(self, row: list[Line], content: PageContent) -> bool:
        is_placed = not self.positions.isdisjoint(_near(_position(row, content)))
        return is_placed and not CAPTION.match(row[0].text)

    def _repeats(self, row: list[Line], content: PageContent) -> bool:
        places = _near(_position(row, content)) if self.texts else []
        return any((place, _without_numbers(row)) in self.texts for place in places)


def find_margins(contents: Mapping[int, PageContent], body_size: float) -> Margins:
    """Learn from some pages, by number, which lines run through the document."""
    positions, texts, offsets = set(), set(), set()
    repeats: Counter[str] = Counter()
    for position, rows_by_page in _candidates(contents, body_size).items():
        counts = Counter(map(_text, rows_by_page.values()))
        repeats.update(piece.text for row in rows_by_page.values() for piece in row)
        by_offset = _numbered(rows_by_page)
        numbered = set().union(*by_offset.values())
        offsets |= {offset for offset in by_offset if offset is not None}
        running = [row for page, row in rows_by_page.items() if page in numbered or counts[_text(row)] > 1]
        is_small = position[1] <= 1.25 * body_size
        if is_small and len(running) >= max(3, 0.3 * len(contents), 0.75 * len(rows_by_page)):
            positions.add(position)
        elif is_small or len(running) == len(contents) > 2:
            templates = Counter(map(_without_numbers, running))
            texts |= {
                (position, text) for text, count in templates.items() if count >= max(2, len(contents) / 5)
            }
    turned = Counter(
        text for content in contents.values() for text in {p.text for p in content.pieces if not p.upright}
    )
    watermarks = frozenset(text for text, count in turned.items() if count >= max(3, 0.75 * len(contents)))
    constant = frozenset(text for text, count in repeats.items() if count >= max(2, 0.4 * len(contents)))
    return Margins(frozenset(positions), frozenset(texts), watermarks, frozenset(offsets), constant)


def _candidates(
    contents: Mapping[int, PageContent], body_size: float
) -> dict[Position, dict[int, list[Line]]]:
    seen: dict[Position, dict[int, list[Line]]] = defaultdict(dict)
    for number, content in contents.items():
        for rows in _edges(content):
            for row in _set_apart(rows, content):
                position = _position(row, content)
                if not CAPTION.match(row[0].text) and not _opens_chapter(row, body_size):
                    seen[next((near for near in _near(position) if near in seen), position)][number] = row
    return seen


def is_letterhead(picture: BBox, content: PageContent) -> bool:
    return picture.y1 < 0.11 * content.box.height or picture.y0 > 0.9 * content.box.height


def in_margin(line: Line, content: PageContent) -> bool:
    return not 0.075 < line.y / content.box.height < 0.92


def _edges(content: PageContent) -> Iterator[list[list[Line]]]:
    """The outermost rows at the top, then at the bottom, each from the edge inward."""
    depth = _MARGIN * content.box.height
    yield rows_of(p for p in content.pieces if p.y1 < depth and p.upright)[:_DEEPEST]
    yield rows_of(p for p in content.pieces if p.y0 > content.box.y1 - depth and p.upright)[::-1][:_DEEPEST]


def _set_apart(rows: list[list[Line]], content: PageContent) -> list[list[Line]]:
    """Those of an edge's rows that have clear space between them and the text."""
    for depth in range(len(rows), 0, -1):
        row = rows[depth - 1]
        if _clearance(row, content) > 1.7 * row[0].size and not any(
            _is_content(r, content) for r in rows[:depth]
        ):
            return rows[:depth]
    return []


def _touches_text(row: list[Line], content: PageContent) -> bool:
    return _clearance(row, content) < 1.3 * row[0].size


def _clearance(row: list[Line], content: PageContent) -> float:
    inward = 1 if row[0].y < content.box.y else -1
    steps = ((piece.baseline - row[0].baseline) * inward for piece in content.pieces if piece not in row)
    return min((step for step in steps if step > 0), default=content.box.height)


def _is_content(row: list[Line], content: PageContent) -> bool:
    """Whether it is tagged as a heading, or is part of a table, whose header may well repeat."""
    first = row[0]
    if first.row or first.level:
        return True
    if len(row) == 1:
        return False
    near = [piece for piece in content.pieces if 1 < abs(piece.baseline - first.baseline) < 3 * first.size]
    aligned = sum(any(abs(other.x0 - piece.x0) < 1 for other in near) for piece in row)
    is_ruled = sum(rule.y0 < first.y < rule.y1 for rule in content.drawing.vertical) > 2
    return is_ruled or len(row) > 4 or (aligned == len(row) and not in_margin(first, content))


def _opens_chapter(row: list[Line], body_size: float) -> bool:
    text = row[0].text
    has_number_below = len(row) == 1 and text.isalpha()
    is_prominent = row[0].size > 1.1 * body_size or has_number_below
    return is_prominent and len(text) > 4 and bool(DIVISION_LABEL.fullmatch(text))


def _numbered(rows_by_page: Mapping[int, list[Line]]) -> dict[int | None, set[int]]:
    """The pages whose row holds a number that keeps step with the page's own, by the difference."""
    by_offset: dict[int | None, set[int]] = defaultdict(set)
    for page, row in rows_by_page.items():
        for digits in _DIGITS.findall(_text(row)):
            by_offset[int(digits) - page].add(page)
        if any(piece.text.isalpha() and PAGE_LABEL.fullmatch(piece.text) for piece in row):
            by_offset[None].add(page)
    return {offset: pages for offset, pages in by_offset.items() if len(pages) > 1 or offset is None}


def _is_page_number(row: list[Line], content: PageContent) -> bool:
    first = row[0]
    if len(row) > 1 or first.size > 14 or first.style & MONO or not PAGE_NUMBER.fullmatch(first.text):
        return False
    if first.text.lower().startswith("page"):
        return True
    return (first.y > content.box.y or in_margin(first, content)) and _clearance(
        row, content
    ) > 1.9 * first.size


def _position(row: list[Line], content: PageContent) -> Position:
    baseline = row[0].baseline
    height = baseline if baseline < content.box.y else baseline - content.box.y1
    return round(height), round(max(piece.size for piece in row))


def _near(position: Position) -> list[Position]:
    return [(position[0] + shift, position[1]) for shift in (0, -1, 1)]


def _text(row: list[Line]) -> str:
    return " ".join(piece.text for piece in row)


def _without_numbers(row: list[Line]) -> str:
    return _DIGITS.sub("0", _text(row))
