"""Copies the text marks that a page's own style blocks give by class onto its elements' `style`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from archiver.converters.document import HEADINGS, Element
from archiver.converters.readers.html.editing import is_in

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_BRACE = re.compile(r"([{}])")
_CLASS_SELECTOR = re.compile(r"\s*(\w*)\.([\w-]+)\s*")
_MAY_MARK = re.compile("font-|-dec|vertical-|float")
_DECLARATION = re.compile(
    r"(?:^|;)\s*(font-(?:weight|style|family)|text-decoration|vertical-align|float)(?:-line)?\s*:([^;]*)",
    re.I,
)


def apply_style_sheets(sheets: Iterable[str], nodes: Iterable[Element]) -> Iterator[Element]:
    """Yields the changed nodes. Only rules such as `.name` and `span.name` count, outside `@media`."""
    rules: defaultdict[str, list[tuple[bool, int, str, dict[str, str]]]] = defaultdict(list)
    for order, (selectors, declarations) in enumerate(rule for sheet in sheets for rule in _rules(sheet)):
        for selector in filter(None, map(_CLASS_SELECTOR.fullmatch, selectors.split(","))):
            if marks := _marks(declarations):
                rules[selector[2]].append((bool(selector[1]), order, selector[1].lower(), marks))

    @cache
    def style_of(tag: str, classes: str) -> dict[str, str]:
        matching = (rule for name in classes.split() for rule in rules.get(name, ()) if rule[2] in ("", tag))
        in_order = sorted(matching, key=lambda rule: rule[:2])
        return {name: value for *_, marks in in_order for name, value in marks.items()}

    for node in nodes if rules else ():
        if (style := style_of(str(node.tag), node.get("class", ""))) and not is_in(node, "pre", "code"):
            own = node.get("style", "")
            overruled = {*_marks(own), *(["font-weight"] if is_in(node, *HEADINGS) else [])}
            given = (f"{name}:{value};" for name, value in style.items() if name not in overruled)
            node.set("style", "".join(given) + own)
            yield node


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """The selectors and the declarations of each top-level rule that may mark text."""
    depth, selectors = 0, ""
    parts = _BRACE.split(_COMMENT.sub("", sheet))
    for text, brace in zip(parts[::2], parts[1::2], strict=False):
        if brace == "{":
            selectors = "" if depth else text.rpartition(";")[2]  # after an `@import`, say
            depth += 1
        elif depth:
            depth -= 1
            if selectors and not depth and _MAY_MARK.search(text):
                yield selectors, text


def _marks(declarations: str) -> dict[str, str]:
    return {name.lower(): value.lower() for name, value in _DECLARATION.findall(declarations)}
