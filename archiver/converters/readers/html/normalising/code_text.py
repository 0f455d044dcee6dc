"""The text of a highlighted code block, line by line, with the lines that it marks as removed or added."""

import re
from collections.abc import Container
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from archiver.converters.document import Element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import has, text_of

_LINE_TAGS = ("div", "p", "li", "tr", "pre")
STRUCTURE_TAGS = (*_LINE_TAGS, "br", "del", "ins")  # a block without these or line spans is plain text
_KEPT, _REMOVED, _ADDED = " ", "-", "+"
_CHANGE_TAGS = {"del": _REMOVED, "ins": _ADDED}
_CHANGE_CLASS = re.compile(rf"\b(?:({markup.REMOVED_LINE_WORDS})|{markup.ADDED_LINE_WORDS})\b")


class CodeText(NamedTuple):
    text: str
    is_diff: bool = False  # each line of the text starts with " ", "-" or "+"
    added: str = ""  # where lines are only added, their numbers, such as "1-2,5"


def read_code(pre: Element, line_spans: Container[Element], has_signs: bool) -> CodeText:
    """`has_signs` says that the text spells out its own `-` and `+`."""
    lines = _lines(pre, line_spans)
    changes = {change for line in lines for change, _ in line}
    if _REMOVED in changes and not has_signs:
        return CodeText("\n".join(row for line in lines for row in _diff_rows(line)), is_diff=True)
    text = "\n".join(["".join([text for _, text in line]) for line in lines])
    if _ADDED not in changes or has_signs:
        return CodeText(text)
    first = text[: len(text) - len(text.lstrip())].count("\n")  # the writer drops leading blank lines
    numbers = [number for number, line in enumerate(lines[first:], 1) if _ADDED in dict(line)]
    return CodeText(text, added=_ranges(numbers))


def _lines(pre: Element, line_spans: Container[Element]) -> list[list[tuple[str, str]]]:
    """Each line's pieces as (change, text). A line element breaks the line only where the text does not."""
    lines: list[list[tuple[str, str]]] = [[]]
    changes, at_edge = [_KEPT], False
    walk = etree.iterwalk(pre, events=("start", "end"))
    for event, node in walk:
        is_line = node is not pre and (node.tag in _LINE_TAGS or node in line_spans)
        at_edge = at_edge or is_line
        if event == "end":
            changes.pop()
            text = "" if node is pre else node.tail or ""
        else:
            changes.append(_change(node, is_line) or changes[-1])
            text = "\n" if node.tag == "br" else node.text or ""
            if is_line and not has(node, *STRUCTURE_TAGS):
                text = text_of(node)
                walk.skip_subtree()
            if is_line and _is_blank(node, text):
                lines += [[]] if lines[-1] else []
                lines[-1].append((changes[-1], ""))
        for number, part in enumerate(text.split("\n") if text else ()):
            if number or (at_edge and part and lines[-1]):
                lines.append([])
            if part:
                lines[-1].append((changes[-1], part))
            at_edge = False
    return lines


def _is_blank(line: Element, text: str) -> bool:
    """Whether a line element is an empty line. If it wraps another line element, that one counts."""
    return not (text.strip("\n") or has(line, *_LINE_TAGS) or text_of(line).strip("\n"))


def _change(node: Element, is_line: bool) -> str:
    if is_line and (word := _CHANGE_CLASS.search(node.get("class", ""))):
        return _REMOVED if word[1] else _ADDED
    return _CHANGE_TAGS.get(str(node.tag), "")


def _diff_rows(line: list[tuple[str, str]]) -> list[str]:
    """The line with its sign. One that is changed in part gives two rows: the old and the new."""
    changes = {change for change, _ in line}
    old, new = ("".join(text for change, text in line if change != other) for other in (_ADDED, _REMOVED))
    if changes <= {_KEPT}:
        return [old and _KEPT + old]
    versions = ((_REMOVED, old), (_ADDED, new))
    return [sign + text for sign, text in versions if sign in changes or text.strip()]


def _ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda n: n[1] - n[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
