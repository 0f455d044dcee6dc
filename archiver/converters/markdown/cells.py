"""The content of a pipe table's cell, which is a single line of Markdown."""

from collections.abc import Iterable, Iterator
from itertools import count

from archiver.converters.document import HEADINGS
from archiver.converters.markdown import escaping, flow
from archiver.converters.markdown.flow import PLAIN, TEXT, Content, StyledBlock, TextLine
from archiver.converters.markdown.written import integer

_STRUCTURE = frozenset({*HEADINGS, "ul", "ol", "li"})
_DEEPEST = 16
_INDENT = "\xa0\xa0"


def plain_cell(text: str) -> str:
    """The Markdown for a cell of plain text, with its line breaks."""
    lines = (line.strip() for line in escaping.without_controls(text).splitlines())
    escaped = escaping.escape_inline("\n".join(filter(None, lines)))
    return escaped.replace("\n", "<br>").replace("|", "\\|")


def cell_content(block: StyledBlock, depth: int = 0) -> Iterable[Content]:
    return flow.inside(block, _STRUCTURE if depth < _DEEPEST else frozenset())


def cell_lines(
    parts: Iterable[Content], depth: int = 0, numbers: Iterator[int] | None = None
) -> list[TextLine]:
    """A line for each paragraph and list item."""
    lines: list[TextLine] = []
    for part in parts:
        if not isinstance(part, StyledBlock):
            lines += part
        elif (tag := part.element.tag) in HEADINGS:
            lines += cell_lines(
                cell_content(StyledBlock(part.element, part.styles | {flow.STRONG}), depth), depth + 1
            )
        elif tag != "li":
            counter = count(integer(part.element.get("start"), 1)) if tag == "ol" else None
            lines += cell_lines(cell_content(part, depth), depth + 1, counter)
        else:
            marker = "•"
            if numbers:
                number = integer(part.element.get("value"), next(numbers))
                marker, numbers = f"{number}.", count(number + 1)
            lines += _marked(
                cell_lines(cell_content(part, depth), depth + 1), f"{_INDENT * (depth // 2)}{marker} "
            )
    return lines


def _marked(lines: list[TextLine], marker: str) -> list[TextLine]:
    for runs, ids in lines:
        if any(value.strip() for _, value, _ in runs):
            runs.insert(0, (TEXT, marker, PLAIN))
            ids[:] = [(place + 1, name) for place, name in ids]
            break
    return lines
