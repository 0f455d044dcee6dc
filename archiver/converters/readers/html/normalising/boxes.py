"""Admonitions as alerts, and tabs and collapsed sections under their labels."""

import re
from collections import defaultdict
from itertools import islice

from archiver.converters.document import HEADINGS, Element, element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import (
    anchors_in,
    become,
    discard,
    has,
    make_label,
    prepend,
    words_of,
)
from archiver.converters.readers.html.index import Index

_TITLE = re.compile(markup.ADMONITION_TITLES, re.IGNORECASE)
_TITLE_TAGS = ("summary", "dt", *HEADINGS)
_TITLE_LENGTH = 120
_TAB_DEPTH = 5  # how far above a tab or its panel the element that holds both may be


def label_tabs(page: Index) -> None:
    """Move each tab's label into its panel, and show the panel."""
    if not (panels := page.select(markup.TAB_PANELS)):
        return
    tabs = page.select(markup.TAB_LABELS)
    pairs = _by_position(tabs, panels) | _by_reference(tabs, panels)
    # Carousels use the same roles, for dots beside pictures or for whole cards.
    pairs = {panel: tab for panel, tab in pairs.items() if _is_label(tab, panel)}
    labels = {panel: words_of(tab) for panel, tab in pairs.items()}
    for panel in panels:
        panel.set("role", "tabpanel")
        if label := labels.get(panel):
            prepend(panel, element("p", element("strong", label)))
    discard(tab for tab in pairs.values() if not has(tab, *HEADINGS))


def _is_label(tab: Element, panel: Element) -> bool:
    is_apart = tab is not panel and tab not in panel.iterancestors()
    return is_apart and len(words_of(tab)) <= _TITLE_LENGTH and bool(words_of(panel))


def _by_reference(tabs: list[Element], panels: list[Element]) -> dict[Element, Element]:
    names = ("id", "aria-controls", "href", "data-bs-target", "data-target")
    named = {(name == "id", tab.get(name, "").lstrip("#")): tab for tab in tabs for name in names}
    pairs = {}
    for panel in panels:
        for key in ((False, panel.get("id", "")), (True, panel.get("aria-labelledby", ""))):
            if key[1] and key in named:
                pairs[panel] = named[key]
    return pairs


def _by_position(tabs: list[Element], panels: list[Element]) -> dict[Element, Element]:
    """Pair sibling panels with the nearest tabs, if there are as many."""
    tabs_under, siblings, boundaries = defaultdict(list), defaultdict(list), set(panels)
    for tab in tabs:
        for ancestor in islice(tab.iterancestors(), _TAB_DEPTH):
            tabs_under[ancestor].append(tab)
            if ancestor in boundaries:
                break
    for panel in panels:
        siblings[panel.getparent()].append(panel)
    pairs: dict[Element, Element] = {}
    for group in siblings.values():
        nearest = (tabs_under[above] for above in islice(group[0].iterancestors(), _TAB_DEPTH))
        if len(own_tabs := next(filter(None, nearest), [])) == len(group):
            pairs.update(zip(group, own_tabs, strict=True))
    return pairs


def normalise_boxes(page: Index) -> None:
    for box in page.select(markup.ADMONITIONS):
        words = set(re.split(r"[\s_-]+", box.get("class", "").lower()))
        kind = next((kind for kind, names in markup.ALERT_WORDS.items() if names & words), "")
        if (
            kind
            and box.tag in ("div", "aside", "section", "blockquote", "details", "dl")
            and not has(box, "h1")
        ):
            _make_alert(box, kind)
    for label in page.select(markup.LABELS):
        make_label(label)


def _make_alert(box: Element, kind: str) -> None:
    if "admonitionblock" in box.get("class", "") or box.find("table/tbody/tr/td/img") is not None:
        _unpack_table(box)
    if (title := _title(box)) is not None:
        if (label := words_of(title).lower().strip(" :!.")) in markup.ALERT_WORDS:
            kind = label
            become(title, "span", *anchors_in(title))
        else:
            make_label(title)
    if box.tag == "dl":
        for part in box.iterchildren("dt", "dd"):
            part.tag = "div"
    box.tag = "blockquote"
    box.set("data-alert", kind)


def _unpack_table(box: Element) -> None:
    """AsciiDoc and DocBook set an icon beside the text with a table."""
    for table in box.iterchildren("table"):
        table.set("role", "presentation")
        discard(table.findall("tbody/tr[1]/td[1]/img"))
        for header in table.findall("tbody/tr[1]/th"):
            header.set("class", "title")


def _title(box: Element) -> Element | None:
    """The element that holds the box's first words, if it is marked as a title."""
    for node in islice(box.iterdescendants(), 12):
        if (previous := node.getprevious()) is not None and (previous.tail or "").strip():
            break
        is_title = node.tag in _TITLE_TAGS or _TITLE.search(node.get("class", ""))
        if is_title and 0 < len(words_of(node)) <= _TITLE_LENGTH:
            return node
        if (node.text or "").strip():
            break
    return None
