"""A page that is too large for a browser, cut into parts that are each Markdown by themselves."""

import re
from collections.abc import Iterable
from pathlib import Path

from archiver.api.reading import Block, Headings, ListedPage
from archiver.web.rendering import Heading

SHEET_TYPES = ("csv", "ods", "xls", "xlsx")
_LARGEST_WHOLE_BYTES = 2_000_000
_LARGEST_WHOLE_SHEET_BYTES = 200_000  # a browser takes far longer over cells than over prose
_PART_CHARACTERS = 150_000
_ANCHOR = re.compile(r'<a id="([^"]*)"')
_NOTE = re.compile(r"\[\^([^\]\s]+)\]")
_NOTE_START = re.compile(rf"{_NOTE.pattern}:").match
_FENCE = re.compile(r"(?:`{3,}|~{3,}).*\n").match
_TABLE_TAG = re.compile(r"<(/?)table[\s>]", re.IGNORECASE)


def is_in_parts(page: ListedPage, file: Path) -> bool:
    largest = _LARGEST_WHOLE_SHEET_BYTES if page.type in SHEET_TYPES else _LARGEST_WHOLE_BYTES
    return page.is_markdown and file.stat().st_size > largest


class Parts:
    """Parts are numbered from 1. A table's header and a code block's fence are repeated in each."""

    def __init__(self, blocks: Iterable[Block], size: int = _PART_CHARACTERS) -> None:
        self.headings: list[Heading] = []
        self._size = size
        self._texts: list[str] = []
        self._notes: dict[str, str] = {}
        self._number_by_anchor: dict[str, int] = {}
        self._sources: list[str] = []
        self._length = 0
        self._read(blocks)

    def __len__(self) -> int:
        return len(self._texts)

    def number_of(self, anchor: str) -> int | None:
        return self._number_by_anchor.get(anchor)

    def number_with(self, words: list[str], first: int) -> int:
        """The first part, from `first` on, that has all the words; failing that, `first`."""
        parts = enumerate(self._texts[first - 1 :], first)
        return next((number for number, text in parts if all(word in text for word in words)), first)

    def slugs_before(self, number: int) -> list[str]:
        return [heading.slug for heading in self.headings if self._number_by_anchor[heading.slug] < number]

    def markdown(self, number: int) -> str:
        """The part, after the footnotes that it refers to."""
        text = self._texts[number - 1]
        labels = list(dict.fromkeys(_NOTE.findall(text)))
        for label in labels:  # grows, where a note refers to another
            labels += (other for other in _NOTE.findall(self._notes.get(label, "")) if other not in labels)
        notes = "".join(f"{self._notes[label]}\n" for label in labels if label in self._notes)
        return f"{notes}<!-- -->\n\n{text}" if notes else text

    def _read(self, blocks: Iterable[Block]) -> None:
        headings, header, note, html_tables = Headings(), "", "", 0
        for block in blocks:
            kind, source = block.kind, block.source
            if not (note and (block.within or kind == "blank")):
                note = start[1] if (start := _NOTE_START(source)) else ""
            if note:
                self._notes[note] = self._notes.get(note, "") + source
                continue
            if self._length > (self._size / 2 if kind == "heading" else self._size) and kind != "blank":
                if not html_tables:
                    self._cut(header if kind == "row" else _reopened(block))
                elif html_tables == 1 and block.text.startswith("<tr"):
                    self._cut(_reopened(block) + source.replace(block.text, "<table>"))
            if kind == "header":
                header = _reopened(block) + source
            elif kind == "html":
                html_tables += sum(-1 if closing else 1 for closing in _TABLE_TAG.findall(source))
                html_tables = max(0, html_tables)
            elif kind == "heading":
                headings.enter(block)
                self.headings.append(
                    Heading(block.level, "".join(headings.section.headings[-1:]), headings.slug)
                )
                self._number_by_anchor.setdefault(headings.slug, len(self) + 1)
            if len(source) > self._size and kind in ("code", "paragraph"):
                self._add_by_line(block)
            else:
                self._add(source)
        self._cut("")

    def _add_by_line(self, block: Block) -> None:
        fence = _FENCE(block.source)
        *lines, last = re.findall(r".*\n|.+", block.source)
        for line in lines:
            if self._length > self._size:
                self._cut(fence[0] if fence else "")
            self._add(line)
        self._add(last)

    def _add(self, source: str) -> None:
        self._sources.append(source)
        self._length += len(source)
        if "<a id" in source:
            for anchor in _ANCHOR.findall(source):
                self._number_by_anchor.setdefault(anchor, len(self) + 1)

    def _cut(self, opening: str) -> None:
        self._texts.append("".join(self._sources))
        self._sources, self._length = [opening], 0


def _reopened(block: Block) -> str:
    """A line that opens the list items and quotes around a block. Without them, it would read as code."""
    markers = "".join(
        "> " if not width else "- " if width == 2 else "1" * (width - 2) + ". " for width in block.within
    )
    return markers and f"{markers}<!-- -->\n"
