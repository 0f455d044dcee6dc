"""A container's content, flattened: runs of styled text, and the blocks between them.

Flat runs let adjacent equal styles merge, and let a link around blocks apply to each of them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from archiver.converters.document import HEADINGS, Element

LEAF_BLOCKS = frozenset({*HEADINGS, "pre", "hr"})
BLOCKS = LEAF_BLOCKS | frozenset("ul ol li dl dt dd blockquote table caption tr th td".split())
_BREAKING = BLOCKS | {"p", "div", "figure", "figcaption", "aside"}
_ATOMS = frozenset({"img", "math", "sup"})
_CODE = frozenset({"code", "pre"})
_DEEPEST_STYLES = 12


class TextStyle(NamedTuple):
    rank: int  # of styles that cover the same text, the lowest goes outside
    tag: str
    href: str = ""


Styles: TypeAlias = frozenset[TextStyle]
PLAIN: Styles = frozenset()
STRONG = TextStyle(-2, "strong")
_SIMPLE_STYLES = {"del": TextStyle(-3, "del"), "strong": STRONG, "em": TextStyle(-1, "em")}
EMPHASIS: Styles = frozenset({STRONG, _SIMPLE_STYLES["em"]})
_LINK_RANK = -4
_STYLING = frozenset({"a", "sup", "sub", *_SIMPLE_STYLES})

# A run is its kind, its value and its styles. An image's value is "source|description".
TEXT, CODE, IMAGE, MATH, DISPLAY_MATH, NOTE = "text", "code", "image", "math", "display math", "note"
TextRun: TypeAlias = tuple[str, str, Styles]
# A line is its runs and its ids, each id with the number of runs before it.
TextLine: TypeAlias = tuple[list[TextRun], list[tuple[int, str]]]


@dataclass(slots=True)
class StyledBlock:
    """A block, and the styles of the inline elements around it."""

    element: Element
    styles: Styles


Content: TypeAlias = list[TextLine] | StyledBlock


def tag_of(part: Content) -> str:
    return str(part.element.tag) if isinstance(part, StyledBlock) else ""


def inside(block: StyledBlock, blocks: frozenset[str] = BLOCKS) -> Iterable[Content]:
    """The block's content. Tags other than `blocks` are treated as inline."""
    element, styles = block.element, block.styles
    name, text = element.get("id"), element.text
    line = [(TEXT, text, styles)] if text and not text.isspace() else [], [(0, name)] if name else []
    return _walk(element[0], line, styles, blocks) if len(element) else [[line]]


def whole(element: Element) -> Iterable[Content]:
    """The element itself, without its tail."""
    if element.tag == "p":
        return inside(StyledBlock(element, PLAIN))
    return _walk(element, ([], []), PLAIN, BLOCKS, element)


def _walk(
    node: Element | None, line: TextLine, styles: Styles, blocks: frozenset[str], last: Element | None = None
) -> Iterator[Content]:
    """From the node through its siblings, or to the end of `last`."""
    # One loop with a stack of its own: every element passes here, and nesting may be 1,000 deep.
    lines: list[TextLine] = []  # those that a `br` has ended
    (runs, ids), kind = line, TEXT
    stack: list[tuple[Element, bool, str, Styles]] = []
    while True:
        if node is None:
            if not stack:
                break
            node, breaks, kind, styles = stack.pop()
        elif not isinstance(tag := node.tag, str) or (tag == "aside" and node.get("data-note")):
            breaks = False  # a comment, or a footnote, which is written at the end
        else:
            breaks = tag in _BREAKING or (tag == "math" and node.get("display") == "block")
            if breaks and (runs or ids or lines):
                yield [*lines, (runs, ids)]
                lines, runs, ids = [], [], []
            if tag in blocks:
                yield StyledBlock(node, styles)
            else:
                if name := node.get("id"):
                    ids.append((len(runs), name))
                if tag == "br":
                    lines.append((runs, ids))
                    runs, ids = [], []
                elif tag in _ATOMS and (run := _atom(node, styles)):
                    runs.append(run)
                else:
                    inner_kind = CODE if tag in _CODE else kind
                    inner = _styled(styles, node, tag) if tag in _STYLING else styles
                    if (text := node.text) and not (breaks and text.isspace()):
                        runs.append((inner_kind, text, inner))
                    if len(node):
                        stack.append((node, breaks, kind, styles))
                        node, kind, styles = node[0], inner_kind, inner
                        continue
        if breaks and (runs or ids or lines):
            yield [*lines, (runs, ids)]
            lines, runs, ids = [], [], []
        if node is last:
            break
        if (text := node.tail) and not (breaks and text.isspace()):
            runs.append((kind, text, styles))
        node = node.getnext()
    if runs or ids or lines:
        yield [*lines, (runs, ids)]


def _styled(styles: Styles, element: Element, tag: str) -> Styles:
    if tag == "a":
        href = element.get("href")
        return _without(styles, "a") | {TextStyle(_LINK_RANK, tag, href)} if href else styles
    if tag in ("sup", "sub"):
        depth = sum(style.rank >= 0 for style in styles)
        return styles | {TextStyle(depth, tag)} if depth < _DEEPEST_STYLES else styles
    return styles | {_SIMPLE_STYLES[tag]}


def _without(styles: Styles, *tags: str) -> Styles:
    return styles and frozenset(style for style in styles if style.tag not in tags)


def _atom(element: Element, styles: Styles) -> TextRun | None:
    """The run for an element that is written as one piece."""
    if element.tag == "img":
        source, description = element.get("src", "").replace("|", "%7C"), element.get("alt", "")
        return (IMAGE, f"{source}|{description.strip()}", styles) if source else (TEXT, description, styles)
    if element.tag == "math":
        tex = "".join(element.itertext()).strip()
        return (DISPLAY_MATH, tex, PLAIN) if element.get("display") == "block" else (MATH, tex, styles)
    key = element.get("data-note")
    return (NOTE, key, _without(styles, "a", "sup")) if key else None
