"""Selectors on a page's tree, and its text as a reader sees it."""

import copy
import functools
import itertools
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TypeAlias

import cssselect
from lxml import etree

from archiver.model.errors import UsageError

Element: TypeAlias = etree._Element
Node: TypeAlias = Element | str

UNSEEN = frozenset({"script", "style", "template", "noscript"})
BLOCKS = frozenset(
    """address article aside blockquote body br caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p pre section summary table
    tbody td tfoot th thead title tr ul""".split()
)
_BREAK = "\0"  # no tree can hold it


@functools.lru_cache(maxsize=1024)
def selector(css: str) -> etree.XPath:
    try:
        compiled = etree.XPath(cssselect.HTMLTranslator().css_to_xpath(css))
        compiled(etree.Element("html"))  # some faults, such as a namespace, show only on use
    except (cssselect.SelectorError, etree.XPathError, ValueError) as error:
        raise UsageError(f"{css!r} is not a selector that can be used: {error}") from error
    return compiled


def select(scope: Element, css: str) -> list[Element]:
    """The matches in document order. The scope itself may be one."""
    matches: list[Element] = selector(css)(scope)
    return matches


def rows(scope: Element, css: str, siblings: int = 0) -> list[list[Element]]:
    """Each match, with that many of the elements after it, but none from the next match on."""
    matches = dict.fromkeys(select(scope, css))
    return [[match, *following(match, siblings, matches)] for match in matches]


def following(element: Element, most: int, ends: Container[Element]) -> Iterator[Element]:
    return itertools.takewhile(
        lambda each: each not in ends, itertools.islice(element.itersiblings("*"), most)
    )


def wrapped(elements: Sequence[Element]) -> Element:
    """One element as it is, or a `div` around copies of several."""
    if len(elements) == 1:
        return elements[0]
    wrapper = etree.Element("div")
    wrapper.extend(map(copy.deepcopy, elements))
    return wrapper


def folded(text: str) -> str:
    return " ".join(text.split())


def contents(element: Element) -> Iterator[Node]:
    """An element's texts and child elements, in order."""
    if element.text:
        yield element.text
    for child in element:
        if isinstance(child.tag, str):
            yield child
        if child.tail:
            yield child.tail


def lines(nodes: Iterable[Node]) -> list[str]:
    """The text, cut where a browser starts a new line or cell. Scripts and styles are no text."""
    pieces = []
    waiting = list(nodes)[::-1]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.tag not in UNSEEN:
            edge = [_BREAK] if node.tag in BLOCKS else []
            waiting += [*edge, *reversed(list(contents(node))), *edge]
    return [line for line in map(folded, "".join(pieces).split(_BREAK)) if line]


def text_of(element: Element) -> str:
    return " ".join(lines(contents(element)))
