"""Where a table's header ends."""

from bisect import bisect
from itertools import islice, pairwise

from archiver.converters.readers.pdf.content.text import BOLD, Line
from archiver.converters.readers.pdf.geometry import BBox, around, bands, columns
from archiver.converters.readers.pdf.tables.texts import YEAR, is_value

_MOST_LINES = 9

_Lines = list[list[Line]]


def header_end(pieces: list[Line], horizontal: list[BBox], first_cut: float) -> float | None:
    """The y under the header, or None if nothing sets one apart. `first_cut` ends the row labels."""
    lines = bands(pieces, -1)
    middles = [(line[0].y0 + line[-1].y1) / 2 for line in lines[: _MOST_LINES + 3]]
    horizontal = [rule for rule in horizontal if middles[0] < rule.y0 < middles[-1]]
    ruled = [index for index in _ruled_off(horizontal, middles) if index <= _MOST_LINES]
    data = list(islice((n for n in range(len(middles)) if _is_data(lines[n], first_cut)), 2))
    first_data = data[0] if data else None
    # One line of numbers may be headings, such as ages or sizes.
    is_headed = data and len(lines[data[0] - 1]) >= len(lines[data[0]]) - 2 > 0
    if (
        is_headed
        and first_data not in ruled
        and (first_data in _ruled_off(horizontal, middles, 0.5) or _ends_bold(lines, data[0]))
    ):
        ruled = [index for index in ruled if index < data[0]]
    ruled = [index for index in ruled if len(data) < 2 or index <= data[1]]
    if ruled and (first_data is None or ruled[0] <= first_data or ruled[0] <= len(lines) / 2):
        end = ruled[0]
        while (further := _next_level(lines, end, ruled, first_data, first_cut)) < len(lines):
            end = further
    elif first_data:
        end = _before_labels(lines, first_data, first_cut)
    else:
        return None
    return (around(lines[end - 1]).y1 + around(lines[end]).y0) / 2


def _ruled_off(horizontal: list[BBox], middles: list[float], share: float = 0.96) -> list[int]:
    """The numbers of the lines that have a rule above them, at least this share of the longest."""
    lengths: dict[int, float] = {}
    for level in bands(horizontal, 1):
        if 0 < (index := bisect(middles, level[0].y0)) < len(middles):
            length = sum(around(run).width for run in columns(level, 12)) if level[1:] else level[0].width
            lengths[index] = max(lengths.get(index, 0), length)
    longest = max(lengths.values(), default=0)
    return sorted(index for index, length in lengths.items() if length > share * longest)


def _ends_bold(lines: _Lines, index: int) -> bool:
    """Whether the line above is all bold, and this one, with as many texts, is not at all."""
    above, line = lines[index - 1], lines[index]
    is_bold = index > 0 and all(piece.style & BOLD for piece in above)
    return is_bold and len(line) >= len(above) and not any(piece.style & BOLD for piece in line)


def _is_data(line: list[Line], first_cut: float) -> bool:
    cells = [piece.text for piece in line if piece.x0 > first_cut]
    values = [text for text in cells if is_value(text)]
    return 2 * len(values) >= max(1, len(cells)) and not all(map(YEAR.fullmatch, values))


def _next_level(lines: _Lines, end: int, ruled: list[int], first_data: int | None, first_cut: float) -> int:
    """Where the subheadings under the first `end` lines end, or the number of lines if there are none."""
    further = next((index for index in ruled if index > end), None)
    if first_data is not None and first_data > end and (further is None or first_data < further):
        further = _before_labels(lines, first_data, first_cut)
    if further is None or further <= end:
        further = end + 1
    start = max((index for index in ruled if index < end), default=0)
    upper, lower = ([p for line in part for p in line] for part in (lines[start:end], lines[end:further]))
    above, below = ([piece for piece in part if piece.x > first_cut] for part in (upper, lower))
    is_bold = all(piece.style & BOLD for piece in lower)
    has_two_labels = len(above) < len(upper) and len(below) < len(lower)
    if first_data is not None and first_data < further and (len(below) < len(lower) or further not in ruled):
        return len(lines)
    if not above and not (is_bold and len(columns(upper, 4)) == 1):  # under a title, bold is the only sign
        return len(lines)
    is_finer = len(columns(below, 4)) > max(1, len(columns(above, 4)))
    return further if is_finer and (is_bold or not has_two_labels) else len(lines)


def _before_labels(lines: _Lines, first_data: int, first_cut: float) -> int:
    """Steps back from the first line of numbers over the row labels that stand above it."""
    end = first_data
    while end > 1 and all(piece.x0 < first_cut for piece in lines[end - 1]):
        end -= 1
    # Full rows of words are data too, unless they are the wrapped lines of the headings.
    for index, (above, line) in enumerate(pairwise(lines[:end]), 1):
        is_labelled = all(any(piece.x0 < first_cut for piece in each) for each in (above, line))
        is_apart = around(line).y0 - around(above).y1 > 0.45 * line[0].size
        if is_labelled and len(above) >= len(line) and (is_apart or above[0].style & ~line[0].style & BOLD):
            return index
    return end
