"""Footnotes: small text at the foot of a column, whose mark also stands in the text."""

import re
from collections import defaultdict

from archiver.converters.readers.pdf.content.text import NOTE, Line, Span
from archiver.converters.readers.pdf.patterns import NOTE_MARK

_OPENING = re.compile(r"\[?(\d{1,3}|[*∗†‡§¶]{1,3})[.)\]]?\s*")


def take_footnotes(
    lines: list[Line], cited_in: list[Line], body_size: float, page: int
) -> dict[str, list[Line]]:
    """Each note's lines, by its key. The spans that refer to a note are marked as doing so."""
    openings = [
        (line, mark) for line in lines if line.size < 0.97 * body_size and (mark := opening_mark(line))
    ]
    if not openings:
        return {}
    references = _references(cited_in)
    starts: dict[Line, str] = {}
    for line, mark in openings:
        cited = [span for span in references.get(mark[1], ()) if span not in line.spans]
        if cited and _is_at_foot(line, lines):
            starts[line] = key = f"{page}-{len(starts) + 1}"
            span = min(cited, key=lambda span: not span.target)
            span.style, span.target = NOTE, key
            del references[mark[1]]
    stops = {line for line, _ in openings if _hangs_like(line, starts)}
    return {key: _note_lines(line, lines, stops) for line, key in starts.items()}


def opening_mark(line: Line) -> re.Match[str] | None:
    first = line.spans[0]
    text = first.text if first.size < 0.9 * line.size else line.text
    return _OPENING.match(text) if len(line.text) > 4 and line.upright else None


def _references(lines: list[Line]) -> dict[str, list[Span]]:
    found = defaultdict(list)
    for line in lines:
        for span in line.spans[1:]:
            is_raised = span.size < 0.9 * line.size and span.baseline < line.baseline - 0.15 * line.size
            if (is_raised or span.target.startswith("#")) and NOTE_MARK.fullmatch(
                mark := span.text.strip(" []")
            ):
                found[mark].append(span)
    return found


def _is_at_foot(line: Line, lines: list[Line]) -> bool:
    below = [other for other in lines if other.y0 > line.y and other.shares_x(line)]
    larger = [other for other in below if other.size > 1.08 * line.size]
    return len(larger) < 2 and all(other.y0 > max(each.y0 for each in below) - 1 for other in larger)


def _hangs_like(line: Line, starts: dict[Line, str]) -> bool:
    """Whether a line opens a note, cited on this page or not."""
    is_raised = line.spans[0].size < 0.9 * line.size
    return line in starts or is_raised


def _note_lines(first: Line, lines: list[Line], stops: set[Line]) -> list[Line]:
    note = [first]
    for line in sorted((line for line in lines if line.y0 > first.y), key=lambda line: line.baseline):
        if not line.shares_x(first, 2 * first.size):
            continue
        is_apart = line.baseline - note[-1].baseline > 2.1 * first.size
        if line in stops or is_apart or abs(line.size - first.size) > 0.15 * first.size:
            break
        note.append(line)
    return note
