"""Leave out what a reader of the page never sees as text. What a click would show stays."""

import re

from lxml import etree

from archiver.converters.document import HEADINGS, Element, element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import (
    become,
    discard,
    has,
    is_crowded,
    is_hidden,
    is_in,
    prepend,
    text_of,
    words_of,
)
from archiver.converters.readers.html.index import Index

_PANEL = re.compile(markup.PANEL_WORDS, re.IGNORECASE)
_POPUP = re.compile(markup.POPUP_WORDS, re.IGNORECASE)
_TOGGLE = re.compile(markup.TOGGLE_WORDS, re.IGNORECASE)
_TOGGLE_KEYS = ("aria-controls", "data-target", "data-bs-target", "onclick")
_ID = re.compile(r"[^\s'\"#(),;]+")
_PROSE_LENGTH = 200
_BUTTON_LENGTH = 30
_CONTROLS = ("input", "select", "datalist", "rp")


def drop_scripts(page: Index, body: Element) -> None:
    for template in page.select("template[shadowrootmode], template[shadowroot]"):
        template.tag = "div"
    etree.strip_elements(body, "script", "style", "template", "title", "noembed", with_tail=False)


def drop_hidden(page: Index, body: Element) -> None:
    discard(page.select(markup.DECORATIONS))
    discard(node for node in page.select(markup.SCREEN_READER_TEXT) if not _is_needed(node))
    for button in page.select("button"):
        if (section := _opened_by(button, page)) is not None and not _is_title(button):
            section.set("role", "region")
            prepend(section, element("p", element("strong", words_of(button))))
    if hidden := [node for node in page.select(markup.HIDDEN) if is_hidden(node)]:
        controlled = _controlled_ids(page)
        for node in hidden:
            if not _can_be_shown(node, controlled):
                become(node, "span")
    for notice in page.select("noscript"):
        if "javascript" in (text := text_of(notice).lower()) and len(text) < 2 * _PROSE_LENGTH:
            become(notice, "span")
    _drop_controls(page, body)


def _is_needed(node: Element) -> bool:
    """Whether screen-reader text is a heading, or the only text of a link or a cell."""
    if node.tag in HEADINGS or (parent := node.getparent()) is None:
        return True
    return parent.tag in ("a", "td", "th") and not is_crowded(parent) and words_of(parent) == words_of(node)


def drop_permalinks(page: Index) -> None:
    """Remove the marks beside headings. Where such a link holds the heading's text, the text stays."""
    for link in page.select(markup.PERMALINKS):
        text = words_of(link).strip("#¶ ")
        heading = next(link.iterancestors(*HEADINGS), None) if text else None
        if has(link, *HEADINGS) or (heading is not None and text == words_of(heading).strip("#¶ ")):
            link.tag = "span"
        else:
            become(link, "span")


def _opened_by(button: Element, page: Index) -> Element | None:
    """The section that a home-made tab or accordion button shows: the one it names, or else the next."""
    if button.get("role") == "tab" or not any(map(str.isalnum, words_of(button))):
        return None
    named = (page.by_id(word) for name in _TOGGLE_KEYS for word in _ID.findall(button.get(name, "")))
    ends_a_row = (before := button.getprevious()) is not None and before.tag == "button"
    section = next((node for node in named if node is not None), None if ends_a_row else button.getnext())
    if section is None or section.tag not in ("div", "section") or _POPUP.search(_names(section)):
        return None
    purpose = " ".join(button.get(name, "") for name in ("class", "data-toggle", "data-bs-toggle"))
    is_toggle = _TOGGLE.search(purpose) or (button.get("onclick") and is_hidden(section))
    return section if is_toggle and section not in button.iterancestors() and words_of(section) else None


def _names(node: Element) -> str:
    return " ".join(node.get(name, "") for name in ("class", "id", "role"))


def _controlled_ids(page: Index) -> set[str]:
    """The words in the attributes of the page's toggles, which include the ids that they reveal."""
    toggles = page.select(", ".join(f"[{name}]" for name in _TOGGLE_KEYS))
    return {word for node in toggles for name in _TOGGLE_KEYS for word in _ID.findall(node.get(name, ""))}


def _can_be_shown(node: Element, controlled: set[str]) -> bool:
    names = _names(node)
    if node.get("hidden") == "until-found" or node.tag == "dd" or _PANEL.search(names):
        return True
    if _POPUP.search(names):
        return False
    if node.get("id") in controlled:
        return True
    return (
        node.tag == "pre"
        or has(node, "pre", "table", "figure", *HEADINGS)
        or len(words_of(node)) > _PROSE_LENGTH
    )


def _drop_controls(page: Index, body: Element) -> None:
    """Remove form controls and keep their labels."""
    folders = set(page.select(markup.FOLDER_BUTTONS))
    for button in page.select("button"):
        if button in folders or _is_title(button):
            button.tail = f" {button.tail or ''}"
        else:
            become(button, "span", "" if is_in(button, "pre") else " ")
    for control in list(body.iter(*_CONTROLS)) if page.had(*_CONTROLS) else ():
        become(control, "span", "" if control.tag == "rp" else " ")


def _is_title(button: Element) -> bool:
    """Whether a button holds content, as an accordion's question or a key named in a sentence does."""
    if button.get("aria-expanded") is not None or is_in(button, "p", "dt", *HEADINGS):
        return True
    if (after := button.getnext()) is not None and after.tag in ("ul", "ol") and is_in(button, "li"):
        return True  # a branch of a tree
    return has(button, "img", *HEADINGS) or len(words_of(button)) > _BUTTON_LENGTH
