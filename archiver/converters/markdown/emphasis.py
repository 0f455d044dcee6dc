"""Whether `*`, `**` and `~~` work where they stand. Where they cannot, HTML tags take their place."""

import string
import unicodedata
from typing import NamedTuple

DELIMITER = {"em": "*", "strong": "**", "del": "~~"}


class Emphasis(NamedTuple):
    """An emphasised range: the indexes of its two delimiters among the pieces."""

    start: int
    end: int
    tag: str


def replace_broken(pieces: list[str], spans: list[Emphasis]) -> None:
    """Replace delimiters that would not work with HTML tags. In `pieces`, text and markup alternate."""
    spans = sorted(spans)
    # A tag changes what stands beside the delimiters around it, so those are judged again.
    while len(working := _keep_working(pieces, spans)) < len(spans):
        spans = working


def _keep_working(pieces: list[str], spans: list[Emphasis]) -> list[Emphasis]:
    working: list[Emphasis] = []
    ends: set[int] = set()
    triple_until = 0  # the end of emphasis that opened with three stars
    for span in spans:
        start, end, tag = span
        mark = pieces[start][0]
        touches = start > 1 and not pieces[start - 1] and pieces[start - 2][0] == mark
        # What is left of three stars pairs with any later delimiter that could also close.
        could_close = mark == "*" and start < triple_until and not _neighbour(pieces, start, -1).isspace()
        follows_an_end = touches and start - 2 in ends
        if not (could_close or follows_an_end) and _flanks(pieces, start, 1) and _flanks(pieces, end, -1):
            if touches:
                triple_until = working[-1].end
            working.append(span)
            ends.add(end)
        else:
            pieces[start], pieces[end] = f"<{tag}>", f"</{tag}>"
    return working


def _flanks(pieces: list[str], place: int, inward: int) -> bool:
    """Whether the delimiter can open (`inward` is 1) or close (-1)."""
    inner, outer = _neighbour(pieces, place, inward), _neighbour(pieces, place, -inward)
    if not _can_stand_between(inner, outer):
        return False
    # GitHub looks past tildes for a star's neighbours.
    return (
        pieces[place] == "~~"
        or "~" not in (inner, outer)
        or _can_stand_between(_neighbour(pieces, place, inward, "~"), _neighbour(pieces, place, -inward, "~"))
    )


def _neighbour(pieces: list[str], place: int, step: int, skipped: str = "") -> str:
    """The character beside the run of delimiters that the piece is part of."""
    mark, in_run = pieces[place][0], True
    while 0 <= (place := place + step) < len(pieces):
        piece = pieces[place]
        if piece and not (in_run and place % 2 and piece[0] == mark):
            in_run = False
            if piece := piece.strip(skipped):
                return piece[0 if step > 0 else -1]
    return " "


def _can_stand_between(inner: str, outer: str) -> bool:
    """Viewers disagree on whether symbols are punctuation, so a symbol counts as whichever is worse."""
    if inner.isspace():
        return False
    if inner.isalnum() or outer in " \n" or outer in string.punctuation:
        return True
    category = unicodedata.category(outer)
    return category[0] == "P" or category == "Zs" or unicodedata.category(inner)[0] not in "PS"
