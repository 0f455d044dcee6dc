"""A container's content, flattened: stretches of styled text, and the blocks between them.

Flat runs are what lets equal neighbours merge, and a link around blocks reach into each of them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from archiver.converters.document import Element

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LEAF_BLOCKS = HEADINGS | {"pre", "hr"}
BLOCKS = LEAF_BLOCKS | {
    "ul",
    "ol",
    "li",
    "dl",
    "dt",
    "dd",
    "blockquote",
    "table",
    "caption",
    "tr",
    "th",
    "td",
}
_BREAKING = BLOCKS | {"p", "div", "figure", "figcaption", "aside"}
_ATOMS = frozenset({"img", "math", "sup"})
_CODE = frozenset({"code", "pre"})
_DEEPEST_STYLES = 12


class Style(NamedTuple):
    rank: int  # of styles that cover the same text, the lowest goes outside
    tag: str
    href: str = ""


Styles: TypeAlias = frozenset[Style]
PLAIN: Styles = frozenset()
STRONG = Style(-2, "strong")
_SIMPLE_STYLES = {"del": Style(-3, "del"), "strong": STRONG, "em": Style(-1, "em")}
EMPHASIS: Styles = frozenset({STRONG, _SIMPLE_STYLES["em"]})
_LINK_RANK = -4
_STYLING = frozenset({"a", "sup", "sub", *_SIMPLE_STYLES})

# A run is its kind, its value and its styles. An image's value is "source|description".
TEXT, CODE, IMAGE, MATH, DISPLAY_MATH, NOTE = "text", "code", "image", "math", "display math", "note"
Run: TypeAlias = tuple[str, str, Styles]


@dataclass(slots=True)
class Line:
    runs: list[Run]
    ids: list[tuple[int, str]]  # each after so many runs


@dataclass(slots=True)
class Nested:
    """A block, and the styles of the inline elements around it."""

    element: Element
    styles: Styles


Part: TypeAlias = list[Line] | Nested


def tag_of(part: Part) -> str:
    return str(part.element.tag) if isinstance(part, Nested) else ""


def inside(block: Nested, blocks: frozenset[str] = BLOCKS) -> Iterable[Part]:
    """The block's content. Tags other than `blocks` are looked through."""
    element, styles = block.element, block.styles
    name, text = element.get("id"), element.text
    line = Line([(TEXT, text, styles)] if text and not text.isspace() else [], [(0, name)] if name else [])
    return _walk(element, line, styles, blocks) if len(element) else [[line]]


def whole(element: Element) -> Iterable[Part]:
    """The element itself, without its tail."""
    if element.tag == "p":
        return inside(Nested(element, PLAIN))
    return _walk([element], Line([], []), PLAIN, BLOCKS, element)


def _walk(
    elements: Iterable[Element],
    line: Line,
    styles: Styles,
    blocks: frozenset[str],
    root: Element | None = None,
) -> Iterator[Part]:
    # One loop with a stack of its own: every element passes here, and nesting may be 1,000 deep.
    lines, kind, children = [line], TEXT, iter(elements)
    stack: list[tuple[Iterator[Element], Element, bool, str, Styles]] = []
    while True:
        if (child := next(children, None)) is None:
            if not stack:
                break
            children, child, breaks, kind, styles = stack.pop()
        elif not isinstance(tag := child.tag, str) or (tag == "aside" and child.get("data-note")):
            breaks = False  # a comment, or a footnote, which is written at the end
        else:
            breaks = tag in _BREAKING or (tag == "math" and child.get("display") == "block")
            if breaks and (line.runs or line.ids or len(lines) > 1):
                yield lines
                lines = [line := Line([], [])]
            if tag in blocks:
                yield Nested(child, styles)
            else:
                if name := child.get("id"):
                    line.ids.append((len(line.runs), name))
                if tag == "br":
                    lines.append(line := Line([], []))
                elif tag in _ATOMS and (run := _atom(child, styles)):
                    line.runs.append(run)
                else:
                    inner_kind = CODE if tag in _CODE else kind
                    inner = _styled(styles, child, tag) if tag in _STYLING else styles
                    if (text := child.text) and not (breaks and text.isspace()):
                        line.runs.append((inner_kind, text, inner))
                    if len(child):
                        stack.append((children, child, breaks, kind, styles))
                        children, kind, styles = iter(child), inner_kind, inner
                        continue
        if breaks and (line.runs or line.ids or len(lines) > 1):
            yield lines
            lines = [line := Line([], [])]
        if (text := child.tail) and child is not root and not (breaks and text.isspace()):
            line.runs.append((kind, text, styles))
    if line.runs or line.ids or len(lines) > 1:
        yield lines


def _styled(styles: Styles, element: Element, tag: str) -> Styles:
    if tag == "a":
        href = element.get("href")
        return _without(styles, "a") | {Style(_LINK_RANK, tag, href)} if href else styles
    if tag in ("sup", "sub"):
        depth = sum(style.rank >= 0 for style in styles)
        return styles | {Style(depth, tag)} if depth < _DEEPEST_STYLES else styles
    return styles | {_SIMPLE_STYLES[tag]}


def _without(styles: Styles, *tags: str) -> Styles:
    return styles and frozenset(style for style in styles if style.tag not in tags)


def _atom(element: Element, styles: Styles) -> Run | None:
    """The run for an element that is written as one piece."""
    if element.tag == "img":
        source, description = element.get("src", "").replace("|", "%7C"), element.get("alt", "")
        return (IMAGE, f"{source}|{description.strip()}", styles) if source else (TEXT, description, styles)
    if element.tag == "math":
        tex = "".join(element.itertext()).strip()
        return (DISPLAY_MATH, tex, PLAIN) if element.get("display") == "block" else (MATH, tex, styles)
    key = element.get("data-note")
    return (NOTE, key, _without(styles, "a", "sup")) if key else None
