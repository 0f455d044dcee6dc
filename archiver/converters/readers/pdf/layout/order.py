"""Reading order: a recursive XY-cut of the page, columns first."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from archiver.converters.readers.pdf.blocks import LayoutBlock
from archiver.converters.readers.pdf.content.bidi import is_right_to_left
from archiver.converters.readers.pdf.content.text import Line
from archiver.converters.readers.pdf.geometry import BBox, around, bands, bounds, columns

_GUTTER = 3  # points, at least
_OVERLAP = 2  # points by which boxes that follow each other may overlap
_DEEPEST = 40


@dataclass(slots=True, eq=False)
class Stack(BBox):
    """Lines drawn one close under the other, or else one table or figure."""

    lines: list[Line]
    block: LayoutBlock | None = None


@dataclass(slots=True, eq=False)
class Column(BBox):
    """Stacks that are read from top to bottom."""

    stacks: list[Stack]
    is_first: bool  # nothing stands to its left


def reading_order(lines: list[Line], blocks: list[LayoutBlock]) -> list[Column]:
    """Text that runs at an angle to the rest comes last."""
    stacks = _stacks([line for line in lines if line.upright])
    stacks += [Stack(*block.corners, [], block) for block in blocks]
    backward = 2 * sum(is_right_to_left(line.text) for line in lines) > len(lines)
    found: list[Column] = []
    if stacks:
        page = around(stacks)
        for frame, group in groupby(_ordered(stacks, page, backward, _DEEPEST), lambda placed: placed[0]):
            found.append(Column(*bounds([frame]), [s for _, s in group], frame.x0 <= page.x0 + _GUTTER))
    turned = (Stack(*line.corners, [line]) for line in lines if not line.upright)
    return found + [Column(*stack.corners, [stack], is_first=False) for stack in turned]


def _stacks(lines: list[Line]) -> list[Stack]:
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _is_under(groups[-1][-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [Stack(*bounds(group), group) for group in groups]


def _is_under(above: Line, line: Line) -> bool:
    step = (line.baseline - above.baseline) / min(line.size, above.size)
    return 0.5 < step < 1.8 and line.x0 < above.x1 and above.x0 < line.x1


def _ordered(stacks: list[Stack], frame: BBox, backward: bool, depth: int) -> list[tuple[BBox, Stack]]:
    """Each stack in turn, with the frame of the column that it stands in."""
    ordered: list[tuple[BBox, Stack]] = []
    for section in _sections(stacks):
        sides = columns(section, _GUTTER) if len(section) > 1 and depth else [section]
        if len(sides) == 1:
            ordered += [(frame, stack) for stack in _in_drawing_order(section)]
            continue
        first, rest = sides[0], [stack for side in sides[1:] for stack in side]
        for side in (rest, first) if backward else (first, rest):
            ordered += _ordered(side, around(side), backward, depth - 1)
    return ordered


def _sections(stacks: list[Stack]) -> list[list[Stack]]:
    """Bands across the page, joined where the same columns run on through them."""
    sections: list[list[Stack]] = []
    for band in bands(stacks, -_OVERLAP):
        while sections and _runs_on(sections[-1], band):
            band = sections.pop() + band
        sections.append(band)
    return sections


def _runs_on(above: list[Stack], below: list[Stack]) -> bool:
    if len(above) == 1 == len(below) and above[0].shares_x(below[0]):
        return False
    sides = columns(above + below, _GUTTER)
    if len(sides) == 1:
        return False
    upper = set(above)
    if _is_drawn_by_columns(sides, upper):
        return True
    # Drawing order is no guide, but long lines side by side are still columns of text.
    gap = min(stack.y0 for stack in below) - max(stack.y1 for stack in above)
    has_columns = gap < 25 and all(len(columns(band, _GUTTER)) > 1 for band in (above, below))
    return has_columns and sum(map(_is_prose, sides)) > 1


def _is_drawn_by_columns(sides: list[list[Stack]], upper: set[Stack]) -> bool:
    """Whether something below is drawn before something above it in a later column."""
    for left, right in pairwise(sides):
        lower_left = [stack for stack in left if stack not in upper]
        upper_right = [stack for stack in right if stack in upper]
        below = [stack.lines[0].order for stack in lower_left if stack.lines]
        above = [stack.lines[-1].order for stack in upper_right if stack.lines]
        if below and above and max(below) < max(above):
            return True
    # A later column that outlasts the first ends where it is.
    return len(columns(upper, _GUTTER)) > 1 and upper.issuperset(sides[0]) and _is_prose(sides[-1])


def _is_prose(stacks: list[Stack]) -> bool:
    return sum(len(line.text) > 25 for stack in stacks for line in stack.lines) > 1


def _in_drawing_order(stacks: list[Stack]) -> list[Stack]:
    """Orders stacks that no cut separates: text in drawing order, and the rest by height."""
    if len(stacks) == 1:
        return stacks
    ordered = sorted((stack for stack in stacks if stack.lines), key=lambda stack: stack.lines[0].order)
    for stack in stacks:
        if not stack.lines:
            at = next((i for i, other in enumerate(ordered) if other.y0 > stack.y0), len(ordered))
            ordered.insert(at, stack)
    return ordered
