"""A page as search sees it: the text that it shows, in sections, with a line for each block."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from archiver.library.readback import inline
from archiver.library.readback.blocks import Block
from archiver.library.readback.headings import Headings
from archiver.library.search.terms import fold

_PASSAGE_CHARACTERS = 1_000_000


class Section(NamedTuple):
    """A page's first section has no heading, and the title as its first line."""

    heading: str
    anchor: str
    lines: list[str]  # the heading, then each block


class Passage(NamedTuple):
    """The folded text of a page or, to keep memory flat, of a stretch of a very long one."""

    title: str
    headings: str
    names: str  # for each line of the text, its anchors: they mark where a function or setting is defined
    text: str  # includes the title and headings


def read_passages(title: str, blocks: Iterable[Block]) -> Iterator[tuple[Passage, list[Section]]]:
    title = " ".join(title.split())
    headings, size = Headings(), 0
    sections, names = [Section("", "", [title])], [[""]]
    waiting: list[str] = []
    for block in blocks:
        if block.kind == "blank":
            continue
        waiting += inline.anchors(block)
        line = inline.shown(block)
        if size > _PASSAGE_CHARACTERS:
            yield _passage(title, sections, names), sections
            sections, names = [Section("", "", [title]), sections[-1]._replace(lines=[""])], [[""], [""]]
            size = 0
        if block.kind == "heading":
            headings.enter(block)
            sections.append(Section(line, headings.anchor, []))
            names.append([])
        elif not line:
            continue
        sections[-1].lines.append(line)
        names[-1].append(" | ".join(map(as_name, waiting)) if waiting else "")
        size += len(line) + 1
        waiting = []
    yield _passage(title, sections, names), sections


def as_name(text: str) -> str:
    """Sites write `max_age` and "max age" in an id as `max-age`, too."""
    return "-".join(text.split()).replace("_", "-")


def lines_by_section(text: str) -> list[list[str]]:
    """A passage's text or names, in the shape of its sections' lines."""
    return [section.split("\n") for section in text.split("\f")]


def _passage(title: str, sections: list[Section], names: list[list[str]]) -> Passage:
    headings = "\n".join(section.lines[0] for section in sections[1:])
    text = "\f".join("\n".join(section.lines) for section in sections)
    return Passage(*map(fold, (title, headings, "\f".join(map("\n".join, names)), text)))
