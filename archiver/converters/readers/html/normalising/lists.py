"""The numbers of lists that do not simply count up in digits."""

import re

from archiver.converters.document import Element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.index import Index

_INTEGER = re.compile(r"\s*([-+]?[0-9]{1,9})")
_STYLE_WORD = re.compile(r"[\w-]+")


def number_lists(page: Index) -> None:
    """Markdown counts only in digits from 0 on, so any other label starts the text of a bullet."""
    for listing in page.select(markup.NUMBERED_LISTS):
        numerals, numbers = _numerals(listing), _numbers(listing)
        if numerals or min(numbers.values(), default=0) < 0:
            from archiver.converters.readers.office.flow.numbering import spelled  # few sites need it

            listing.tag = "ul"
            for item, number in numbers.items():
                _label(item, f"{spelled(number, numerals)}. ")
        elif listing.get("reversed") is not None:
            for item, number in numbers.items():
                item.set("value", str(number))


def _numerals(listing: Element) -> str:
    """The name of the list's numbering format, or "" for digits."""
    words = _STYLE_WORD.findall(f"{listing.get('style', '')} {listing.get('class', '')}")
    names = [*(word for word in words if len(word) > 1), listing.get("type", "")]
    return next((markup.NUMERALS[name] for name in names if name in markup.NUMERALS), "")


def _numbers(listing: Element) -> dict[Element, int]:
    items, numbers = listing.findall("li"), {}
    step = 1 if listing.get("reversed") is None else -1
    number = _integer(listing, "start", 1 if step == 1 else len(items))
    for item in items:
        numbers[item] = _integer(item, "value", number)
        number = numbers[item] + step
    return numbers


def _integer(node: Element, attribute: str, default: int) -> int:
    return int(found[1]) if (found := _INTEGER.match(node.get(attribute, ""))) else default


def _label(holder: Element, label: str) -> None:
    while not (holder.text or "").strip() and len(holder) and holder[0].tag in ("p", "div"):
        holder = holder[0]
    holder.text = label + (holder.text or "")
