"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from archiver.converters.readers.pdf.content.sheet import Sheet
from archiver.converters.readers.pdf.content.text import MONO, Line, rows_of
from archiver.converters.readers.pdf.patterns import CAPTION, DIVISION_LABEL, FOLIO, PAGE_NUMBER

_MARGIN = 0.17  # of the page's height
_DEEPEST = 3  # rows
_DIGITS = re.compile(r"\d+")

Position = tuple[int, int]  # a baseline, from the nearer edge (negative from the bottom), and a size


@dataclass(frozen=True)
class Margins:
    positions: frozenset[Position] = frozenset()  # where every page has a running line, whatever it says
    texts: frozenset[tuple[Position, str]] = frozenset()  # lines that only some pages repeat

    def strip(self, sheet: Sheet) -> None:
        dropped: set[Line] = set()
        for rows in _edges(sheet):
            for depth, row in enumerate(rows):
                position = _position(row, sheet)
                if not (
                    any(
                        near in self.positions or (near, _wording(row)) in self.texts
                        for near in _near(position)
                    )
                    or (depth == 0 and _is_page_number(row, sheet))
                ):
                    break
                dropped.update(row)
        if dropped and len(dropped) < len(sheet.pieces) or self.positions:
            sheet.pieces = [piece for piece in sheet.pieces if piece not in dropped]


def find_margins(sheets: Mapping[int, Sheet], body_size: float) -> Margins:
    """Learn from some pages, by number, which lines run through the document."""
    seen: dict[Position, dict[int, list[Line]]] = defaultdict(dict)
    for number, sheet in sheets.items():
        for rows in _edges(sheet):
            for row in _set_apart(rows, sheet):
                position = _position(row, sheet)
                if not CAPTION.match(row[0].text) and not _opens_chapter(row, body_size):
                    seen[next((near for near in _near(position) if near in seen), position)][number] = row
    positions, texts = set(), set()
    for position, rows_by_page in seen.items():
        wordings = Counter(map(_wording, rows_by_page.values()))
        repeated = {wording for wording, count in wordings.items() if count >= max(2, 0.2 * len(sheets))}
        numbered = _numbered(rows_by_page)
        running = sum(n in numbered or wordings[_wording(row)] > 1 for n, row in rows_by_page.items())
        is_small = position[1] <= 1.25 * body_size
        if is_small and running >= max(3, 0.3 * len(sheets), 0.75 * len(rows_by_page)):
            positions.add(position)
        elif is_small or len(rows_by_page) == len(sheets) > 2:
            repeated |= {_wording(rows_by_page[number]) for number in numbered}
            texts |= {(position, wording) for wording in repeated}
    return Margins(frozenset(positions), frozenset(texts))


def in_margin(line: Line, sheet: Sheet) -> bool:
    return not 0.075 < line.y / sheet.box.height < 0.92


def _edges(sheet: Sheet) -> Iterator[list[list[Line]]]:
    """The outermost rows at the top, then at the bottom, each from the edge inward."""
    depth = _MARGIN * sheet.box.height
    yield rows_of(p for p in sheet.pieces if p.y1 < depth and p.upright)[:_DEEPEST]
    yield rows_of(p for p in sheet.pieces if p.y0 > sheet.box.y1 - depth and p.upright)[::-1][:_DEEPEST]


def _set_apart(rows: list[list[Line]], sheet: Sheet) -> list[list[Line]]:
    """Those of an edge's rows that have clear space between them and the text."""
    for depth in range(len(rows), 0, -1):
        row = rows[depth - 1]
        if _clearance(row, sheet) > 1.7 * row[0].size and not _heads_table(row, sheet):
            return rows[:depth]
    return []


def _clearance(row: list[Line], sheet: Sheet) -> float:
    inward = 1 if row[0].y < sheet.box.y else -1
    steps = ((piece.baseline - row[0].baseline) * inward for piece in sheet.pieces if piece not in row)
    return min((step for step in steps if step > 0), default=sheet.box.height)


def _heads_table(row: list[Line], sheet: Sheet) -> bool:
    first = row[0]
    ruled = sum(rule.y0 < first.y < rule.y1 for rule in sheet.drawing.down) > 2
    return len(row) > 3 or (len(row) > 1 and ruled) or bool(first.row) or bool(first.level)


def _opens_chapter(row: list[Line], body_size: float) -> bool:
    return (
        row[0].size > 1.1 * body_size and len(row[0].text) > 4 and bool(DIVISION_LABEL.fullmatch(row[0].text))
    )


def _numbered(rows_by_page: Mapping[int, list[Line]]) -> set[int]:
    """The pages whose row starts or ends with a number that keeps step with the page's own."""
    by_offset = defaultdict(set)
    for number, row in rows_by_page.items():
        for piece in row:
            words = piece.text.split()
            for word in (words[0], words[-1]):
                if word.isdecimal() and len(word) < 6:
                    by_offset[int(word) - number].add(number)
                elif len(words) == 1 and FOLIO.fullmatch(word):
                    by_offset[0].add(number)
    return {number for numbers in by_offset.values() if len(numbers) > 1 for number in numbers}


def _is_page_number(row: list[Line], sheet: Sheet) -> bool:
    first = row[0]
    if len(row) > 1 or first.size > 14 or first.style & MONO or not PAGE_NUMBER.fullmatch(first.text):
        return False
    return (first.y > sheet.box.y or in_margin(first, sheet)) and _clearance(row, sheet) > 1.9 * first.size


def _position(row: list[Line], sheet: Sheet) -> Position:
    baseline = row[0].baseline
    height = baseline if baseline < sheet.box.y else baseline - sheet.box.y1
    return round(height), round(max(piece.size for piece in row))


def _near(position: Position) -> list[Position]:
    return [(position[0] + shift, position[1]) for shift in (0, -1, 1)]


def _wording(row: list[Line]) -> str:
    return _DIGITS.sub("0", " ".join(piece.text for piece in row))
