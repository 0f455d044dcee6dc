"""Which columns each heading of a table stands over."""

from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise

from archiver.converters.readers.pdf.content.text import Line, rows_of
from archiver.converters.readers.pdf.geometry import BBox, around, columns
from archiver.converters.readers.pdf.tables.grid import Area, Grid

_MOST_OFF_CENTRE = 0.3  # of a column's width


def header_rows(grid: Grid) -> list[list[Area]]:
    """The grid's first row as rows of cells, with the headings of groups above those of single columns."""
    slots = [grid.slots.get((0, column), []) for column in range(grid.shape[1])]
    if all(len(cell) == 1 and bisect(grid.xs, cell[0].x1 - 1) == n for n, cell in enumerate(slots)):
        return [[Area(n, n + 1, cell) for n, cell in enumerate(slots)]]
    spans = _Header(grid).spans()
    cells: list[tuple[int, Area]] = []  # each with its row
    lowest: list[tuple[int, Area] | None] = [None] * grid.shape[1]
    for piece, span in spans.items():
        above = [cell for cell in lowest[span.start : span.stop] if cell]
        last = above[0][1] if len(above) == len(span) and all(cell is above[0] for cell in above) else None
        if last and (last.start, last.end) == (span.start, span.stop):
            last.pieces.append(piece)
        else:
            cells.append(
                (max((row + 1 for row, _ in above), default=0), Area(span.start, span.stop, [piece]))
            )
            lowest[span.start : span.stop] = [cells[-1]] * len(span)
    rows = []
    for number in range(max((row + 1 for row, _ in cells), default=1)):
        filled = [area for row, area in cells if row == number]
        free = set(range(grid.shape[1])).difference(*(range(area.start, area.end) for area in filled))
        rows.append(sorted(filled + [Area(n, n + 1, []) for n in free], key=lambda area: area.start))
    return rows


