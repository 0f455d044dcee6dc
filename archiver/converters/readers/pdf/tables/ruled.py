"""Tables that have vertical rules, or shaded cells in their place."""

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.content.drawing import Drawing, Fill, merge_horizontal, merge_vertical
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import MONO, Line
from archiver.converters.readers.pdf.geometry import LEFT, TOP, BBox, BoxIndex, around, clusters
from archiver.converters.readers.pdf.tables.grid import Grid, grid_of, remove_from_page
from archiver.converters.readers.pdf.tables.surroundings import outer_labels, with_outer_header

_SLACK = 3  # points by which rules may miss each other
_MOST_RULES = 1_500  # more are a map or a plan
_LONGEST_CELL = 25  # lines, in a table of one or two rows


def take_ruled(content: PageContent) -> list[Grid]:
    drawing = content.drawing
    if (
        not (drawing.vertical or drawing.fills)
        or len(drawing.vertical) + len(drawing.horizontal) > _MOST_RULES
    ):
        return []
    shades = cell_shades(drawing)
    edges = [BBox(x, fill.y0, x, fill.y1) for fill in shades for x in (fill.x0, fill.x1)]
    vertical = drawing.vertical + merge_vertical(edges)
    drawn = {*drawing.horizontal, *drawing.vertical}
    grids = []
    for frame in _frames(drawing.horizontal + shade_edges(shades), vertical):
        if grid := _grid_in(frame, drawn, content):
            remove_from_page(grid, content)
            grids.append(grid)
    return grids


def _grid_in(frame: list[BBox], drawn: set[BBox], content: PageContent) -> Grid | None:
    """The table that these rules make, if any. Those not `drawn` are the edges of fills."""
    box, verticals = around(frame), sorted((rule for rule in frame if rule.height), key=LEFT)
    inner = [rule for rule in verticals if box.x0 + _SLACK < rule.x0 < box.x1 - _SLACK]
    pieces = _without_caption(box.contained(content.pieces), around(inner)) if inner else []
    text = around(pieces or [box])
    parting = [rule for rule in inner if text.x0 + _SLACK < rule.x0 < text.x1 - _SLACK]
    if len(pieces) < 2 or not parting:
        return None
    if drawn.isdisjoint(parting) and all(map(_is_code, pieces)):
        return None  # a listing on its background, which may have a frame
    is_drawn = not drawn.isdisjoint(verticals)
    verticals = _without_highlights(verticals, drawn, box)
    if not is_drawn and all(patterns.NUMBER.fullmatch(piece.text) for piece in pieces):
        return None  # the labels of a chart's bars
    if _is_chart(box, frame, pieces, content.drawing):
        return None
    horizontal = [rule for rule in frame if rule.width and (rule in drawn or rule.width > 0.9 * box.width)]
    pieces = with_outer_header(pieces + outer_labels(pieces, box, content), box, content)
    top, bottom = _extent(pieces, horizontal, box)
    horizontal = [rule for rule in horizontal if top - 1 <= rule.y0 <= bottom + 1]
    verticals = [BBox(rule.x0, max(rule.y0, top), rule.x1, min(rule.y1, bottom)) for rule in verticals]
    grid = grid_of(pieces, horizontal, [rule for rule in verticals if rule.height > 0], content)
    is_form = grid.shape[0] > 2 and len(drawn.intersection(horizontal)) > 2
    return grid if _is_table(grid) and (is_drawn or is_form or grid.full_rows > 1) else None


def _without_highlights(verticals: list[BBox], drawn: set[BBox], box: BBox) -> list[BBox]:
    """Where rules part the columns, the edge of a fill between them only marks something within a cell."""
    xs = {rule.x0 for rule in verticals if rule in drawn}
    if len([x for x in xs if box.x0 + _SLACK < x < box.x1 - _SLACK]) < 2:
        return verticals
    return [rule for rule in verticals if any(abs(rule.x0 - x) < _SLACK for x in xs)]


