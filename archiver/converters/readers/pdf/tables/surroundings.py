"""Headings, rows and row labels that stand outside a table's rules."""

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import Line, rows_of
from archiver.converters.readers.pdf.geometry import BBox, around, bands, columns
from archiver.converters.readers.pdf.tables.texts import YEAR, is_value


def with_outer_rows(pieces: list[Line], rule: BBox, content: PageContent) -> list[Line]:
    """A header may stand above the first rule, and a last row under the last."""
    box, taken = around(pieces), set(pieces)
    sides = [around(side) for side in columns(pieces, 4)]
    rows = bands((p for p in content.pieces if p not in taken and p.shares_x(rule)), -1)
    above = [row for row in rows if row[0].y < box.y0][::-1]
    below = [row for row in rows if row[0].y > box.y1]
    for outer in (above, below):
        labels: list[Line] = []  # of a section: they belong to the table if it goes on beyond them
        for row in outer:
            if _extends(row, pieces + labels, sides):
                pieces, labels = pieces + labels + row, []
            elif len(labels) < 2 and _is_label(row, around(pieces + labels), sides):
                labels += row
            else:
                break
    return pieces


def _is_label(row: list[Line], table: BBox, sides: list[BBox]) -> bool:
    label = row[0]
    is_inside = len(sides) > 2 and label.x1 < sides[1].x0 and table.touches(label, 1.5 * label.size)
    return len(row) == 1 and is_inside and not patterns.CAPTION.match(label.text)


def with_upper_headings(pieces: list[Line], content: PageContent) -> list[Line]:
    """Adds the lines close above a table that stand over its columns of data, and not over its row labels."""
    box, size, taken = around(pieces), max(piece.size for piece in pieces), set(pieces)
    labels = columns([row[0] for row in rows_of(pieces) if len(row) > 1] or pieces, 4)[0]
    room = BBox(around(labels).x1, box.y0 - 8 * size, box.x1 + 2 * size, box.y1)
    above = [p for p in content.pieces if room.y0 < p.y < box.y0 and p not in taken and p.shares_x(box)]
    for row in bands(above, -1)[::-1]:
        is_heading = all(room.encloses(p) and p.size < 1.1 * size and not p.level for p in row)
        if not is_heading or box.y0 - around(row).y1 > 1.3 * size or patterns.CAPTION.match(row[0].text):
            break
        rules = [rule for rule in content.drawing.horizontal if row[0].y < rule.y0 < box.y0 + 1]
        is_ruled_off = any(rule.x0 < box.x0 + size and rule.x1 > box.x1 - size for rule in rules)
        if len(row) == 1 and (is_ruled_off or abs(row[0].x - box.x) < abs(row[0].x - room.x + size)):
            break  # the title of the whole table
        pieces, box = row + pieces, around([box, *row])
    return pieces


def _extends(row: list[Line], pieces: list[Line], sides: list[BBox]) -> bool:
    """Whether text next to a table is another row of it, or the rest of its last."""
    box, first = around(pieces), row[0]
    if any(sum(side.shares_x(piece) for side in sides) > 1 for piece in row):
        return False
    if len(columns(row, 4)) >= max(2, len(sides) / 2):
        return box.touches(first, 3 * first.size)
    last = max(piece.order for piece in pieces)
    is_wrap = first.order < last or (first.order == last + 1 and first.x0 > sides[0].x1)
    return is_wrap and 0 < first.y - box.y1 < first.size


def outer_labels(pieces: list[Line], box: BBox, content: PageContent) -> list[Line]:
    """The names of the rows, where they stand left of a table that has only numbers."""
    beside = [piece for piece in content.pieces if piece.x1 < box.x0 + 3 and box.y0 < piece.y < box.y1]
    first = [row[0].text for row in rows_of(pieces) if len(row) > 1] if beside else []
    if 3 * sum(is_value(text) or text == "$" for text in first) <= 1.5 * len(first):
        return []
    labels = columns(beside, 2 * pieces[0].size)[-1]
    level = [label for label in labels if any(abs(p.baseline - label.baseline) < 2 for p in pieces)]
    is_prose = 2 * sum(len(label.text) > 45 or label.text[0].islower() for label in labels) > len(labels)
    is_complete = len(level) >= max(2, 0.6 * len(labels), 0.6 * (len(first) - 1))
    return labels if is_complete and not is_prose and box.x0 - around(labels).x1 < 2 * box.width else []


def with_outer_header(pieces: list[Line], box: BBox, content: PageContent) -> list[Line]:
    """Adds the headings above a grid whose first row is already numbers."""
    first = rows_of(pieces)[0][1:]
    if 2 * sum(is_value(piece.text) and not YEAR.fullmatch(piece.text) for piece in first) <= len(first):
        return pieces
    wider = [piece for piece in with_outer_rows(pieces, box, content) if piece.y < box.y1]
    return with_upper_headings(wider, content)
