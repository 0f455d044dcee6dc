"""markdownify's converter, walking lxml directly, with our own lists, tables and inline text.

markdownify chooses each block's conversion, and writes headings, rules, quotes, fences and code spans.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from markdownify import ATX, MarkdownConverter

from archiver.converters.document import Element
from archiver.converters.markdown import flow, lists, tables
from archiver.converters.markdown.anchors import Anchors
from archiver.converters.markdown.chunks import PARAGRAPH, Chunk, joined
from archiver.converters.markdown.escaping import without_controls
from archiver.converters.markdown.flow import HEADINGS, LEAF_BLOCKS, Nested, Part
from archiver.converters.markdown.inline import InlineWriter
from archiver.converters.markdown.notes import Notes

_DEEPEST = 20  # viewers drop what is nested much deeper, so such content is written flat
_ALERTS = ("note", "tip", "important", "warning", "caution")
_NO_PARENTS: frozenset[str] = frozenset()
_BLANK_LINES_AT_START = re.compile(r"\A\s*\n")
_FENCE_IN_CODE = re.compile(r"^[ \t]*(`{3,})", re.MULTILINE)
_LANGUAGE = re.compile(r"[\w+#.-]+")
_STRUCTURES = {
    "ul": lists.write_list,
    "ol": lists.write_list,
    "dl": lists.write_definitions,
    "table": tables.write_table,
}


class Converter(MarkdownConverter):
    get_conv_fn_cached: Callable[[str], Callable[[Element | None, str, frozenset[str]], str]]

    def __init__(self, anchors: Anchors, notes: Notes) -> None:
        # markdownify gathers its options by introspection, which costs as much as writing a short page.
        vars(self).update(vars(_configured()), convert_fn_cache={})
        code_span = self.get_conv_fn_cached("code")
        self.anchors = anchors
        self.inline = InlineWriter(anchors, notes, lambda code: code_span(None, code, _NO_PARENTS))
        self._depth = 0

    def contents(self, block: Nested) -> Iterator[Chunk]:
        return self.write(flow.inside(block))

    def write(self, parts: Iterable[Part]) -> Iterator[Chunk]:
        stray_items: list[Part] = []
        for part in parts:
            if not isinstance(part, list) and part.element.tag == "li" and self._depth < _DEEPEST:
                stray_items.append(part)
                continue
            if stray_items:
                yield from self._deeper(lists.write_items(self, stray_items))
                stray_items = []
            yield from self.inline.paragraphs(part) if isinstance(part, list) else self._block(part)
        if stray_items:
            yield from self._deeper(lists.write_items(self, stray_items))

    def _block(self, block: Nested) -> Iterable[Chunk]:
        tag = str(block.element.tag)
        if tag in HEADINGS:
            return self._heading(block)
        if tag in LEAF_BLOCKS:
            return self._code_or_rule(block.element)
        if self._depth >= _DEEPEST:
            return self.write(flow.inside(block, LEAF_BLOCKS))
        if tag in _STRUCTURES:
            return self._deeper(_STRUCTURES[tag](self, block))
        return self._deeper(self._quote(block) if tag == "blockquote" else self.contents(block))

    def _deeper(self, chunks: Iterator[Chunk]) -> list[Chunk]:
        self._depth += 1
        written = list(chunks)
        self._depth -= 1
        return written

    def _convert(self, element: Element, text: str) -> str:
        return self.get_conv_fn_cached(str(element.tag))(element, text, _NO_PARENTS).strip("\n")

    def _heading(self, block: Nested) -> Iterator[Chunk]:
        lines = [line for part in flow.inside(block, frozenset()) if isinstance(part, list) for line in part]
        if text := self.inline.heading(lines):
            yield Chunk(self._convert(block.element, text))

    def _code_or_rule(self, element: Element) -> Iterator[Chunk]:
        within = element.iter("*") if len(element) else [element]
        self.anchors.expect([name for inner in within if (name := inner.get("id"))])
        if element.tag == "hr":
            # Inside a list item, "- ---" would be one long rule.
            rule = self._convert(element, "")
            yield Chunk(rule.replace("-", "_") if self._depth else rule)
        elif code := _code(element):
            yield Chunk(self.anchors.mark("\n\n") + _with_safe_fences(self._convert(element, code), code))

    def _quote(self, block: Nested) -> Iterator[Chunk]:
        if chunks := list(self.contents(block)):
            text = joined(chunks)
            if (alert := block.element.get("data-alert")) in _ALERTS:
                gap = "\n" if chunks[0].kind == PARAGRAPH else "\n\n"
                text = f"[!{alert.upper()}]{gap}{text}"
            yield Chunk(self._convert(block.element, text))


@cache
def _configured() -> MarkdownConverter:
    options: dict[str, Any] = {"code_language_callback": _language, "strip_pre": None}
    return MarkdownConverter(heading_style=ATX, **options)


def _language(pre: Element) -> str:
    name = _LANGUAGE.search(pre.get("data-language", ""))
    return name[0] if name else ""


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
