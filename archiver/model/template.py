"""What was learned from a site's first pages: plain data that is an input of each conversion."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

SAMPLE_PAGES = 40  # a template is learned from at most this many
FEWEST_PAGES = 3

_TITLE_SEPARATOR = re.compile(r"(\s+(?:[-–—·•»«⋆~/>]|::|--)\s+|\s*[|｜]\s*)")
_WORD = re.compile(r"\w+")
_MOST_TITLE_PARTS = 8


class FrameSlot(NamedTuple):
    """A place in the page's tree that holds a part of the frame, such as the menu or the footer."""

    most_words: int  # a page that has more there has text of its own there. Links count only with `labels`
    labels: tuple[int, ...] = ()  # if any, a page must have one of these link labels there
    kept_on: int = 0  # the one page that keeps the slot's text, or 0


@dataclass(frozen=True)
class SiteTemplate:
    """The frames of all the site's kinds of page. Each number that names something is a `checksum`."""

    names: frozenset[int] = frozenset()  # the classes and ids that recur
    slots: Mapping[int, FrameSlot] = field(default_factory=dict)
    texts: frozenset[int] = frozenset()  # the texts that the frame repeats
    containers: frozenset[int] = frozenset()  # the paths of the boxes that hold the content
    cluttered: frozenset[int] = frozenset()  # the containers that hold much else too; 0 for unknown ones
    title_parts: frozenset[int] = frozenset()  # the site's name and slogan, as titles give them
    descriptions: frozenset[int] = frozenset()  # those that describe the site, and not a page
    start_page: int = 0
    page: int = 0  # the page that is being converted: see `for_page`

    def for_page(self, key: str) -> "SiteTemplate":
        return replace(self, page=checksum(key))

    def is_named_in(self, title: str) -> bool:
        """Whether a part of the title is the site's name or slogan."""
        return not self.title_parts.isdisjoint(map(checksum, title_keys(title)))

    def own_description(self, declared: Iterable[str]) -> str:
        """A description that many pages share is the site's, and only the start page keeps it."""
        shared = self.descriptions if self.page != self.start_page else ()
        return next((text for text in declared if checksum(text) not in shared), "")

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.to_json()).encode()).hexdigest()[:16]

    def to_json(self) -> dict[str, Any]:
        sets = {name: sorted(value) for name, value in asdict(self).items() if isinstance(value, frozenset)}
        slots = [[key, most, list(labels), page] for key, (most, labels, page) in sorted(self.slots.items())]
        return {**sets, "slots": slots, "start_page": self.start_page}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "SiteTemplate":
        """Raises KeyError, TypeError or ValueError for anything that `to_json` did not give."""
        names = ("names", "texts", "containers", "cluttered", "title_parts", "descriptions")
        sets: dict[str, Any] = {name: frozenset(map(int, data[name])) for name in names}
        slots = {
            int(key): FrameSlot(int(most), tuple(map(int, labels)), int(page))
            for key, most, labels, page in data["slots"]
        }
        return cls(**sets, slots=slots, start_page=int(data["start_page"]))


def split_title(title: str) -> list[str]:
    """The title's parts, with the separators between them."""
    return _TITLE_SEPARATOR.split(title, _MOST_TITLE_PARTS)


def title_key(text: str) -> str:
    """What is compared of a title or a part of one: its letters and digits."""
    return "".join(_WORD.findall(text.lower()))


def title_keys(title: str) -> set[str]:
    return set(map(title_key, split_title(title)[::2])) - {""}


def checksum(text: str, prefix: int = 0) -> int:
    """Templates hold checksums, so that no text from behind a login is stored in one."""
    return zlib.crc32(text.encode(errors="replace"), prefix)
