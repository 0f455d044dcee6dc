"""Each kind of block, written as chunks."""

import re
from collections.abc import Iterable, Iterator

from archiver.converters.document import HEADINGS, Element
from archiver.converters.markdown import flow, lists, tables
from archiver.converters.markdown.anchors import Anchors
from archiver.converters.markdown.chunks import PARAGRAPH, Chunk, joined
from archiver.converters.markdown.escaping import without_controls
from archiver.converters.markdown.flow import LEAF_BLOCKS, Nested, Part
from archiver.converters.markdown.inline import InlineWriter
from archiver.converters.markdown.markdownifying import markdownify
from archiver.converters.markdown.notes import Notes

_DEEPEST = 20  # viewers drop what is nested much deeper, so such content is written flat
_ALERTS = ("note", "tip", "important", "warning", "caution")
_BLANK_LINES_AT_START = re.compile(r"\A\s*\n")
_FENCE_IN_CODE = re.compile(r"^[ \t]*(`{3,})", re.MULTILINE)
_STRUCTURES = {
    "ul": lists.write_list,
    "ol": lists.write_list,
    "dl": lists.write_definitions,
    "table": tables.write_table,
}


class Converter:
    def __init__(self, anchors: Anchors, notes: Notes) -> None:
        self.anchors = anchors
        self.inline = InlineWriter(anchors, notes)
        self._depth = 0

    def contents(self, block: Nested) -> list[Chunk]:
        return self.write(flow.inside(block))

    def write(self, parts: Iterable[Part]) -> list[Chunk]:
        chunks: list[Chunk] = []
        stray_items: list[Part] = []
        for part in parts:
            if not isinstance(part, list) and part.element.tag == "li" and self._depth < _DEEPEST:
                stray_items.append(part)
                continue
            if stray_items:
                chunks += self._list_of(stray_items)
                stray_items = []
            chunks += self.inline.paragraphs(part) if isinstance(part, list) else self._block(part)
        if stray_items:
            chunks += self._list_of(stray_items)
        return chunks

    def _block(self, block: Nested) -> Iterable[Chunk]:
        tag = str(block.element.tag)
        if tag in HEADINGS:
            return self._heading(block)
        if tag in LEAF_BLOCKS:
            return self._code_or_rule(block.element)
        if self._depth >= _DEEPEST:
            return self.write(flow.inside(block, LEAF_BLOCKS))
        self._depth += 1
        chunks = list(_STRUCTURES[tag](self, block)) if tag in _STRUCTURES else self.contents(block)
        self._depth -= 1
        return _quote(block.element, chunks) if tag == "blockquote" and chunks else chunks

    def _list_of(self, items: list[Part]) -> list[Chunk]:
        self._depth += 1
        chunks = list(lists.write_items(self, items))
        self._depth -= 1
        return chunks

    def _heading(self, block: Nested) -> Iterator[Chunk]:
        lines = [line for part in flow.inside(block, frozenset()) if isinstance(part, list) for line in part]
        if text := self.inline.heading(lines):
            yield Chunk(markdownify(str(block.element.tag), text))

    def _code_or_rule(self, element: Element) -> Iterator[Chunk]:
        within = element.iter("*") if len(element) else [element]
        self.anchors.expect([name for inner in within if (name := inner.get("id"))])
        if element.tag == "hr":
            # Inside a list item, "- ---" would be one long rule.
            rule = markdownify("hr", "")
            yield Chunk(rule.replace("-", "_") if self._depth else rule)
        elif code := _code(element):
            fenced = _with_safe_fences(markdownify("pre", code, element), code)
            yield Chunk(self.anchors.mark("\n\n") + fenced)


def _quote(element: Element, chunks: list[Chunk]) -> list[Chunk]:
    text = joined(chunks)
    if (alert := element.get("data-alert")) in _ALERTS:
        gap = "\n" if chunks[0].kind == PARAGRAPH else "\n\n"
        text = f"[!{alert.upper()}]{gap}{text}"
    return [Chunk(markdownify("blockquote", text))]


def _code(pre: Element) -> str:
    """The text exactly, but for blank lines around it."""
    text = without_controls("".join(pre.itertext()) if len(pre) else pre.text or "")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    last_line_end = text.find("\n", len(text.rstrip()))
    text = text if last_line_end < 0 else text[:last_line_end]
    return _BLANK_LINES_AT_START.sub("", text) if text.strip() else ""


def _with_safe_fences(fenced: str, code: str) -> str:
    """The fences made longer than any line of backticks in the code."""
    if "```" not in code:
        return fenced
    extra = "`" * (max(map(len, _FENCE_IN_CODE.findall(code)), default=2) - 2)
    return f"{extra}{fenced}{extra}"
