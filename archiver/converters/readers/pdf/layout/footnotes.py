"""Footnotes: small text at the foot of a column, whose mark also stands in the text."""

import re
from dataclasses import dataclass, field, replace

from archiver.converters.readers.pdf.content.text import BASELINE, MONO, NOTE, Line, TextSpan
from archiver.converters.readers.pdf.geometry import BBox

_OPENING = re.compile(r"\[?(\d{1,3}|[*∗†‡§¶]{1,3})[.)\]]?\s*")
_SUPERIOR_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_MOST_NOTES = 60  # more numbered lines than this are a table or a list


@dataclass
class PageFootnotes:
    cited: dict[str, list[Line]] = field(default_factory=dict)  # by key
    loose: list[list[Line]] = field(default_factory=list)  # begun or cited on another page

    @property
    def lines(self) -> set[Line]:
        return {line for note in (*self.cited.values(), *self.loose) for line in note}


def find_footnotes(
    lines: list[Line], in_cells: list[Line], rules: list[BBox], body_size: float, page: int
) -> PageFootnotes:
    """The page's footnotes. Spans that refer to one get the NOTE style and its key."""
    found = PageFootnotes()
    small = [line for line in lines if line.size < 0.97 * body_size and line.upright and not _is_code(line)]
    openings = {line: mark[1] for line in small if (mark := opening_mark(line)) and _is_at_foot(line, lines)}
    if not 0 < len(openings) < _MOST_NOTES:
        return found
    keys: dict[Line, str] = {}
    for line, label in openings.items():
        key = f"{page}-{len(keys) + 1}"
        if _cite(label, key, [other for other in lines + in_cells if other is not line]):
            keys[line] = key
    for zone in _zones(list(keys), lines, rules):
        note: list[Line] = []
        for line in zone:
            if line in keys:
                note = found.cited[keys[line]] = []
            elif not note or (line in openings and _is_raised(line.spans[0], line)):
                found.loose.append(note := [])
            note.append(line)
    return found


def opening_mark(line: Line) -> re.Match[str] | None:
    first = line.spans[0]
    text = first.text if first.size < 0.9 * line.size else line.text
    return _OPENING.match(_plain(text[:6])) if len(line.text) > 3 else None


def _plain(text: str) -> str:
    return text if text.isascii() else text.translate(_SUPERIOR_DIGITS)


def _is_code(line: Line) -> bool:
    return bool(line.spans[0].style & MONO)


def _is_raised(span: TextSpan, line: Line) -> bool:
    if span.text[0] != _plain(span.text[0]):
        return True
    return span.size < 0.9 * line.size and span.baseline < line.baseline - 0.15 * line.size


def _cite(mark: str, key: str, lines: list[Line]) -> bool:
    """Turn the best occurrence of a mark into a reference, and tell whether there is one."""
    lines = [line for line in lines if mark in _plain(line.text)]
    alone = [
        (span, line) for line in lines for span in line.spans[1:] if _plain(span.text).strip(" []") == mark
    ]
    spans = [span for span, line in alone if _is_raised(span, line)]
    spans += [span for span, _ in alone if span.target.startswith("#")]
    if span := next((span for span in spans if not span.style & NOTE), None):
        span.style, span.target = NOTE, key
        return True
    return mark.isdecimal() and _cite_attached(mark, key, lines)


def _cite_attached(mark: str, key: str, lines: list[Line]) -> bool:
    """A font's own superior figures have the size and baseline of the text."""
    attached = re.compile(rf"(?:[^\W\d]{{2}}[.,;:]|[”’)])[”’]?({mark})(?: |$)")
    for line in lines:
        for index, span in enumerate(line.spans):
            if not span.style & (MONO | NOTE) and (match := attached.search(_plain(span.text))):
                before, after = span.text[: match.start(1)], span.text[match.end(1) :]
                parts = replace(span, text=before), replace(span, text=mark, style=NOTE, target=key)
                line.spans[index : index + 1] = [*parts, *[replace(span, text=after)] * bool(after)]
                return True
    return False


def _is_at_foot(line: Line, lines: list[Line]) -> bool:
    """Whether nothing larger stands under it, except perhaps a footer."""
    below = [other for other in lines if other.y0 > line.y and other.shares_x(line)]
    last = max((other.y0 for other in below), default=0)
    return all(other.size < 1.08 * line.size or other.y0 > last - 1 for other in below)


def _zones(starts: list[Line], lines: list[Line], rules: list[BBox]) -> list[list[Line]]:
    """The lines at the foot of each column that has a cited note."""
    zones: list[list[Line]] = []
    ordered = sorted(lines, key=BASELINE)
    for first in sorted(starts, key=BASELINE):
        taken = {line for zone in zones for line in zone}
        if first in taken:
            continue
        column = [line for line in ordered if line.shares_x(first, first.size) and line not in taken]
        at = column.index(first)
        above = _alike(first, column[at::-1], 1.5)[::-1]
        is_ruled_off = any(0 < above[0].y0 + 2 - rule.y0 < 2 * first.size for rule in rules)
        zones.append((above[:-1] if is_ruled_off else []) + _alike(first, column[at:], 2.3))
    return zones


def _alike(first: Line, lines: list[Line], widest_step: float) -> list[Line]:
    """The first of the lines, for as long as they follow closely in the same size."""
    for index, line in enumerate(lines[1:], 1):
        step = abs(line.baseline - lines[index - 1].baseline)
        if step > widest_step * first.size or abs(line.size - first.size) > 0.15 * first.size:
            return lines[:index]
    return lines