@dataclass
class _Header:
    grid: Grid

    def __post_init__(self) -> None:
        grid = self.grid
        self.pieces = [piece for (row, _), cell in grid.slots.items() if row == 0 for piece in cell]
        self.found: dict[Line, range] = {}
        self.texts = grid.column_bounds(rows_of(self.pieces)[-1])

    def spans(self) -> dict[Line, range]:
        """Each piece's columns, from the top. They are worked out from the bottom."""
        lines = rows_of(self.pieces)
        for line in reversed(lines):
            found: dict[Line, range] = {}
            open_pieces = []
            for piece in line:
                if span := self._of_unit(line) or self._by_rules(piece):
                    found[piece] = span
                else:
                    open_pieces.append(piece)
                    found[piece] = self._own(piece)
            self.found |= found | self._by_position(open_pieces, found)
        return {piece: self.found[piece] for line in lines for piece in line}

    def _of_unit(self, line: list[Line]) -> range | None:
        """All the columns of data, for a note such as "(in thousands)" centred under their ruled headings."""
        note, data = line[0], self.texts[1:]
        if len(line) > 1 or self.found or len(data) < 2 or note.text[0] != "(":
            return None
        is_ruled_off = any(0 < note.y - rule.y0 < 2 * note.size for rule in self.grid.horizontal)
        is_centred = abs(note.x - around(data).x) < around(data).width / 6
        return range(1, len(self.texts)) if is_ruled_off and is_centred else None

    def _own(self, piece: Line) -> range:
        """The columns whose text it overlaps."""
        hit = [
            index
            for index, text in enumerate(self.texts)
            if min(text.x1, piece.x1) - max(text.x0, piece.x0) > 0.25 * min(text.width, piece.width)
        ]
        hit = hit if len(hit) > 1 else [bisect(self.grid.xs, piece.x)]
        return range(hit[0], hit[-1] + 1)

    def _rule_under(self, piece: Line) -> BBox | None:
        rules = [r for r in self.grid.horizontal if r.y0 > piece.y and r.x0 < piece.x < r.x1]
        return min(rules, key=lambda rule: rule.y0, default=None)

    def _room(self, piece: Line) -> range:
        """The columns between the vertical rules beside it, and over the horizontal rule under it."""
        middles, x = [text.x for text in self.texts], min(piece.x, piece.x0 + 2 * piece.size)
        sides = [rule.x0 for rule in self.grid.vertical if rule.y0 < piece.y < rule.y1]
        start = bisect(middles, max((side for side in sides if side < x), default=-1e9))
        stop = bisect(middles, min((side for side in sides if side > x), default=1e9))
        rule = self._rule_under(piece)
        if rule and rule.width > piece.width + 4 and self._is_under(rule, piece):
            start, stop = max(start, bisect(middles, rule.x0)), min(stop, bisect(middles, rule.x1))
        return range(start, stop) if start < stop else self._own(piece)

    def _is_under(self, rule: BBox, piece: Line) -> bool:
        """Whether the rule is the piece's own, and not that of a subheading beside it."""
        between = [other for other in self.pieces if piece.y1 < other.y < rule.y0 and other.shares_x(rule)]
        is_in_header = rule.y0 < self.grid.ys[0] + piece.size
        return is_in_header and (not between or any(map(piece.shares_x, between)))

    def _by_rules(self, piece: Line) -> range | None:
        """Its columns, if rules enclose it with no other heading."""
        room, rule = self._room(piece), self._rule_under(piece)
        if len(room) == 1:
            return room
        inside = [other for other in self.pieces if bisect(self.grid.xs, other.x) in room]
        enclosed = [other for other in inside if self._rule_under(other) is rule]
        is_ruled_cell = all(any(abs(side.x0 - x) < 3 for side in self.grid.vertical) for x in self.grid.xs)
        if not rule or len(columns(enclosed, 4)) > 1:
            return None
        if not is_ruled_cell and any(len(line) > 1 for line in rows_of(enclosed)):
            return None
        if any(side.y0 < piece.y < side.y1 for side in self.grid.vertical):
            return room
        is_last = not any(other.y > rule.y0 for other in inside)
        if not self._is_under(rule, piece) or (is_last and rule.width > 0.9 * self.grid.box.width):
            return None
        return range(max(room.start, min(1, self._own(piece).start)), room.stop)

    def _by_position(self, pieces: list[Line], line: dict[Line, range]) -> dict[Line, range]:
        """Wider spans for those pieces of a line that head groups of columns."""
        over = [piece for piece in pieces if self._under(line[piece])]
        if groups := self._repeated_groups(over, line):
            return groups
        stacked = {piece: below for piece in over if (below := self._next_line(piece))}
        spans = {piece: self.found[below] for piece, below in stacked.items()}
        free = [p for p in over if p not in stacked or (len(spans[p]) == 1 and not _runs_on(p, stacked[p]))]
        centred = self._centred(free, line | spans)
        is_tiled = len(centred) > 1 and sum(map(len, centred.values())) >= len(self.texts) - 1
        if is_tiled and all(len(span) > 1 for span in centred.values()) and _are_distinct(free):
            return spans | centred
        return spans | self._centred([piece for piece in over if piece not in stacked], line | spans)

    def _under(self, span: range) -> list[Line]:
        return [p for p, other in self.found.items() if other.start < span.stop and span.start < other.stop]

    def _next_line(self, piece: Line) -> Line | None:
        """The piece that continues the same heading."""
        near = [p for p in self.found if p.shares_x(piece) and p.y0 - piece.y1 < 0.7 * piece.size]
        near = rows_of(near)[0] if near else []
        if len(near) != 1 or self._rule_under(piece) is not self._rule_under(near[0]):
            return None
        offset = min(abs(near[0].x0 - piece.x0), abs(near[0].x - piece.x), abs(near[0].x1 - piece.x1))
        is_wider = len(self._own(piece)) > len(self.found[near[0]])
        return near[0] if offset < 0.5 * piece.size and not is_wider else None

    def _repeated_groups(self, pieces: list[Line], line: dict[Line, range]) -> dict[Line, range]:
        """Where the same subheadings come again and again, each round belongs to one of these pieces."""
        if len(pieces) < 2 or not _are_distinct(pieces):
            return {}
        names = [" ".join(p.text for p in self._under(range(n, n + 1))) for n in range(len(self.texts))]
        for width in range(len(names) // len(pieces), 1, -1):
            for start in range(len(names) - width * len(pieces) + 1):
                starts = range(start, start + width * len(pieces), width)
                groups = {piece: range(n, n + width) for piece, n in zip(pieces, starts, strict=True)}
                rounds = {tuple(names[n : n + width]) for n in starts}
                is_inside = all(line[p].start in span and line[p][-1] in span for p, span in groups.items())
                if is_inside and len(rounds) == 1 and len(set(names[start : start + width])) == width:
                    return groups
        return {}

    def _centred(self, pieces: list[Line], line: dict[Line, range]) -> dict[Line, range]:
        """The spans that cover most columns, without overlaps, each with its piece near its centre."""
        best: list[tuple[float, int, dict[Line, range]]] = [(0, 0, {})]  # score, end, spans
        for piece in pieces:
            choices = []
            for span, score in self._choices(piece, line):
                if before := [choice for choice in best if choice[1] <= span.start]:
                    total, _, spans = max(before, key=lambda choice: choice[0])
                    choices.append((total + score, span.stop, spans | {piece: span}))
            best = choices or best
        return max(best, key=lambda choice: choice[0])[2]

    def _choices(self, piece: Line, line: dict[Line, range]) -> list[tuple[range, float]]:
        own, room, texts = line[piece], self._room(piece), self.texts
        start = max([1, room.start, *(span.stop for span in line.values() if span.stop <= own.start)])
        stop = min([room.stop, *(span.start for span in line.values() if span.start >= own.stop)])
        inner = {edge for span in self.found.values() for edge in span[1:]}
        edges = [edge for edge in range(start, stop + 1) if edge not in inner]
        choices = [(own, 0.0)]
        for first, end in ((a, b) for a in edges for b in edges if a <= own.start and own.stop <= b):
            left, right = texts[first].x0, texts[end - 1].x1
            steps = [b.x1 - a.x1 for a, b in pairwise(texts[first:end])]
            width = sum(steps) / len(steps) if steps else max(right - left, piece.size)
            # Right-aligned numbers leave the left of their first cell empty.
            centres = (
                (max(texts[first - 1].x1, min(left, texts[first].x1 - width)) + right) / 2,
                (left + right) / 2,
            )
            error = max(0, centres[0] - piece.x, piece.x - centres[1]) / max(width, 1)
            if len(own) > 1 and first == own.start and abs(piece.x0 - left) < 1.5 and end == stop:
                error = 0  # left-aligned
            if error < _MOST_OFF_CENTRE:
                choices.append((range(first, end), end - first - 4 * error))
        return choices


def _runs_on(piece: Line, below: Line) -> bool:
    return below.text[0].islower() or below.text[0] == "(" or piece.text[-1] in "-/&,:"


def _are_distinct(pieces: list[Line]) -> bool:
    return len({piece.text for piece in pieces}) == len(pieces)
