"""Whether `*`, `**` and `~~` work where they stand. Where they cannot, HTML tags take their place."""

import string
import unicodedata
from typing import NamedTuple

DELIMITER = {"em": "*", "strong": "**", "del": "~~"}


class Span(NamedTuple):
    """A stretch of emphasis, by the places of its two delimiters among the pieces."""

    start: int
    end: int
    tag: str


def settle(pieces: list[str], spans: list[Span]) -> None:
    """Mend `pieces`, in which text (perhaps empty) and markup alternate."""
    spans = sorted(spans)
    # A tag changes what stands beside the delimiters around it, so those are judged again.
    while len(working := _keep_working(pieces, spans)) < len(spans):
        spans = working


def _keep_working(pieces: list[str], spans: list[Span]) -> list[Span]:
    working: list[Span] = []
    ends: set[int] = set()
    triple_until = 0  # the end of emphasis that opened with three stars
    for span in spans:
        start, end, tag = span
        mark = pieces[start][0]
        before, first = _neighbour(pieces, start, -1, mark), _neighbour(pieces, start, 1, mark)
        last, after = _neighbour(pieces, end, -1, mark), _neighbour(pieces, end, 1, mark)
        touches = start > 1 and not pieces[start - 1] and pieces[start - 2][0] == mark
        # What is left of three stars pairs with any later delimiter that could also close.
        could_close = mark == "*" and start < triple_until and not before.isspace()
        if (
            _flanks(first, before)
            and _flanks(last, after)
            and not (could_close or (touches and start - 2 in ends))
        ):
            if touches:
                triple_until = working[-1].end
            working.append(span)
            ends.add(end)
        else:
            pieces[start], pieces[end] = f"<{tag}>", f"</{tag}>"
    return working


def _neighbour(pieces: list[str], place: int, step: int, mark: str) -> str:
    """The character beside the run of delimiters that the piece is part of."""
    place += step
    while 0 <= place < len(pieces):
        if (piece := pieces[place]) and not (place % 2 and piece[0] == mark):
            return piece[0 if step > 0 else -1]
        place += step
    return " "


def _flanks(inner: str, outer: str) -> bool:
    """Viewers disagree on whether symbols are punctuation, so a symbol counts as whichever is worse."""
    if inner.isalnum() or outer in " \n" or outer in string.punctuation:
        return True
    category = unicodedata.category(outer)
    return category[0] == "P" or category == "Zs" or unicodedata.category(inner)[0] not in "PS"
