"""Lines of styled runs, written as a paragraph, a heading or a table cell."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from archiver.converters.markdown import escaping, syntax
from archiver.converters.markdown.anchors import AnchorTable
from archiver.converters.markdown.escaping import MARKUP, collapse
from archiver.converters.markdown.flow import (
    CODE,
    EMPHASIS,
    IMAGE,
    MATH,
    NOTE,
    PLAIN,
    TEXT,
    TextLine,
    TextRun,
)
from archiver.converters.markdown.footnotes import Footnotes
from archiver.converters.markdown.placeholders import Placeholders, closing
from archiver.converters.markdown.written import PARAGRAPH, Written
from archiver.model import marks

_VALUE = itemgetter(1)
_SPACE = (TEXT, " ", PLAIN)
_TEX_COMMENT = re.compile(r"(?<!\\)%.*(?=\n)")
# What a viewer without math would take for a tag or a link. TeX ignores the space put after it.
_MARKUP_IN_TEX = re.compile(r"<(?=[^\s=])|\](?=\()|\[(?=\^)")
# Code that holds "]:" can make a link at the start of a paragraph read as a link definition.
_LIKE_A_DEFINITION = re.compile(r"\[(?:[^\[\]\\]|\\.)*+\]:")


class InlineWriter:
    def __init__(self, anchors: AnchorTable, notes: Footnotes) -> None:
        self._anchors = anchors
        self._notes = notes

    def paragraphs(self, lines: list[TextLine]) -> list[Written]:
        """One paragraph, or several where blank lines separate them."""
        written = []
        held: list[tuple[str, list[TextRun]]] = []
        for line in lines:
            if anchored := self._anchored(line):
                held.append(anchored)
            if held and (not anchored or line is lines[-1]):
                written.append(Written(self._write(held, "  \n", escaping.escape_line_starts), PARAGRAPH))
                held = []
        return written

    def cell(self, lines: list[TextLine], beside: str = "") -> str:
        anchored = list(filter(None, map(self._anchored, lines)))
        return self._write(anchored, "<br>", str, beside).replace("|", "\\|") if anchored else ""

    def heading(self, lines: list[TextLine]) -> str:
        self._anchors.add_ids([name for _, ids in lines for _, name in ids])
        runs = _cleaned([run for runs, _ in lines for run in (_SPACE, *runs)][1:])
        if not runs:
            return ""
        text = collapse("".join(value for kind, value, _ in runs if kind in (TEXT, CODE)))
        anchor = self._anchors.heading(text, is_plain=all(run[0] in (TEXT, CODE) for run in runs))
        return self._write([(anchor, runs)], "", escaping.escape_heading_end)

    def _anchored(self, line: TextLine) -> tuple[str, list[TextRun]] | None:
        """The line's anchor mark and runs; None if it is blank. Anchors go first, away from delimiters."""
        raw, ids = line
        runs = _cleaned(raw)
        if not ids:
            return (self._anchors.mark(), runs) if runs else None
        end = len(raw) if runs else 0
        while end and not raw[end - 1][1].strip():
            end -= 1
        self._anchors.add_ids([name for place, name in ids if place < end])
        anchored = (self._anchors.mark(), runs) if runs else None
        if ids[-1][0] >= end:
            self._anchors.add_ids([name for place, name in ids if place >= end])
        return anchored

    def _write(
        self,
        lines: list[tuple[str, list[TextRun]]],
        line_break: str,
        escape_block: Callable[[str], str],
        beside: str = "",
    ) -> str:
        anchor, runs = lines[0]
        if len(lines) == len(runs) == 1 and (text := self._single_run(runs[0], escape_block, beside)):
            return anchor + text
        markup = Placeholders()
        if len(lines) == 1:
            text = self._with_placeholders(runs, markup).lstrip()
        else:
            text = "\n".join([self._with_placeholders(runs, markup) for _, runs in lines]).lstrip()
        if escaping.may_need_escapes(text):
            text = escaping.escape_inline(text, beside + markup.delimiters())
        text = escape_block(text)
        if markup.items:
            text = markup.fill(text)
            if text[0] == "[" and _LIKE_A_DEFINITION.match(text):
                text = "<span></span>" + text
        if len(lines) == 1:
            return anchor + text
        return line_break.join(
            anchor + line for (anchor, _), line in zip(lines, text.split("\n"), strict=True)
        )

    def _single_run(self, run: TextRun, escape_block: Callable[[str], str], beside: str) -> str:
        """A fast path for a line that is all text or all code, linked or not. Returns "" for any other."""
        kind, value, styles = run
        if not styles:
            if kind == TEXT:
                return escape_block(escaping.escape_inline(collapse(value).strip(), beside))
            return self._atom(CODE, value.strip()) if kind == CODE else ""
        style, *others = styles
        if others or not style.href:
            return ""
        if kind == CODE and "]" not in value:
            return f"[{self._atom(CODE, value.strip())}{closing(style)}"
        if kind != TEXT or escaping.may_need_escapes(value):
            return ""
        return f"[{collapse(value).strip()}{closing(style)}"

    def _with_placeholders(self, runs: list[TextRun], markup: Placeholders) -> str:
        """A line's text, with a placeholder for each item that it adds to `markup`."""
        text: list[str] = []
        current, gap = PLAIN, ""
        for place, (kind, value, styles) in enumerate(runs):
            if kind == TEXT and not (styles or current):
                text.append(gap + value)
                gap = ""
                continue
            # Space waits in `gap`, so that it comes after what closes and before what opens.
            body = value.strip()
            if not body:
                gap += value
                continue
            before, _, after = ("", "", "") if body is value else value.partition(body)
            if styles == current:
                text.append(gap + before)
            else:
                closed = markup.close(styles) if current else ""
                text += (closed, gap + before, markup.open(styles, runs, place) if styles else "")
                current = styles
            gap = after
            if kind == TEXT:
                text.append(body)
            else:
                text.append(escaping.NOTE if kind == NOTE else MARKUP)
                markup.items.append(self._atom(kind, body))
        if current:
            text.append(markup.close(PLAIN))
        return collapse("".join(text)).rstrip()

    def _atom(self, kind: str, value: str) -> str:
        if kind == CODE:
            code = collapse(value)
            return syntax.code_span(code) if "`" in code else f"`{code}`"
        if kind == NOTE:
            return self._notes.reference(value)
        if kind == IMAGE:
            source, _, description = value.partition("|")
            return syntax.image(marks.image(source), escaping.escape_label(collapse(description)))
        return f"${_tex(value)}$" if kind == MATH else f"$${_tex(value)}$$"


