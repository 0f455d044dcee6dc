"""Maps each id to a link target: a heading's GitHub slug, or an anchor before the next content."""

import re
from collections.abc import Iterable

from archiver.model import marks

_ANCHOR_MARK = re.compile(f"{marks.ANCHOR}[^{marks.ANCHOR_END}]*{marks.ANCHOR_END}")


class AnchorTable:
    """Fills `slug_by_id` with each id's slug, or "" where it has an anchor mark."""

    def __init__(self, slug_by_id: dict[str, str]) -> None:
        self._slug_by_id = slug_by_id
        self._waiting: list[str] = []
        self._repeats: dict[str, int] = {}
        self._slugs: dict[str, None] = {}
        self._section = ""  # the latest heading's slug

    def add_ids(self, ids: Iterable[str]) -> None:
        """Queue ids for the next content that is written."""
        for name in map(marks.anchor_name, ids):
            if name not in self._slug_by_id:
                self._slug_by_id[name] = ""
                self._waiting.append(name)

    def mark(self, gap: str = "") -> str:
        """The anchor mark for the queued ids, or "" if there are none."""
        if not self._waiting:
            return ""
        waiting, self._waiting = self._waiting, []
        # A link would stop at an earlier heading of the same name, so such an id is renamed.
        displaced = {name for name in waiting if name in self._slugs and name != self._section}
        self._slug_by_id.update({name: name + marks.DISPLACED for name in displaced})
        return marks.anchor(waiting, gap, displaced)

    def heading(self, text: str, is_plain: bool = True) -> str:
        """Map the queued ids to this heading's slug or, if that is unreliable, return their anchor mark.

        Viewers disagree on the slug of a heading that holds more than text.
        """
        stem = marks.slug(text)
        repeats = self._repeats.get(stem, 0)
        self._repeats[stem] = repeats + 1
        name = f"{stem}-{repeats}" if repeats else stem
        is_taken = name in self._slugs or (self._slug_by_id.get(name) == "" and name not in self._waiting)
        if stem and not is_taken:
            self._slugs[name] = None
        self._section = "" if is_taken else name
        if is_taken or not (stem and is_plain):
            return self.mark()
        self._slug_by_id.update(dict.fromkeys(self._waiting, name))
        self._waiting = []
        return ""

    def written_out(self, source_id: str) -> None:
        """Record an id that the Markdown already contains."""
        name = marks.anchor_name(source_id)
        self._slug_by_id.setdefault(name, source_id)

    def finish(self) -> None:
        for name in self._slugs:
            self.written_out(name)


def without_anchors(text: str) -> str:
    return _ANCHOR_MARK.sub("", text) if marks.ANCHOR in text else text
