"""Where links land: on a heading's GitHub slug, else on an anchor before the next content."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from archiver import marks

_NOT_IN_SLUG = re.compile(r"[^\w\- ]")
_ANCHOR_MARK = re.compile(f"{marks.ANCHOR}[^{marks.ANCHOR_END}]*{marks.ANCHOR_END}")


class Anchors:
    """Fills `landings` with each id's slug, or "" where it has an anchor mark."""

    def __init__(self, landings: dict[str, str]) -> None:
        self._landings = landings
        self._waiting: list[str] = []
        self._repeats: Counter[str] = Counter()
        self._slugs: dict[str, None] = {}

    def expect(self, ids: Iterable[str]) -> None:
        """These ids belong to whatever content comes next."""
        for name in map(marks.anchor_name, ids):
            if name not in self._landings:
                self._landings[name] = ""
                self._waiting.append(name)

    def mark(self, gap: str = "") -> str:
        """The anchor for the content that starts here, if any id waits for it."""
        if not self._waiting:
            return ""
        waiting, self._waiting = self._waiting, []
        return marks.anchor(waiting, gap)

    def heading(self, text: str, is_plain: bool = True) -> str:
        """Give the waiting ids this heading's slug or, where that is not dependable, return their mark.

        Viewers disagree on the slug of a heading that holds more than text.
        """
        stem = slug(text)
        repeats = self._repeats[stem]
        self._repeats[stem] += 1
        name = f"{stem}-{repeats}" if repeats else stem
        is_taken = name in self._slugs or (self._landings.get(name) == "" and name not in self._waiting)
        if stem and not is_taken:
            self._slugs[name] = None
        if is_taken or not (stem and is_plain):
            return self.mark()
        self._landings.update(dict.fromkeys(self._waiting, name))
        self._waiting = []
        return ""

    def written_out(self, source_id: str) -> None:
        """Note an id that stands in the text already."""
        name = marks.anchor_name(source_id)
        self._landings.setdefault(name, source_id)

    def finish(self) -> None:
        for name in self._slugs:
            self.written_out(name)


def slug(heading: str) -> str:
    """As GitHub makes it: letters, marks, digits, `_` and `-`, in lower case, with `-` for each space."""
    text = heading.strip().lower()
    kept = _NOT_IN_SLUG.sub("", text) if text.isascii() else "".join(filter(_is_in_slug, text))
    return kept.replace(" ", "-")


def _is_in_slug(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LM" or category in ("Nd", "Nl", "Pc") or character in "- "


def without_anchors(text: str) -> str:
    return _ANCHOR_MARK.sub("", text) if marks.ANCHOR in text else text
