"""Blocks as the elements of a Document, with lists nested by their indentation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from lxml.etree import SubElement

from archiver.converters.document import Element, append, element, xml_safe
from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.blocks import LINE_BREAK, LayoutBlock, RenderedImage, Run, TableData
from archiver.converters.readers.pdf.content.text import NOTE, STYLE_TAGS
from archiver.converters.readers.pdf.levels import HeadingLevels


@dataclass
class _OpenList:
    element: Element
    indent: float  # of its markers


class ElementBuilder:
    def __init__(self, add_picture: Callable[[RenderedImage], str]) -> None:
        self._add_picture = add_picture
        self._levels = HeadingLevels()

    def elements(self, blocks: Iterable[LayoutBlock]) -> Iterator[Element]:
        alerts = 0

        def alert_of(block: LayoutBlock) -> tuple[str, int]:
            nonlocal alerts
            alerts += block.opens_alert
            return block.alert, alerts

        for (alert, _), group in groupby(blocks, alert_of):
            if alert:
                yield element("blockquote", *self._nested(group), data_alert=alert)
            else:
                yield from self._nested(group)

    def _nested(self, blocks: Iterable[LayoutBlock]) -> Iterator[Element]:
        lists: list[_OpenList] = []
        for block in blocks:
            is_item = block.kind == "paragraph" and bool(block.marker)
            while lists and not _belongs(block, is_item, lists[-1]):
                closed = lists.pop()
                if not lists:
                    yield closed.element
            if is_item:
                _add_item(block, lists)
            elif lists:
                lists[-1].element[-1].append(self._element(block))
            else:
                yield self._element(block)
        if lists:
            yield lists[0].element

    def _element(self, block: LayoutBlock) -> Element:
        if block.table:
            made = _table(block.table)
        elif block.picture:
            made = _figure(block, self._add_picture(block.picture))
        elif block.kind == "code":
            made = element("pre", block.text)
        elif block.kind == "note":
            made = element("aside", _filled(element("p"), block.runs), data_note=block.marker)
        else:
            tag = f"h{self._levels.of(block)}" if block.kind == "heading" else "p"
            made = _filled(element(tag), block.runs)
        return _with_ids(made, block.ids)


def _belongs(block: LayoutBlock, is_item: bool, open_list: _OpenList) -> bool:
    shift = block.indent - open_list.indent
    slack = 0.6 * (block.size or 10)
    if is_item:
        outdent = slack if block.marker in patterns.BULLETS else 1.5 * slack  # "10." starts left of "9."
        return shift > slack or (shift > -outdent and open_list.element.tag == _list_tag(block.marker))
    return block.kind in ("paragraph", "code") and slack < shift < 12 * slack


def _list_tag(marker: str) -> str:
    return "ol" if marker[:-1].isdecimal() else "ul"


def _add_item(block: LayoutBlock, lists: list[_OpenList]) -> None:
    tag = _list_tag(block.marker)
    if not lists or block.indent - lists[-1].indent > 0.6 * block.size:
        made = element("ol", start=str(int(block.marker[:-1]))) if tag == "ol" else element("ul")
        if lists:
            lists[-1].element[-1].append(made)
        lists.append(_OpenList(made, block.indent))
    item = SubElement(lists[-1].element, "li")
    if tag == "ol":
        item.set("value", str(int(block.marker[:-1])))
    elif block.marker not in patterns.BULLETS + patterns.DASHES:
        append(item, block.marker + " ")  # Markdown has no lettered lists, and the text may cite the letter
    _with_ids(_filled(item, block.runs), block.ids)


def _with_ids(made: Element, ids: list[str]) -> Element:
    if not ids:
        return made
    made.set("id", ids[0])
    anchors = [element("span", id=name) for name in ids[1:]]
    if anchors and made.tag in ("pre", "table", "figure"):
        return element("div", *anchors, made)
    if anchors:
        anchors[-1].tail, made.text = made.text, None
        made[:0] = anchors
    return made


def _table(table: TableData) -> Element:
    made = element("table")
    for index, row in enumerate(table.rows):
        line = SubElement(made, "tr")
        for runs, columns, rows in row:
            cell = _filled(SubElement(line, "th" if index < table.header_rows else "td"), runs)
            if columns > 1:
                cell.set("colspan", str(columns))
            if rows > 1:
                cell.set("rowspan", str(rows))
    return made


def _figure(block: LayoutBlock, src: str) -> Element:
    made = element("figure", element("img", src=src, alt=""))
    if block.runs:
        made.append(_filled(element("p"), block.runs))
    if any(text for text, _, _ in block.caption):
        made.append(_filled(element("figcaption"), block.caption))
    return made


def _filled(parent: Element, runs: list[Run]) -> Element:
    holder, href = parent, ""
    for run in runs:
        text, style, target = run
        if style & NOTE:
            SubElement(parent, "sup", {"data-note": target}).tail = " " * text.endswith(" ")
            holder, href = parent, ""
            continue
        if target != href:
            holder, href = SubElement(parent, "a", href=xml_safe(target)) if target else parent, target
        if run == LINE_BREAK:
            SubElement(holder, "br")
        elif style and not text.isspace():
            _styled(holder, style).text = xml_safe(text)
        else:
            append(holder, text)
    return parent


def _styled(parent: Element, style: int) -> Element:
    for bit, tag in STYLE_TAGS.items():
        if style & bit:
            parent = SubElement(parent, tag)
    return parent
