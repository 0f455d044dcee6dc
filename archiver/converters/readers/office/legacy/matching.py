"""Correcting anydoc's paragraphs by the same paragraphs as they stand in the file.

anydoc knows styles, lists and tables. But it shows hidden and deleted text, turns 10⁶ into 106, and
drops some links, so each of its characters takes those facts from the stored paragraph.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import groupby

from archiver.converters.document import HEADINGS
from archiver.converters.readers.office.flow.model import CONTENTS, Marker, Paragraph, Run, RunStyle
from archiver.converters.readers.office.flow.vocabulary import contents_level, role_of_style

_REACH = 8  # how many characters of one paragraph the other may lack in a row


class ParagraphIndex:
    """Paragraphs by their letters and digits. Each is given out once, and equal ones in order."""

    def __init__(self, paragraphs: Iterable[Paragraph]) -> None:
        self._waiting: dict[str, deque[Paragraph]] = defaultdict(deque)
        for paragraph in paragraphs:
            self._waiting[_key(paragraph)].append(paragraph)

    def take(self, paragraph: Paragraph) -> Paragraph | None:
        key = _key(paragraph)
        waiting = self._waiting.get(key) if key else None
        return waiting.popleft() if waiting else None


def correct(paragraph: Paragraph, stored: Paragraph) -> None:
    """Give a paragraph the scripts, fonts, links, anchors and attachments of the same paragraph as stored."""
    text = stored.text
    stored_runs: list[Run] = []
    extras: dict[int, list[Run]] = defaultdict(list)
    for run in stored.runs:
        if isinstance(run.content, str):
            stored_runs += [run] * len(run.content)
        else:
            extras[len(stored_runs)].append(run)
    runs: list[Run] = []
    place = 0
    for run in paragraph.runs:
        if not isinstance(run.content, str):
            runs.append(run)
            continue
        places = _places(run.content, text, place)
        start = 0
        for match, group in groupby(places, lambda at: stored_runs[at] if stored_runs else Run("")):
            end = start + len(list(group))
            runs += (extra for at in list(extras) if at <= places[start] for extra in extras.pop(at))
            runs.append(Run(run.content[start:end], combined(run.look, match.look), run.href or match.href))
            start = end
        place = places[-1] + 1 if places else place
    paragraph.runs = [*runs, *(extra for waiting in extras.values() for extra in waiting)]
    adopt_style(paragraph, stored)
    paragraph.attached += stored.attached
    stored.attached = []
    drop_hidden(paragraph)


def stored_paragraph(
    style_name: str = "", list_id: int = 0, level: int = 0, indent: float = 0, label: str = ""
) -> Paragraph:
    """An empty paragraph with what its style and list say of it."""
    if depth := contents_level(style_name):
        return Paragraph(marker=Marker(CONTENTS, depth))
    return Paragraph(
        [], role_of_style(style_name), Marker(list_id, level, label) if list_id else None, indent
    )


def adopt_style(paragraph: Paragraph, stored: Paragraph) -> None:
    """anydoc misses titles, tables of contents and lists in cells, and nests lists without their indents."""
    paragraph.role = "title" if stored.role == "title" else paragraph.role or stored.role
    paragraph.indent = stored.indent
    if stored.marker and stored.marker.list_id == CONTENTS:
        paragraph.role, paragraph.marker = "", stored.marker
    elif stored.marker and not paragraph.marker and paragraph.role not in HEADINGS:
        paragraph.marker = stored.marker
    elif stored.marker and paragraph.marker:
        paragraph.marker = paragraph.marker._replace(list_id=stored.marker.list_id, level=stored.marker.level)


def drop_hidden(paragraph: Paragraph) -> None:
    paragraph.runs = [run for run in paragraph.runs if not run.look.hidden]


def _key(paragraph: Paragraph) -> str:
    return "".join(filter(str.isalnum, paragraph.text))


def _places(characters: str, text: str, start: int) -> list[int]:
    """Where in the text each character stands. One that the text lacks shares the place before it."""
    if text.startswith(characters, start):
        return list(range(start, start + len(characters)))
    places = []
    for character in characters:
        found = text.find(character, start, None if character.isalnum() else start + _REACH)
        if found >= 0 and not any(map(str.isalnum, text[start:found])):
            start = found + 1
        places.append(max(0, start - 1))
    return places


def combined(parsed: RunStyle, stored: RunStyle) -> RunStyle:
    return stored._replace(bold=parsed.bold, italic=parsed.italic, strike=parsed.strike, code=parsed.code)
