"""Link targets and anchors, left symbolic in Markdown until the whole site is known.

Marks are made of control characters, which the writer removes from all text. So the linker finds
them without parsing Markdown, and no page can forge one.
"""

import re
import unicodedata
from collections.abc import Callable, Container, Iterator, Mapping
from functools import lru_cache
from urllib.parse import unquote

from archiver.model.blob import Blob

LINK, IMAGE, TARGET_END = "\x01", "\x02", "\x03"
ANCHOR, ANCHOR_GAP, ANCHOR_END = "\x04", "\x05", "\x06"
DISPLACED = ":2"  # ends the written name of an anchor whose id a heading has as its slug
ASSET = "asset:"  # an image target that names one of the document's own assets

_TARGET = re.compile(f"([{LINK}{IMAGE}])([^{TARGET_END}]*){TARGET_END}")
_ANCHOR = re.compile(f"{ANCHOR}([^{ANCHOR_GAP}]*){ANCHOR_GAP}([^{ANCHOR_END}]*){ANCHOR_END}")
_UNSAFE_IN_MARK = re.compile(r"[\x00-\x20\x7f\"<>\\`|]")
_UNSAFE_IN_ID = re.compile(r"[^A-Za-z0-9\w\-.:~/@!+,;=]")  # ranges are tried far quicker than \w
_NOT_IN_SLUG = re.compile(r"[^\w\- ]")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_BALANCED = re.compile(r"[^()]*(?:\([^()]*\)[^()]*)*")


def link(target: str) -> str:
    """A link's destination: an absolute URL, "#id" within the page, or a local file's relative path."""
    return f"{LINK}{_UNSAFE_IN_MARK.sub(_percent, target)}{TARGET_END}"


def image(target: str) -> str:
    """An image's destination: as for a link, or ASSET and a name."""
    return f"{IMAGE}{_UNSAFE_IN_MARK.sub(_percent, target)}{TARGET_END}"


def anchor(ids: list[str], gap: str = "", displaced: Container[str] = ()) -> str:
    """A place that links may land on. It vanishes, with its `gap`, unless something links to it.

    An anchor that needs a paragraph of its own has a blank line as its gap; whatever indentation
    is later put into that gap vanishes with it.
    """
    names = (anchor_name(name) + "#" * (name in displaced) for name in ids)  # no name holds a "#"
    return f"{ANCHOR}{' '.join(names)}{ANCHOR_GAP}{gap}{ANCHOR_END}"


def anchor_name(source_id: str) -> str:
    """An id as it stands in marks, in `Draft.anchors` and in the Markdown: safe without any quoting."""
    return _UNSAFE_IN_ID.sub(_dashed, source_id)


def _dashed(match: re.Match[str]) -> str:
    return f"-{ord(match[0]):x}"


def slug(heading: str) -> str:
    """As GitHub makes it: letters, marks, digits, `_` and `-`, in lower case, with `-` for each space."""
    text = heading.strip().lower()
    kept = _NOT_IN_SLUG.sub("", text) if text.isascii() else "".join(filter(_is_in_slug, text))
    return kept.replace(" ", "-")


def unique_slug(stem: str, repeats: dict[str, int]) -> str:
    """Numbered as GitHub does it. `repeats` has the page's earlier slugs, and gets this one."""
    unique = stem
    while unique in repeats:
        repeats[stem] += 1
        unique = f"{stem}-{repeats[stem]}"
    repeats[unique] = 0
    return unique


@lru_cache(1 << 12)
def _is_in_slug(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LM" or category in ("Nd", "Nl", "Pc") or character in "- "


def targets(text: str, kind: str) -> list[str]:
    """The target of each mark of a kind: LINK or IMAGE."""
    return [rest[: rest.index(TARGET_END)] for rest in text.split(kind)[1:]]


def pieces(text: Blob) -> Iterator[str]:
    """A draft's text in pieces of bounded size, none of which cuts a mark."""
    with text.open() as file:
        while piece := file.read(1 << 20):
            piece += file.readline()
            while piece.rfind(ANCHOR.encode()) > piece.rfind(ANCHOR_END.encode()) and (
                line := file.readline()
            ):
                piece += line
            yield piece.decode()


def resolve(text: str, destination: Callable[[str, str], str], linked_ids: Container[str]) -> str:
    """Finished Markdown. `destination` is given each mark's kind and target."""

    def write_anchor(match: re.Match[str]) -> str:
        names = (name.replace("#", DISPLACED) for name in match[1].split() if name.rstrip("#") in linked_ids)
        tags = "".join(f'<a id="{name}"></a>' for name in names)
        return tags and tags + match[2]

    if ANCHOR in text:
        text = _ANCHOR.sub(write_anchor, text)
    if TARGET_END not in text:
        return text
    parts = _TARGET.split(text)  # text, kind, target, text, and so on
    parts[2::3] = map(quoted, map(destination, parts[1::3], parts[2::3]))
    del parts[1::3]
    return "".join(parts)


def quoted(url: str) -> str:
    """A URL in the one spelling that is right both in Markdown and in an HTML attribute."""
    if ("(" in url or ")" in url) and not _BALANCED.fullmatch(url):
        url = url.replace("(", "%28").replace(")", "%29")
    return _ENTITY.sub("&amp;", url) if "&" in url else url


def _percent(match: re.Match[str]) -> str:
    return f"%{ord(match[0]):02X}"


@lru_cache(1 << 12)
def anchor_of(target: str) -> str:
    """The id that a target's fragment names, or "" if it has none."""
    fragment = target.partition("#")[2].partition(":~:")[0]  # after ":~:" comes text to search for
    return fragment and anchor_name(unquote(fragment))


def fragment(anchor: str, anchors: Mapping[str, str]) -> str:
    """The "#fragment" that lands on an anchor of a page, or "" if the page lacks it."""
    return f"#{anchors[anchor] or anchor}" if anchor in anchors else ""
