"""How deep each heading lies."""

from archiver.converters.readers.pdf.blocks import Block, Look
from archiver.converters.readers.pdf.patterns import DOTTED_NUMBER

_DEEPEST = 6


class Levels:
    """The outline's or tag's level where there is one; else one below the last more prominent heading."""

    def __init__(self) -> None:
        self._open: list[tuple[Look, int, int]] = []  # the look, dots in the number, and level of each
        self._stated: dict[Look, int] = {}

    def of(self, heading: Block) -> int:
        look = heading.look or Look(heading.size)
        number = DOTTED_NUMBER.match(heading.text)
        dots = number[1].count(".") if number else 0
        if heading.level:
            self._stated[look] = heading.level
        level = heading.level or (0 if dots else self._stated.get(look, 0))
        while self._open and not _is_above(self._open[-1], look, dots, level):
            self._open.pop()
        level = level or (self._open[-1][2] + 1 if self._open else 1)
        self._open.append((look, dots, level))
        return min(level, _DEEPEST)


def _is_above(other: tuple[Look, int, int], look: Look, dots: int, level: int) -> bool:
    other_look, other_dots, other_level = other
    if level:
        return other_level < level
    if dots and (other_dots or other_look == look):
        return other_dots < dots
    return other_look > look
