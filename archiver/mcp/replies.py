"""Text within a size budget. What does not fit is in the next part."""

from collections.abc import Iterable, Iterator
from itertools import islice

from archiver.model.errors import UsageError, one_line

RESERVED = 1000  # characters of the budget, for a reply's heading and its note on the next part
_LONGEST_HEADING = 750


def paged(heading: str, pieces: Iterable[str], part: int, budget: int, hint: str = "") -> str:
    """One part of a reply, counted from 1. A piece is cut only if it is too long for a part of its own."""
    parts = _parts(pieces, budget - RESERVED)
    count = sum(1 for _ in islice(parts, part - 1))
    shown = list(islice(parts, 2))
    if part > 1 and not shown:
        raise UsageError(f"there is no part {part}: this has {max(count, 1)}")
    text = f"{shortened(heading, _LONGEST_HEADING)}\n\n{''.join(shown[:1]).strip(chr(10))}".strip("\n")
    if shown[1:]:
        return f"{text}\n\n[Part {part}. For more, repeat this call with part={part + 1}.{hint}]"
    return f"{text}\n\n[Part {part}, the last.]" if part > 1 else text


def _parts(pieces: Iterable[str], room: int) -> Iterator[str]:
    part = ""
    for piece in pieces:
        if part and len(part) + len(piece.rstrip("\n")) > room and len(piece) <= room:
            yield part
            part = ""
        part += piece
        start = 0
        while len(part) - start > room and part[start + room :][:room].strip("\n"):
            end = part.rfind("\n", start + room // 2, start + room) + 1 or start + room
            yield part[start:end]
            start = end
        part = part[start:]
    if part.strip("\n"):
        yield part


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def label(text: str) -> str:
    """A title or a heading from a site, on one line of a bounded length."""
    return shortened(one_line(text), 200)
