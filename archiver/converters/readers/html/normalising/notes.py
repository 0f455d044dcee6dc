"""Footnotes. A reference whose note cannot be told for sure stays a link, which works too."""

import re
import string
from itertools import islice
from urllib.parse import unquote

from archiver.converters.document import HEADINGS, Element, element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import (
    anchors_in,
    become,
    classes_of,
    has,
    is_in,
    text_of,
    words_of,
)
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.resolver import Resolver

_MARK = re.compile(r"[\[(]?\s*((\w+ )?\d{1,4}|[a-zA-Z]|[ivx]+|[*†‡§¶#]+)\s*[\])]?\.?")
_NOTE_TAGS = ("li", "aside", "div", "p", "dd", "dt", "table", "section")
_PUNCTUATION = "↩↑^⤴\ufe0e\ufe0f [](),."


def normalise_notes(page: Index, body: Element, resolver: Resolver) -> None:
    """Each note moves to the end of the page."""
    references: dict[Element, list[Element]] = {}
    for link in _candidates(page, body, resolver):
        if (note := _note_of(link, page)) is not None:
            references.setdefault(note, []).append(link)
    # What holds other notes is a list of notes.
    lists = {above for note in references for above in note.iterancestors()}
    notes = {note: list(dict.fromkeys(links)) for note, links in references.items() if note not in lists}
    for key, (note, links) in enumerate(notes.items(), 1):
        body.append(_aside(note, links, str(key)))
    for key, span in enumerate(page.select(markup.INLINE_NOTES), len(notes) + 1):
        _inline_note(span, str(key), body)


def _candidates(page: Index, body: Element, resolver: Resolver) -> list[Element]:
    marks = page.select(f"{markup.NOTE_REFERENCES}, sup > a, a > sup")
    links = [mark if mark.tag == "a" else next(mark.iterancestors()) for mark in marks]
    here = f"{resolver.url}#"
    if resolver.url and any(resolver.target(link.get("href", "")).startswith(here) for link in links):
        # This page spells out its own address before each fragment.
        for link in body.iter("a"):
            if (target := resolver.target(link.get("href", ""))).startswith(here):
                link.set("href", target[len(here) - 1 :])
    return links


def _fragment(link: Element) -> str:
    href = link.get("href", "")
    return unquote(href[1:]) if href.startswith("#") else ""


def _note_of(link: Element, page: Index) -> Element | None:
    """The note that a link refers to, or None. A back link is told apart by coming after its target."""
    target = page.by_id(_fragment(link))
    if target is None or not _MARK.fullmatch(words_of(link)) or page.position(link) >= page.position(target):
        return None
    note = target if target.tag in _NOTE_TAGS else _opened_by(target)
    if note is None or has(note, *HEADINGS) or note in link.iterancestors():
        return None
    is_marked = any("note" in value or "ref" in value for value in (*link.values(), *note.values()))
    is_marked = is_marked or note.tag in ("li", "aside")
    if not is_marked and not _back_links(note, [link]):
        return None
    return _note_container(note)


def _opened_by(anchor: Element) -> Element | None:
    """The block that starts with this anchor."""
    block = next(anchor.iterancestors(*_NOTE_TAGS, *HEADINGS, "td"), None)
    if block is None or block.tag not in _NOTE_TAGS or (block.text or "").strip():
        return None
    return block if anchor in islice(block.iterdescendants(), 3) else None


def _note_container(note: Element) -> Element:
    """The element that holds the whole note, given its first paragraph."""
    parent = note.getparent()
    if note.tag != "p" or parent is None or note.getprevious() is not None:
        return note
    is_box = parent.tag in ("li", "aside") or "footnote" in classes_of(parent)
    return parent if is_box and not any(other.get("id") for other in note.itersiblings()) else note


def _back_links(note: Element, links: list[Element]) -> list[Element]:
    around = (node for link in links for node in (link.getprevious(), link.getparent(), *link.iter()))
    names = {node.get("id") for node in around if node is not None}
    return [link for link in note.iter("a") if _fragment(link) in names]


def _aside(note: Element, links: list[Element], key: str) -> Element:
    aside = element("aside", data_note=key)
    parts = [note]
    if note.tag == "dt" and (definition := note.getnext()) is not None and definition.tag == "dd":
        parts.append(definition)
        if _is_label(note):
            become(note, "dt", *anchors_in(note))
    mark = words_of(links[0]).strip("[]().")
    for part in parts:
        _drop_labels(part, links, mark)
        moved = element("table" if part.tag == "table" else "div", role="presentation")
        moved.text = part.text
        moved.extend(list(part))
        if name := part.get("id"):
            moved.set("id", name)
        aside.append(moved)
        part.clear(keep_tail=True)
        part.tag = "li" if part.tag == "li" else "div"  # an empty item keeps the others' numbers
    for link in links:
        _reference(link, key)
    return aside


def _drop_labels(note: Element, links: list[Element], mark: str) -> None:
    """Remove the note's number and its back links."""
    back_links = set(_back_links(note, links))
    for node in list(note.iterdescendants()):
        if _is_label(node) or (node in back_links and words_of(node).strip(_PUNCTUATION) in ("", mark)):
            become(node, "span", *anchors_in(node))
            node.tail = re.sub(r"^[.:]\s", "", node.tail or "")


def _is_label(node: Element) -> bool:
    leads_back = _fragment(node) and "back" in " ".join(node.keys() + node.values())
    if not leads_back and markup.NOTE_LABELS.isdisjoint(classes_of(node)):
        return False
    return not words_of(node).strip(_PUNCTUATION + string.digits) or bool(_MARK.fullmatch(words_of(node)))


def _reference(link: Element, key: str) -> None:
    outer = link.getparent()
    if outer is not None and outer.tag == "sup" and not has(outer, "img"):
        outer.tag = "span"
        if len(outer) <= 2 and (outer.text or "").strip() == "[" and (link.tail or "").strip() == "]":
            outer.text = link.tail = None
    become(link, "span", *anchors_in(link), element("sup", data_note=key))


def _inline_note(span: Element, key: str, body: Element) -> None:
    """AsciiDoc writes a note in brackets where it is cited, and a script moves it."""
    if len(span) < 2 or span[0].tag != "br" or not text_of(span).startswith("[") or is_in(span, "aside"):
        return
    span[0].tail = (span[0].tail or "").removeprefix("[")
    span[-2].tail = (span[-2].tail or "").removesuffix("]")
    body.append(element("aside", span[0].tail or "", *span[1:-1], data_note=key))
    become(span, "span", element("sup", data_note=key))
