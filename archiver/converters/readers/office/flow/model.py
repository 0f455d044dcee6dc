"""Paragraphs, runs and tables, as office files store them."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from archiver.converters.document import HEADINGS, Element, element
from archiver.converters.grid import Cell

CONTENTS = "contents"  # the list that a table of contents makes


class RunStyle(NamedTuple):
    """How a run of text is formatted."""

    bold: bool = False
    italic: bool = False
    strike: bool = False
    script: str = ""  # "sup" or "sub"
    code: bool = False  # its style is meant for code, whatever the font
    font: str = ""
    size: float = 0  # in points; 0 if unknown
    hidden: bool = False
    symbol: str = ""  # the character that is shown in place of each of its own


PLAIN = RunStyle()


class Run(NamedTuple):
    content: str | Element  # in text, "\n" is a line break
    look: RunStyle = PLAIN
    href: str = ""


class Marker(NamedTuple):
    """A paragraph's place in a list."""

    list_id: Hashable
    level: int
    label: str = ""  # as it is shown, such as "3." or "b)"; empty for a bullet
    continues: bool = False  # a further paragraph of the item before


@dataclass(slots=True)
class Paragraph:
    runs: list[Run] = field(default_factory=list)
    role: str = ""  # one of HEADINGS, "title", "quote" or "code"
    marker: Marker | None = None
    indent: float = 0  # from the left, in points
    attached: "list[Item]" = field(default_factory=list)  # text boxes and charts that are anchored here

    @property
    def text(self) -> str:
        return "".join([run.content for run in self.runs if isinstance(run.content, str)])

    @property
    def is_blank(self) -> bool:
        """Whether its runs show nothing: they are white space and anchors."""
        for content, _, _ in self.runs:
            if content.strip() if isinstance(content, str) else content.tag != "span":
                return False
        return True

    def looks(self) -> list[RunStyle]:
        """The look of each run that has visible text."""
        return [look for content, look, _ in self.runs if isinstance(content, str) and content.strip()]


@dataclass(slots=True)
class Table:
    rows: "list[list[Cell[list[Item]]]]"
    header_rows: int = 0  # those that the file declares


@dataclass(slots=True)
class Group:
    """Items that are laid out apart from those around them, inside `container`."""

    items: "list[Item]"
    container: Element = field(default_factory=lambda: element("div"))


Item: TypeAlias = Paragraph | Table | Group | Element


def plain(text: str, role: str = "", look: RunStyle = PLAIN) -> Paragraph:
    return Paragraph([Run(text, look)], role)


def anchor(name: str) -> Run:
    return Run(element("span", id=name))


def heading(level: int) -> str:
    """The role of a heading at an outline level, counted from 1."""
    return HEADINGS[max(1, min(level, len(HEADINGS))) - 1]


def paragraphs(items: Iterable[Item]) -> Iterator[Paragraph]:
    """Every paragraph, at any depth."""
    for item in items:
        if isinstance(item, Paragraph):
            yield item
            if item.attached:
                yield from paragraphs(item.attached)
        elif isinstance(item, Group):
            yield from paragraphs(item.items)
        elif isinstance(item, Table):
            for row in item.rows:
                for cell in row:
                    yield from paragraphs(cell.value)


def described(description: str, content: list[Item]) -> list[Item]:
    """A drawn shape: its alternative text, which alone can stand for its form, and then its own text."""
    text = text_of(content)
    repeats = text and (text in description or description in text)
    return [plain(description), *content] if description and not repeats else content


def as_link(href: str, items: list[Item]) -> list[Item]:
    """The content of a shape that is a link. The links within it keep their own targets."""
    for paragraph in paragraphs(items) if href else ():
        paragraph.runs = [run._replace(href=run.href or href) for run in paragraph.runs]
    return items


def ungrouped(items: Iterable[Item]) -> list[Item]:
    return [
        inner for item in items for inner in (ungrouped(item.items) if isinstance(item, Group) else [item])
    ]


def text_of(items: Iterable[Item]) -> str:
    """All the words, on one line."""
    return " ".join(" ".join(paragraph.text for paragraph in paragraphs(items)).split())


def shows_something(items: Iterable[Item]) -> bool:
    return any(not paragraph.is_blank for paragraph in paragraphs(items))
