"""Footnotes: listed at the end under their own numbers, each with a link back."""

from urllib.parse import unquote

from lxml.html import HtmlElement
from lxml.html import builder as tags

REFERENCE = "footnote-reference"
_DEFINITION = "footnote-definition"


def gather(root: HtmlElement, classes: dict[HtmlElement, str]) -> None:
    """The parser's ids are the bare labels, which a heading such as "1" has too. These have a colon."""
    numbers: dict[str, str] = {}
    for element, name in classes.items():
        if name == REFERENCE and (link := element.find("a")) is not None:
            label = unquote(link.get("href", "").partition("#")[2]).lower()
            if label not in numbers:
                numbers[label] = label if label.isdecimal() else link.text or label
                link.set("id", f"note-reference:{numbers[label]}")
            link.text = numbers[label]
            link.attrib.update({"href": f"#note:{link.text}", "class": "note", "role": "doc-noteref"})
    notes = tags.OL()
    for element, name in classes.items():
        if name == _DEFINITION and (mark := element.find("sup")) is not None:
            label = element.get("id", "").lower()
            number = numbers.get(label) or mark.text or ""
            element.remove(mark)
            element.tag = "li"
            element.attrib.update({"id": f"note:{number}", "value": number})
            if label in numbers:
                back = {"href": f"#note-reference:{number}", "aria-label": "Back to the text"}
                last = element[-1] if len(element) and element[-1].tag == "p" else element
                last.append(tags.A(tags.CLASS("back"), back, "↑"))
            notes.append(element)
    if len(notes):
        root.append(tags.E.section(tags.CLASS("footnotes"), {"aria-label": "Footnotes"}, notes))
