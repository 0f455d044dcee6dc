"""A query's terms, and the one spelling in which they are compared with text."""

import re
import unicodedata
from itertools import islice

from archiver.model.errors import one_line

# Accents, Hebrew and Arabic vowel points, and what is invisible. Other marks, as in Hindi, tell words apart.
_IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\xad\u200b-\u200f\u2060\ufe0f\ufeff]")
_TYPED_AS = {
    "‘": "'",
    "’": "'",
    "“": '"',
    "”": '"',
    "‐": "-",
    "−": "-",
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ı": "i",
}
_TERM = re.compile(r'(?<!\S)"([^"]+)"(?!\S)|(\S+)')
_LETTER = "[0-9a-z_\xdf-\u0dff]"  # of the scripts that put spaces between words
_MOST_COUNTED = 200
_PLURAL, _PART = 0.8, 0.04  # what such a match is worth beside a whole word


def fold(text: str) -> str:
    """The text without case, accents and typographic variants. Its line and page breaks stay."""
    if text.isascii():
        return text.lower()
    text = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    for printed, typed in _TYPED_AS.items():
        text = text.replace(printed, typed)
    return unicodedata.normalize("NFC", text)


class Term:
    """A word or phrase, to be found in folded text."""

    def __init__(self, text: str) -> None:
        self.text = text
        literal = re.escape(text)
        # The literal comes first, since that lets the pattern skip ahead quickly.
        start = f"(?<!{_LETTER}{literal})" if re.match(_LETTER, text) else ""
        self.is_short = len(text) < 3  # and so a part of countless words
        ending = "" if self.is_short else "(e?s)?"
        end = f"{ending}(?!{_LETTER})" if re.match(_LETTER, text[-1]) else ""
        self.whole = re.compile(literal + start + end)

    def matches(self, folded: str) -> tuple[float, int]:
        """The worth of the best match, from 0 for none to 1 for a whole word, and the number of its like."""
        if self.text not in folded:
            return 0.0, 0
        plurals = [match.lastindex for match in islice(self.whole.finditer(folded), _MOST_COUNTED)]
        if not plurals:
            return _PART, folded.count(self.text)
        return _PLURAL if all(plurals) else 1.0, len(plurals)


def parse(query: str) -> list[Term]:
    """Spaces part the terms, except between double quotes. All other punctuation is text."""
    found = (" ".join((phrase or word).split()) for phrase, word in _TERM.findall(fold(one_line(query))))
    return [Term(text) for text in dict.fromkeys(found) if text]
