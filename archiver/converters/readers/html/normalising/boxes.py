"""Admonitions as alerts, and tabs and collapsed sections under their labels."""

import re
from collections import defaultdict
from itertools import chain, groupby, islice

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
_BOX_TAGS = ("div", "aside", "section", "blockquote", "details", "dl", "figure")
_COLOUR = re.compile(r"bg-([a-z]+)-\d|([a-z]+)_background")
_TITLE_LENGTH = 120
_TAB_DEPTH = 5  # how far above a tab or its panel the element that holds both may be


def label_tabs(page: Index) -> None:
    """Move each tab's label into its panel, and show the panel."""
    if not (panels := page.select(markup.TAB_PANELS)):
        return
    tabs = page.select(markup.TAB_LABELS)
    pairs = _by_position(page, tabs, panels) | _by_reference(tabs, panels)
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
    has_content = words_of(panel) or (
        has(panel, "img") and words_of(tab)[-1:].isalpha() and not has(tab, "img")
    )
    return is_apart and len(words_of(tab)) <= _TITLE_LENGTH and bool(has_content)


def _by_reference(tabs: list[Element], panels: list[Element]) -> dict[Element, Element]:
    names = ("id", "aria-controls", "href", "data-bs-target", "data-target")
    named = {(name == "id", tab.get(name, "").lstrip("#")): tab for tab in tabs for name in names}
    pairs = {}
    for panel in panels:
        for key in ((False, panel.get("id", "")), (True, panel.get("aria-labelledby", ""))):
            if key[1] and key in named:
                pairs[panel] = named[key]
    return pairs


def _by_position(page: Index, tabs: list[Element], panels: list[Element]) -> dict[Element, Element]:
    """Pair each run of panels with the run of tabs beside it, if there are as many."""
    is_panel = set(panels).__contains__
    levels: defaultdict[Element | None, list[Element]] = defaultdict(list)  # by the panel that holds them
    for node in sorted([*tabs, *panels], key=page.position):
        levels[next(filter(is_panel, node.iterancestors()), None)].append(node)
    pairs: dict[Element, Element] = {}
    for nodes in levels.values():
        runs = [list(run) for _, run in groupby(nodes, is_panel)]
        if is_panel(nodes[0]) and len(runs) % 2:
            del runs[0]
        for run in zip(runs[::2], runs[1::2], strict=False):
            own_tabs, own_panels = sorted(run, key=lambda nodes: is_panel(nodes[0]))
            around = set(islice(own_panels[0].iterancestors(), _TAB_DEPTH))
            near = [tab for tab in own_tabs if not around.isdisjoint(islice(tab.iterancestors(), _TAB_DEPTH))]
            if len(near) == len(own_panels):
                pairs.update(zip(own_panels, near, strict=True))
    return pairs


def normalise_boxes(page: Index) -> None:
    for box in page.select(markup.ADMONITIONS):
        if (kind := _kind(box)) and box.tag in _BOX_TAGS and (box.tag == "figure" or not has(box, "h1")):
            _make_alert(box, kind)
    for label in page.select(markup.LABELS):
        make_label(label)


def _kind(box: Element) -> str:
    """The kind of alert that the box's class, type or colour stands for, or ""."""
    names = " ".join(box.get(name, "") for name in ("class", "data-callout-type", "data-type")).lower()
    if special := next((kind for name, kind in markup.ALERT_CLASSES.items() if name in names), ""):
        return special
    words = set(re.split(r"[\s_-]+", names)) | set(re.findall(r"--color-fd-(\w+)", box.get("style", "")))
    colours = (markup.ALERT_COLOURS.get("".join(groups), "") for groups in _COLOUR.findall(names))
    kinds = (kind for kind, others in markup.ALERT_WORDS.items() if others & words)
    defaults = (kind for word, kind in markup.DEFAULT_ALERTS.items() if word in words)
    return next(filter(None, chain(kinds, colours, defaults)), "")


def _make_alert(box: Element, kind: str) -> None:
    if (icon := box.find("div/span[@class='icon']")) is not None and len(box) == 2:
        _join_icon(box, icon)
    if "admonitionblock" in box.get("class", "") or box.find("table/tbody/tr/td/img") is not None:
        _unpack_table(box)
    if (title := _title(box)) is not None:
        if (label := words_of(title).lower().strip(" :!.")) in markup.PLAIN_ALERT_TITLES:
            kind = markup.PLAIN_ALERT_TITLES[label]
            become(title, "span", *anchors_in(title))
        else:
            make_label(title)
    if box.tag == "dl":
        for part in box.iterchildren("dt", "dd"):
            part.tag = "div"
    box.tag = "blockquote"
    box.set("data-alert", kind)


def _join_icon(box: Element, icon: Element) -> None:
    """Notion sets an emoji beside the text. It goes to the start of the text."""
    first = box[1]
    while not (first.text or "").strip() and len(first) and first[0].tag in ("p", "div"):
        first = first[0]
    first.text = f"{words_of(icon)} {first.text or ''}"
    become(icon, "span")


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
        is_title = node.tag in _TITLE_TAGS or bool(_TITLE.search(node.get("class", "")))
        if node.tag in ("p", "b") and words_of(node).lower() in markup.ALERT_WORDS:
            is_title = is_title or not (node.tail or "").strip()
        if is_title and 0 < len(words_of(node)) <= _TITLE_LENGTH:
            return node
        if (node.text or "").strip():
            break
    return None
