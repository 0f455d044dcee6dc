"""The level of each heading."""

from archiver.converters.readers.pdf.blocks import HeadingStyle, LayoutBlock
from archiver.converters.readers.pdf.patterns import DOTTED_NUMBER

_DEEPEST = 6


class HeadingLevels:
    """The outline's or tag's level where there is one; else one below the last more prominent heading."""

    def __init__(self) -> None:
        self._open: list[
            tuple[HeadingStyle, int, int]
        ] = []  # the style, dots in the number, and level of each
        self._stated: dict[HeadingStyle, int] = {}

    def of(self, heading: LayoutBlock) -> int:
        heading_style = heading.heading_style or HeadingStyle(heading.size)
        number = DOTTED_NUMBER.match(heading.text)
        dots = number[1].count(".") if number else 0
        if heading.level:
            self._stated[heading_style] = heading.level
        level = heading.level or (0 if dots else self._stated.get(heading_style, 0))
        while self._open and not _is_above(self._open[-1], heading_style, dots, level):
            self._open.pop()
        level = level or (self._open[-1][2] + 1 if self._open else 1)
        self._open.append((heading_style, dots, level))
        return min(level, _DEEPEST)


def _is_above(
    other: tuple[HeadingStyle, int, int], heading_style: HeadingStyle, dots: int, level: int
) -> bool:
    other_style, other_dots, other_level = other
    if level:
        return other_level < level
    if dots and (other_dots or other_style == heading_style):
        return other_dots < dots
    return other_style > heading_style
