"""Icons that carry meaning become text: ticks, crosses and dashes, and the boxes of to-do lists."""

import re
from collections import Counter
from functools import lru_cache
from itertools import islice, takewhile
from typing import Any

from lxml import etree

from archiver.converters.document import HEADINGS, Element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import become, has, is_crowded, is_in, text_of, words_of
from archiver.converters.readers.html.index import Index

_NAMES = {sign: re.compile(names) for sign, names in markup.ICON_NAMES.items()}
_PREFIX = re.compile(markup.ICON_PREFIXES)
_VARIANT = re.compile(markup.ICON_VARIANTS)
_CELLS = ("td", "th")
_TEXT_BLOCKS = (*_CELLS, "li", "p", "dd")
_CONTROLS = ("a", "button", "summary", "pre", "figure", *HEADINGS)  # an icon here is only decoration
_LONGEST_PATHS, _LONGEST_IN_TEXT = 1_500, 150  # characters: a tick is a simple drawing
_FIRST_TEXTS = etree.XPath("(.//text()[normalize-space()])[position() <= 2]")
_BLOCKS = (*_TEXT_BLOCKS, "div", "pre", *HEADINGS)
_BOXES = {True: "☑ ", False: "☐ "}


def read_icons(page: Index) -> list[Element]:
    """Returns the spans that now hold the icons' text."""
    signs = []
    for box in page.select(markup.CHECKBOXES):
        if is_in(box, *_CELLS, "li") and not text_of(box).strip():
            become(box, "span", _BOXES[_is_checked(box)])
            signs.append(box)
    for item in page.select(markup.TASK_ITEMS):
        item.text = _BOXES[_is_checked(item)] + (item.text or "")
    for icon in page.select(markup.ICONS):
        if (block := _block_of(icon)) is not None and (text := _meaning(icon, block)):
            become(icon, "span", text if icon.tail and icon.tail[0] in " .,)" else f"{text} ")
            signs.append(icon)
    return signs


def attach_signs(signs: list[Element]) -> None:
    """A sign that opens a list item, in a block apart from the item's first words, moves to their block."""
    seen: Counter[Element | None] = Counter()
    for sign in signs:
        seen[item := next(sign.iterancestors("li"), None)] += 1
        texts = _FIRST_TEXTS(item) if item is not None and sign.text and seen[item] <= 2 else []
        if len(texts) == 2 and texts[0].getparent() is sign:
            words = texts[1].getparent().getparent() if texts[1].is_tail else texts[1].getparent()
            block = words if words.tag in _BLOCKS else next(words.iterancestors(*_BLOCKS))
            if block is not next(sign.iterancestors(*_BLOCKS)) and block.tag != "pre":
                _open_with(block, texts[1], sign.text or "")
                sign.text = None


def _open_with(block: Element, first: Any, sign: str) -> None:
    """Put the sign before the block's first text, unless a second copy of its icon is there already."""
    if first.is_tail:
        first.getparent().tail = sign + first
    elif not first.startswith(sign):
        block.text = sign + (block.text or "")


def is_whole_cell(icon: Element) -> bool:
    """Whether a table cell would be empty without this icon."""
    block = _block_of(icon)
    if block is None or block.tag not in _CELLS:
        return False
    wrappers = takewhile(lambda above: above.tag != "tr", icon.iterancestors())
    return not any(map(is_crowded, wrappers)) and words_of(block) == words_of(icon)


def _is_checked(box: Element) -> bool:
    states = {*box.get("class", "").split(), box.get("aria-checked", "")}
    return box.get("checked") is not None or not states.isdisjoint(("checked", "checkbox-on", "true"))


def _block_of(icon: Element) -> Element | None:
    """The cell, list item or paragraph in which the icon stands as a word would."""
    near = list(islice(icon.iterancestors(), 5))
    for index, above in enumerate(near):
        if above.tag in _CONTROLS or above.tag == "svg" or "title" in above.get("class", ""):
            return None
        if above.tag in _TEXT_BLOCKS:
            outer = near[index + 1] if above.tag == "p" and index + 1 < len(near) else above
            return outer if outer.tag in _CELLS and not is_crowded(outer) else above
    return None


def _meaning(icon: Element, block: Element) -> str:
    """The icon's label if it is all that a cell holds, else the sign that its name or shape gives."""
    text = words_of(icon) if icon.tag != "svg" else ""
    is_ligature = "material-" in icon.get("class", "")
    if (text and not is_ligature) or has(icon, "text", "img") or (icon.tag != "svg" and len(icon)):
        return ""
    holders = [icon, *(above for above in islice(icon.iterancestors(), 1) if above is not block)]
    labels = [node.get(name, "") for node in holders for name in ("aria-label", "title", "alt")]
    label = next(filter(None, (*labels, icon.findtext("title") or "")), "").strip()
    uses = [use.get("href") or use.get("xlink:href", "") for use in icon.iter("use")]
    names = [node.get(name, "") for node in holders for name in ("class", "data-icon", "data-testid")]
    if sign := _named(label) or _named(" ".join((text, *names, *uses))):
        return sign if sign != "–" or block.tag in _CELLS else ""
    if icon.tag == "img":
        return icon.get("data-emoji-fallback", "") if "\\" not in icon.get("data-emoji-fallback", "") else ""
    if label and is_whole_cell(icon):
        return label
    paths = _paths(icon) if icon.tag == "svg" else ()
    if not 0 < sum(map(len, paths)) < (_LONGEST_IN_TEXT if block.tag == "p" else _LONGEST_PATHS):
        return ""
    from archiver.converters.readers.html.normalising.shapes import sign_of  # few pages need it

    sign = sign_of(paths)
    return sign if sign != "–" or block.tag in _CELLS else ""


@lru_cache(1024)
def _named(names: str) -> str:
    """The sign that a name such as `fa-circle-check`, `#icon-close` or `(tick)` stands for."""
    for name in re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", names).lower().split():
        core = _VARIANT.sub("", _PREFIX.sub("", name.rpartition("#")[2].strip("():"))).strip("-")
        if sign := next((sign for sign, pattern in _NAMES.items() if pattern.fullmatch(core)), ""):
            return sign
    return ""


def _paths(svg: Element) -> tuple[str, ...]:
    """The icon's lines as path data, or nothing if they are rotated."""
    paths = [path.get("d", "") for path in svg.iter("path")]
    paths += (f"M{line.get('points', '')}" for line in svg.iter("polyline", "polygon"))
    for line in svg.iter("line"):
        paths.append("M" + " ".join(line.get(name, "0") for name in ("x1", "y1", "x2", "y2")))
    is_turned = any("rotate" in node.get("transform", "") for node in svg.iter("*"))
    return () if is_turned else tuple(paths)