def _without_caption(pieces: list[Line], inner: BBox) -> list[Line]:
    """A frame may also hold a caption above the `inner` rules, and notes under them."""
    above = [piece for piece in pieces if piece.y < inner.y0]
    below = [piece for piece in pieces if piece.y > inner.y1]
    left_out = set(above) if above and patterns.CAPTION.match(min(above, key=TOP).text) else set()
    if below and (patterns.CREDIT.match(text := min(below, key=TOP).text) or text[0] in "*†"):
        left_out.update(below)
    return [piece for piece in pieces if piece not in left_out]


def _extent(pieces: list[Line], horizontal: list[BBox], box: BBox) -> tuple[float, float]:
    """The heights of the rules right above and under the text."""
    text, ys = around(pieces), [rule.y0 for rule in horizontal]
    top = max((y for y in ys if y < text.y0 + 2), default=box.y0)
    return top, min((y for y in ys if y > text.y1 - 2), default=box.y1)


def cell_shades(drawing: Drawing) -> list[Fill]:
    """Fills that may be cells or rows. Word also shades each line within a shaded cell."""
    fills = [fill for fill in drawing.fills if fill.height > 6 and fill.width > 10]
    if len(fills) > _MOST_RULES:
        return []
    shades: list[Fill] = []
    for fill in sorted(fills, key=lambda fill: -fill.area):
        if not any(other.color == fill.color and other.encloses(fill) for other in shades):
            shades.append(fill)
    return shades


def shade_edges(shades: list[Fill]) -> list[BBox]:
    return merge_horizontal([BBox(fill.x0, y, fill.x1, y) for fill in shades for y in (fill.y0, fill.y1)])


def _frames(horizontal: list[BBox], vertical: list[BBox]) -> list[list[BBox]]:
    """Groups of rules that touch each other."""
    frames = []
    for cluster in clusters(horizontal + vertical, _SLACK):
        level = BoxIndex(rule for rule in cluster if rule.width)
        groups: list[set[BBox]] = []
        for upright in (rule for rule in cluster if rule.height):
            group = {upright, *level.touching(upright, _SLACK)}
            for other in [other for other in groups if not other.isdisjoint(group)]:
                groups.remove(other)
                group |= other
            groups.append(group)
        frames += [[rule for rule in cluster if rule in group] for group in groups if len(group) > 2]
    return frames


def _is_chart(box: BBox, frame: list[BBox], pieces: list[Line], drawing: Drawing) -> bool:
    curves = [
        s
        for s in drawing.shapes
        if box.encloses(s) and s.area < 0.9 * box.area and max(s.width, s.height) > 15
    ]
    is_sparse = sum(piece.area for piece in pieces) < 0.1 * box.area
    if (is_sparse and len(curves) > 2) or sum(curve.area for curve in curves) > 0.1 * box.area:
        return True  # a table may have a slanted line in its corner, or a few icons
    level = BoxIndex(rule for rule in frame if rule.width > 20)
    struck = sum(
        bool(level.touching(BBox(piece.x, piece.y0 + 2, piece.x, piece.baseline - 1)))
        for piece in pieces[:40]
    )
    return struck > 0.15 * min(len(pieces), 40)


def _is_code(piece: Line) -> bool:
    return bool(piece.spans[0].style & MONO or patterns.CODE_MARK.fullmatch(piece.text))


def _is_table(grid: Grid) -> bool:
    rows, width = grid.shape
    if width < 2 or not grid.full_rows or (rows == 1 and patterns.CAPTION.match(grid.column(0)[0])):
        return False
    if rows < 3 and max(map(len, grid.slots.values())) > _LONGEST_CELL:
        return False  # columns of text in a frame
    has_header = all((0, column) in grid.slots for column in range(1, width))
    return has_header or len(grid.slots) > 0.4 * rows * width
