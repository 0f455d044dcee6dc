"""The terms by which the classifier's vocabulary knows a box's name and a block's text."""

import re

from archiver.converters.readers.html.content.outline import Box

_NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}")
_TEXT_PART = re.compile(r"[^\W\d]+|\d|[^\w\s]")
_DIGITS = re.compile(r"\d+")


def name_of(box: Box) -> str:
    return f"{box.tag} {box.name}"


def name_terms(name: str) -> list[str]:
    """The tag, and the words of the classes: `postFooter` and `post-footer` give the same."""
    tag, _, rest = name.partition(" ")
    return [f"<{tag}", *" ".join(_NAME_PART.findall(rest, 0, 200)).lower().split()]


def text_terms(block: Box) -> list[str]:
    """The opening words, with the first once more under a mark of its own."""
    words = _TEXT_PART.findall(_DIGITS.sub("0", block.text[:120].lower()))
    inline = [f".{part}" for part in name_terms(block.first_inline)]
    return [f"^{words[0]}", *words, *inline] if words else inline
