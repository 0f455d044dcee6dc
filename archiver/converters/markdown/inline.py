"""Lines of styled runs, written as a paragraph, a heading or a table cell."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from archiver.converters.markdown import escaping
from archiver.converters.markdown.anchors import Anchors
from archiver.converters.markdown.chunks import PARAGRAPH, Chunk
from archiver.converters.markdown.escaping import MARKUP, collapse
from archiver.converters.markdown.flow import CODE, EMPHASIS, IMAGE, MATH, NOTE, PLAIN, TEXT, Line, Run
from archiver.converters.markdown.markdownifying import markdownify
from archiver.converters.markdown.markup import Markup, closing
from archiver.converters.markdown.notes import Notes
from archiver.model import marks

_VALUE = itemgetter(1)
_SPACE = (TEXT, " ", PLAIN)
_TEX_COMMENT = re.compile(r"(?<!\\)%.*(?=\n)")
# What a viewer without math would take for a tag or a link. TeX ignores the space put after it.
_MARKUP_IN_TEX = re.compile(r"<(?=[^\s=])|\](?=\()|\[(?=\^)")
# Code that holds "]:" can make a link at the start of a paragraph read as a link definition.
_LIKE_A_DEFINITION = re.compile(r"\[(?:[^\[\]\\]|\\.)*+\]:")


class InlineWriter:
    def __init__(self, anchors: Anchors, notes: Notes) -> None:
        self._anchors = anchors
        self._notes = notes

    def paragraphs(self, lines: list[Line]) -> list[Chunk]:
        """One paragraph, or several where blank lines part them."""
        written = []
        held: list[tuple[str, list[Run]]] = []
        for line in lines:
            if landed := self._land(line):
                held.append(landed)
            if held and (not landed or line is lines[-1]):
                written.append(Chunk(self._write(held, "  \n", escaping.escape_line_starts), PARAGRAPH))
                held = []
        return written

    def cell(self, lines: list[Line], beside: str = "") -> str:
        landed = list(filter(None, map(self._land, lines)))
        return self._write(landed, "<br>", str, beside).replace("|", "\\|") if landed else ""

    def heading(self, lines: list[Line]) -> str:
        self._anchors.expect([name for _, ids in lines for _, name in ids])
        runs = _tidy([run for runs, _ in lines for run in (_SPACE, *runs)][1:])
        if not runs:
            return ""
        text = collapse("".join(value for kind, value, _ in runs if kind in (TEXT, CODE)))
        anchor = self._anchors.heading(text, is_plain=all(run[0] in (TEXT, CODE) for run in runs))
        return self._write([(anchor, runs)], "", escaping.escape_heading_end)

    def _land(self, line: Line) -> tuple[str, list[Run]] | None:
        """A filled line's anchor and runs. Anchors go to its start, where they cannot disturb delimiters."""
        untidy, ids = line
        runs = _tidy(untidy)
        if not ids:
            return (self._anchors.mark(), runs) if runs else None
        end = len(untidy) if runs else 0
        while end and not untidy[end - 1][1].strip():
            end -= 1
        self._anchors.expect([name for place, name in ids if place < end])
        landed = (self._anchors.mark(), runs) if runs else None
        if ids[-1][0] >= end:
            self._anchors.expect([name for place, name in ids if place >= end])
        return landed

    def _write(
        self,
        lines: list[tuple[str, list[Run]]],
        line_break: str,
        guard: Callable[[str], str],
        beside: str = "",
    ) -> str:
        anchor, runs = lines[0]
        if len(lines) == len(runs) == 1 and (text := self._lone_run(runs[0], guard, beside)):
            return anchor + text
        markup = Markup()
        if len(lines) == 1:
            text = self._outline(runs, markup).lstrip()
        else:
            text = "\n".join([self._outline(runs, markup) for _, runs in lines]).lstrip()
        if escaping.may_need_escapes(text):
            text = escaping.escape_inline(text, beside + markup.delimiters())
        text = guard(text)
        if markup.items:
            text = markup.fill(text)
            if text[0] == "[" and _LIKE_A_DEFINITION.match(text):
                text = "<span></span>" + text
        if len(lines) == 1:
            return anchor + text
        return line_break.join(
            anchor + line for (anchor, _), line in zip(lines, text.split("\n"), strict=True)
        )

    def _lone_run(self, run: Run, guard: Callable[[str], str], beside: str) -> str:
        """The commonest lines, which need no outline: all text, all code, or one link. Else ""."""
        kind, value, styles = run
        if not styles:
            if kind == TEXT:
                return guard(escaping.escape_inline(collapse(value).strip(), beside))
            return self._atom(CODE, value.strip()) if kind == CODE else ""
        style, *others = styles
        if kind != TEXT or others or not style.href or escaping.may_need_escapes(value):
            return ""
        return f"[{collapse(value).strip()}{closing(style)}"

    def _outline(self, runs: list[Run], markup: Markup) -> str:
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
            before, _, after = value.partition(body)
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
            return markdownify("code", code) if "`" in code else f"`{code}`"
        if kind == NOTE:
            return self._notes.reference(value)
        if kind == IMAGE:
            source, _, description = value.partition("|")
            return f"![{escaping.escape_label(collapse(description))}]({marks.image(source)})"
        return f"${_tex(value)}$" if kind == MATH else f"$${_tex(value)}$$"


def _tidy(runs: list[Run]) -> list[Run]:
    """The runs less control characters, with neighbouring code merged; none if they show nothing."""
    text = runs[0][1] if len(runs) == 1 else "".join(map(_VALUE, runs))
    if escaping.has_controls(text):
        return _tidy([(kind, escaping.without_controls(value), styles) for kind, value, styles in runs])
    if not text or text.isspace():
        return []
    previous = TEXT
    for kind, value, _ in runs:
        if not value or (kind == previous and kind != TEXT):
            return _with_neighbours_settled(runs)
        previous = kind
    return runs


def _with_neighbours_settled(runs: list[Run]) -> list[Run]:
    tidy: list[Run] = []
    for kind, alike in groupby(filter(_VALUE, runs), itemgetter(0)):
        if kind == CODE:
            tidy += _merged(alike)
        elif kind == MATH:
            # "$a$$b$" would read as the start of a displayed formula.
            tidy += [part for run in alike for part in (run, _SPACE)][:-1]
        else:
            tidy += alike
    return tidy


def _merged(code: Iterable[Run]) -> Iterator[Run]:
    """Emphasis on part of the code is given up, as it would cut it into pieces that grep cannot find."""
    for _, touching in groupby(code, lambda run: run[2] - EMPHASIS):
        _, values, styles = zip(*touching, strict=True)
        yield CODE, "".join(values), frozenset.intersection(*styles)


def _tex(source: str) -> str:
    """A formula on one line, which cannot act as markup in a viewer that knows no math."""
    tex = " ".join(_TEX_COMMENT.sub("", source).split()).replace("`", "‘")
    tex = _MARKUP_IN_TEX.sub(r"\g<0> ", tex)
    return tex + " {}" if tex.endswith("\\") or not tex else tex