def _cleaned(runs: list[TextRun]) -> list[TextRun]:
    """The runs without control characters and with adjacent code merged; empty if they are blank."""
    text = runs[0][1] if len(runs) == 1 else "".join(map(_VALUE, runs))
    if escaping.has_controls(text):
        return _cleaned([(kind, escaping.without_controls(value), styles) for kind, value, styles in runs])
    if not text or text.isspace():
        return []
    previous = TEXT
    for kind, value, _ in runs:
        if not value or (kind == previous and kind != TEXT):
            return _merge_adjacent(runs)
        previous = kind
    return runs


def _merge_adjacent(runs: list[TextRun]) -> list[TextRun]:
    merged: list[TextRun] = []
    for kind, alike in groupby(filter(_VALUE, runs), itemgetter(0)):
        if kind == CODE:
            merged += _merged(alike)
        elif kind == MATH:
            # "$a$$b$" would read as the start of a displayed formula.
            merged += [part for run in alike for part in (run, _SPACE)][:-1]
        else:
            merged += alike
    return merged


def _merged(code: Iterable[TextRun]) -> Iterator[TextRun]:
    """Joins adjacent code runs. Partial emphasis is dropped: it would split the code for grep."""
    for _, touching in groupby(code, lambda run: run[2] - EMPHASIS):
        _, values, styles = zip(*touching, strict=True)
        yield CODE, "".join(values), frozenset.intersection(*styles)


def _tex(source: str) -> str:
    """A formula on one line, which cannot act as markup in a viewer that knows no math."""
    tex = " ".join(_TEX_COMMENT.sub("", source).split()).replace("`", "‘")
    tex = _MARKUP_IN_TEX.sub(r"\g<0> ", tex)
    return tex + " {}" if tex.endswith("\\") or not tex else tex
