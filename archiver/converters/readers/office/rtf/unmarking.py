"""anydoc's reading of a marked file, with what each mark stands for put back."""

import re
from collections import defaultdict
from itertools import groupby
from operator import itemgetter

from archiver.converters.grid import Cell
from archiver.converters.readers.office.flow.builder import DocumentBuilder, comment
from archiver.converters.readers.office.flow.model import (
    Group,
    Item,
    Paragraph,
    Run,
    Table,
    paragraphs,
    text_of,
)
from archiver.converters.readers.office.legacy.matching import adopt_style, combined, stored_paragraph
from archiver.converters.readers.office.legacy.parsed import Translation
from archiver.converters.readers.office.rtf.marking import MARK, Mark, MarkedFile, ParagraphStyle, mark_number
from archiver.converters.readers.office.rtf.words import STYLES

_NUMBER = re.compile(r".*\d.*|\(?[A-Za-z]+[.)]")  # a bullet may be a lone letter of a symbol font


class RestoredFile:
    def __init__(self, marking: MarkedFile, translation: Translation, builder: DocumentBuilder) -> None:
        self._marking = marking
        self._builder = builder
        self._unreferred: set[int] = set()
        stories = self._divided(translation.body)
        self.body = stories[None]
        self.asides = [stories[number] for number in range(len(marking.asides))]
        # An aside is finished before what refers to it, which starts earlier; so none can hold itself.
        for number in reversed(range(len(self.asides))):
            self._finish(self.asides[number])
            self._unreferred.add(number)
        for story in [*translation.notes, self.body]:
            self._finish(story)
        boxes = (number for number in sorted(self._unreferred) if marking.asides[number].kind == "box")
        self.body += [Group(self.asides[number]) for number in boxes]

    def _finish(self, story: list[Item]) -> None:
        story[:] = self._with_nested_tables(story, 1)
        for paragraph in list(paragraphs(story)):
            self._unmark(paragraph)

    def _divided(self, items: list[Item]) -> dict[int | None, list[Item]]:
        """The items of each aside by its number, and under None those of the body."""
        numbered, number = [], 0
        for item in items:
            marks = (MARK.search(paragraph.text) for paragraph in paragraphs([item]))
            number = next((mark_number(mark[1]) for mark in marks if mark), number)
            numbered.append((number, item))
        stories: dict[int | None, list[Item]] = defaultdict(list)
        story = None
        # anydoc puts a list ahead of the quotation or code before it.
        for opened, part in groupby(numbered, lambda pair: self._marking.marks[pair[0]].opens):
            if opened is None:
                stories[story] += [item for _, item in sorted(part, key=itemgetter(0))]
            else:
                story = opened
                stories[story] += [item for _, item in part]
        return stories

    def _with_nested_tables(self, items: list[Item], depth: int) -> list[Item]:
        """Make tables of the paragraphs that lie deeper in tables than `depth`."""
        gathered: list[Item] = []
        for is_deeper, group in groupby(items, lambda item: self._last_setting(item).depth > depth):
            part = list(group)
            gathered += [self._nested_table(part, depth + 1)] if is_deeper else part
        for item in items:
            for cell in (cell for row in item.rows for cell in row) if isinstance(item, Table) else ():
                cell.value[:] = self._with_nested_tables(cell.value, depth)
        return gathered

    def _nested_table(self, items: list[Item], depth: int) -> Table:
        rows: list[list[Cell[list[Item]]]] = [[]]
        content: list[Item] = []
        for item in items:
            content.append(item)
            mark = self._last_mark(item)
            if mark.ends and self._last_setting(item).depth == depth:
                if mark.ends == "row":
                    rows.append([])
                else:
                    rows[-1].append(Cell(self._with_nested_tables(content, depth)))
                    content = []
        if MARK.sub("", text_of(content)).strip():
            rows[-1].append(Cell(content))
        return Table([row for row in rows if row])

    def _last_mark(self, item: Item) -> Mark:
        found = MARK.findall(item.text) if isinstance(item, Paragraph) else []
        return self._marking.marks[mark_number(found[-1])] if found else Mark()

    def _last_setting(self, item: Item) -> ParagraphStyle:
        return self._last_mark(item).setting or ParagraphStyle()

    def _unmark(self, paragraph: Paragraph) -> None:
        runs, paragraph.runs, mark, last = paragraph.runs, [], Mark(), Mark()
        for run in runs:
            if not isinstance(run.content, str):
                paragraph.runs.append(run)
                continue
            for index, piece in enumerate(MARK.split(run.content)):
                if index % 2:
                    mark = self._marking.marks[mark_number(piece)]
                    last = mark if mark.setting else last
                    if mark.refers_to in self._unreferred:
                        self._refer(mark.refers_to, paragraph)
                elif piece and not mark.look.hidden:
                    paragraph.runs.append(Run(piece, combined(run.look, mark.look), run.href))
        setting = last.setting or ParagraphStyle()
        style = self._marking.name(STYLES, setting.style)
        label = last.label if _NUMBER.fullmatch(last.label) else ""
        adopt_style(
            paragraph, stored_paragraph(style, setting.list_id, setting.level, setting.indent / 20, label)
        )

    def _refer(self, number: int, paragraph: Paragraph) -> None:
        self._unreferred.remove(number)
        asides, items = self._marking.asides, self.asides[number]
        if asides[number].kind == "box":
            paragraph.attached.append(Group(items))
        else:
            author = text_of(self.asides[number - 1]) if asides[number - 1].kind == "commenter" else ""
            paragraph.runs.append(self._builder.note(comment(author, items)))
