"""From flat paragraphs to a Document's blocks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from archiver.converters.document import HEADINGS, Element, element
from archiver.converters.readers.office.flow import inference, inline, lists, tables
from archiver.converters.readers.office.flow.model import (
    CONTENTS,
    Group,
    Item,
    Paragraph,
    Run,
    Table,
    paragraphs,
)

_LONGEST_HEADING = 400  # characters
_PAGE_NUMBER = re.compile(r"\s*(\d+|[ivxlc]+)\s*")


def lay_out(items: Sequence[Item]) -> list[Element]:
    return _BlockWriter(monospace_is_code=not inference.is_typewritten(items)).blocks(items)


class _BlockWriter:
    def __init__(self, monospace_is_code: bool) -> None:
        self._monospace_is_code = monospace_is_code

    def blocks(self, items: Iterable[Item]) -> list[Element]:
        blocks = []
        for is_quote, group in groupby(self._joined(items), _is_quote):
            nesting = lists.Nesting()
            for item in group:
                self._place(item, nesting)
            blocks += [element("blockquote", *nesting.blocks)] if is_quote else nesting.blocks
        return blocks

    def _joined(self, items: Iterable[Item]) -> list[Item]:
        """The items less blank paragraphs, with each stretch of code, or of a title, as one paragraph."""
        joined: list[Item] = []
        for item, gap in _without_blanks(items):
            if isinstance(item, Paragraph):
                item.role = self._true_role(item)
                before = joined[-1] if joined else None
                if (
                    item.role in ("code", "title")
                    and isinstance(before, Paragraph)
                    and before.role == item.role
                ):
                    before.runs += [Run("\n" * (gap + 1) if item.role == "code" else " "), *item.runs]
                    before.attached += item.attached
                    continue
            joined.append(item)
        return joined

    def _true_role(self, paragraph: Paragraph) -> str:
        if self._is_code(paragraph):
            return "code"
        # Contracts give whole clauses a heading's style, for its numbering.
        is_clause = paragraph.role in HEADINGS and len(paragraph.text) > _LONGEST_HEADING
        return "" if is_clause or paragraph.role == "code" else paragraph.role

    def _is_code(self, paragraph: Paragraph) -> bool:
        """Whether it is a line of code, with nothing in it that a code block would lose."""
        if paragraph.role not in ("", "code") or paragraph.attached or paragraph.is_blank:
            return False
        if paragraph.marker and not paragraph.marker.continues:
            return False
        for content, look, href in paragraph.runs:
            if not isinstance(content, str):
                if content.tag != "span":
                    return False
            elif (
                look.script
                or look.strike
                or (href and href != content.strip())
                or not (
                    paragraph.role or inline.is_code(look, self._monospace_is_code) or not content.strip()
                )
            ):
                return False
        return True

    def _place(self, item: Item, nesting: lists.Nesting) -> None:
        if isinstance(item, Paragraph):
            self._place_paragraph(item, nesting)
        elif isinstance(item, Table):
            for block in self._table(item):
                nesting.add(block)
        elif isinstance(item, Group):
            item.container.extend(self.blocks(item.items))
            nesting.add(item.container)
        else:
            nesting.add(item)

    def _place_paragraph(self, paragraph: Paragraph, nesting: lists.Nesting) -> None:
        if paragraph.role == "code":
            nesting.add(_code_block(paragraph), paragraph.marker, paragraph.indent)
        elif paragraph.is_blank:
            nesting.add(element("div", *(run.content for run in _anchors(paragraph))), None, paragraph.indent)
        elif paragraph.role in HEADINGS or paragraph.role == "title":
            nesting.add(self._heading(paragraph))
        else:
            if not paragraph.marker:
                inference.mark_typed_bullet(paragraph)
            marker, runs = paragraph.marker, paragraph.runs
            if marker and marker.list_id == CONTENTS:
                runs = _with_leader(runs)
            elif marker and marker.label and lists.number_of(marker) is None:
                runs = [Run(f"{marker.label} "), *runs]
            nesting.add(inline.fill(element("p"), runs, self._monospace_is_code), marker, paragraph.indent)
        for block in self.blocks(paragraph.attached) if paragraph.attached else ():
            nesting.add_here(block)

    def _heading(self, paragraph: Paragraph) -> Element:
        _drop_throughout(paragraph, "bold")
        _drop_throughout(paragraph, "italic")
        label = [Run(f"{paragraph.marker.label} ")] if paragraph.marker and paragraph.marker.label else []
        tag = "h1" if paragraph.role == "title" else paragraph.role if paragraph.text.strip() else "p"
        monospace_is_code = self._monospace_is_code and not all(
            inline.is_code(look, True) for look in paragraph.looks()
        )
        return inline.fill(element(tag), label + paragraph.runs, monospace_is_code)

    def _table(self, table: Table) -> list[Element]:
        cells = [cell for row in table.rows for cell in row]
        if len(cells) <= 1:  # a frame around text, not a table
            return [block for cell in cells for block in self.blocks(cell.value)]
        if tables.has_title_row(table):
            rest = Table(table.rows[1:], max(0, table.header_rows - 1))
            return self.blocks(cells[0].value) + self._table(rest)
        header_height = tables.header_height(table)
        made = element("table")
        for index, row in enumerate(table.rows):
            made.append(line := element("tr"))
            for items, colspan, rowspan in row:
                line.append(cell := self._cell("th" if index < header_height else "td", items))
                if colspan > 1:
                    cell.set("colspan", str(colspan))
                if rowspan > 1:
                    cell.set("rowspan", str(rowspan))
        return [made]

    def _cell(self, tag: str, items: list[Item]) -> Element:
        for paragraph in paragraphs(items):
            if paragraph.role in HEADINGS and (tag == "th" or len(items) == 1):
                paragraph.role = ""
            if tag == "th":
                _drop_throughout(paragraph, "bold")
        only = items[0] if len(items) == 1 else None
        if isinstance(only, Paragraph) and not (only.marker or only.attached or "\n" in only.text):
            return inline.fill(element(tag), only.runs, self._monospace_is_code)
        return element(tag, *self.blocks(items))


def _without_blanks(items: Iterable[Item]) -> Iterator[tuple[Item, int]]:
    """Each item that shows something, after how many blank lines. Their anchors pass on to it."""
    anchors: list[Run] = []
    gap = 0
    for item in items:
        if isinstance(item, Paragraph) and not item.attached and item.is_blank:
            anchors += _anchors(item)
            gap += 1
            continue
        if isinstance(item, Paragraph):
            item.runs[:0] = anchors
        elif anchors:
            yield Paragraph(anchors), 0
        yield item, gap
        anchors, gap = [], 0
    if anchors:
        yield Paragraph(anchors), 0


def _with_leader(runs: list[Run]) -> list[Run]:
    """An entry of a table of contents, with its page number set apart from its title."""
    for index in reversed(range(len(runs))):
        content = runs[index].content
        if isinstance(content, str) and "\t" in content:
            title, _, page = content.rpartition("\t")
            if _PAGE_NUMBER.fullmatch(page + Paragraph(runs[index + 1 :]).text):
                runs[index] = Run(f"{title} … {page}", runs[index].look, runs[-1].href)
            break
    return runs


def _is_quote(item: Item) -> bool:
    return isinstance(item, Paragraph) and item.role == "quote"


def _anchors(paragraph: Paragraph) -> list[Run]:
    return [run for run in paragraph.runs if not isinstance(run.content, str)]


def _code_block(paragraph: Paragraph) -> Element:
    block = element("pre", paragraph.text.replace("\N{NO-BREAK SPACE}", " ").strip("\n"))
    anchors = [run.content for run in _anchors(paragraph)]
    return element("div", *anchors, block) if anchors else block


def _drop_throughout(paragraph: Paragraph, emphasis: str) -> None:
    """Remove an emphasis that all of a heading has: there it only says "heading" once more."""
    looks = paragraph.looks()
    if looks and all(getattr(look, emphasis) for look in looks):
        change: dict[str, Any] = {emphasis: False}
        paragraph.runs = [
            Run(content, look._replace(**change), href) for content, look, href in paragraph.runs
        ]
