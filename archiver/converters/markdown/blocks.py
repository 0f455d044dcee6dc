"""Writes each kind of block as Markdown."""

import re
from collections.abc import Iterable, Iterator

from archiver.converters.document import HEADINGS, Element
from archiver.converters.markdown import flow, lists, syntax, tables
from archiver.converters.markdown.anchors import AnchorTable
from archiver.converters.markdown.escaping import without_controls
from archiver.converters.markdown.flow import LEAF_BLOCKS, Content, StyledBlock
from archiver.converters.markdown.footnotes import Footnotes
from archiver.converters.markdown.inline import InlineWriter
from archiver.converters.markdown.written import PARAGRAPH, Written, joined

_DEEPEST = 20  # viewers drop what is nested much deeper, so such content is written flat
_ALERTS = ("note", "tip", "important", "warning", "caution")
_BLANK_LINES_AT_START = re.compile(r"\A\s*\n")
_STRUCTURES = {
    "ul": lists.write_list,
    "ol": lists.write_list,
    "dl": lists.write_definitions,
    "table": tables.write_table,
}


class BlockWriter:
    def __init__(self, anchors: AnchorTable, notes: Footnotes) -> None:
        self.anchors = anchors
        self.inline = InlineWriter(anchors, notes)
        self._depth = 0

    def contents(self, block: StyledBlock) -> list[Written]:
        return self.write(flow.inside(block))

    def write(self, parts: Iterable[Content]) -> list[Written]:
        output: list[Written] = []
        items: list[Content] = []  # those outside any list
        for part in parts:
            if flow.tag_of(part) == "li" and self._depth < _DEEPEST:
                items.append(part)
                continue
            if items:
                output += self._stray_items(items)
                items = []
            output += self.inline.paragraphs(part) if isinstance(part, list) else self._block(part)
        return output + self._stray_items(items) if items else output

    def _stray_items(self, items: list[Content]) -> list[Written]:
        self._depth += 1
        output = list(lists.write_items(self, items))
        self._depth -= 1
        return output

    def _block(self, block: StyledBlock) -> Iterable[Written]:
        tag = str(block.element.tag)
        if tag in HEADINGS:
            return self._heading(block)
        if tag in LEAF_BLOCKS:
            return self._code_or_rule(block.element)
        if self._depth >= _DEEPEST:
            return self.write(flow.inside(block, LEAF_BLOCKS))
        self._depth += 1
        output = list(_STRUCTURES[tag](self, block)) if tag in _STRUCTURES else self.contents(block)
        self._depth -= 1
        return _quote(block.element, output) if tag == "blockquote" and output else output

    def _heading(self, block: StyledBlock) -> Iterator[Written]:
        lines = [line for part in flow.inside(block, frozenset()) if isinstance(part, list) for line in part]
        if text := self.inline.heading(lines):
            yield Written(syntax.heading(HEADINGS.index(block.element.tag) + 1, text))

    def _code_or_rule(self, element: Element) -> Iterator[Written]:
        within = element.iter("*") if len(element) else [element]
        self.anchors.add_ids([name for inner in within if (name := inner.get("id"))])
        if element.tag == "hr":
            # Inside a list item, "- ---" would be one long rule.
            yield Written(syntax.rule().replace("-", "_") if self._depth else syntax.rule())
        elif code := _code(element):
            fenced = syntax.code_block(code, element.get("data-language", ""), element.get("data-info", ""))
            yield Written(self.anchors.mark("\n\n") + fenced)


def _quote(element: Element, output: list[Written]) -> list[Written]:
    text = joined(output)
    if (alert := element.get("data-alert")) in _ALERTS:
        gap = "\n" if output[0].kind == PARAGRAPH else "\n\n"
        text = f"[!{alert.upper()}]{gap}{text}"
    return [Written(syntax.quote(text))]


def _code(pre: Element) -> str:
    """The block's exact text, without leading and trailing blank lines."""
    text = without_controls("".join(pre.itertext()) if len(pre) else pre.text or "")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    last_line_end = text.find("\n", len(text.rstrip()))
    text = text if last_line_end < 0 else text[:last_line_end]
    return _BLANK_LINES_AT_START.sub("", text) if text.strip() else ""
