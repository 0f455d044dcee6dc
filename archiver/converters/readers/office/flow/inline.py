"""Formatted runs as inline elements."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from lxml import etree

from archiver.converters.document import Element, append, xml_safe
from archiver.converters.readers.office.flow import symbols
from archiver.converters.readers.office.flow.model import Run, RunStyle
from archiver.converters.readers.office.flow.vocabulary import is_monospace

# Outermost first. Each is a tag and, for a link, its target.
_Wrappers = tuple[tuple[str, str], ...]


def fill(block: Element, runs: Iterable[Run], monospace_is_code: bool) -> Element:
    """Add the runs to the block. Neighbours share the elements that they have in common."""

    def wrappers(run: Run) -> _Wrappers:
        own = _wrappers(run.look, monospace_is_code) if isinstance(run.content, str) else ()
        return (("a", run.href), *own) if run.href else own

    opened: _Wrappers = ()
    parents = [block]
    for wanted, group in groupby(runs, wrappers):
        shared = 0
        while shared < len(opened) and shared < len(wanted) and opened[shared] == wanted[shared]:
            shared += 1
        del parents[shared + 1 :]
        for tag, href in wanted[shared:]:
            parents.append(etree.SubElement(parents[-1], tag, {"href": xml_safe(href)} if href else None))
        opened = wanted
        _add(parents[-1], group)
    return block


def is_code(look: RunStyle, monospace_is_code: bool) -> bool:
    return look.code or (monospace_is_code and is_monospace(look.font))


@lru_cache(maxsize=4096)
def _wrappers(look: RunStyle, monospace_is_code: bool) -> _Wrappers:
    tags = [
        look.bold and "strong",
        look.italic and "em",
        look.strike and "del",
        look.script,
        is_code(look, monospace_is_code) and "code",
    ]
    return tuple((tag, "") for tag in tags if tag)


def _add(parent: Element, runs: Iterable[Run]) -> None:
    texts: list[str] = []
    for content, look, _ in runs:
        if isinstance(content, str):
            texts.append(symbols.readable(look.symbol * len(content) or content, look.font))
        else:
            _add_lines(parent, "".join(texts))
            texts.clear()
            parent.append(content)
    _add_lines(parent, "".join(texts))


def _add_lines(parent: Element, text: str) -> None:
    first, *others = text.replace("\N{SOFT HYPHEN}", "").split("\n")
    if first:
        append(parent, first)
    for line in others:
        etree.SubElement(parent, "br").tail = xml_safe(line)
