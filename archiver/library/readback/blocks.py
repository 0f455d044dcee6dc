"""Markdown as a stream of leaf blocks, by CommonMark's rules for lists, quotes, code and HTML.

A full parser gives no source positions for links, holds the whole page in memory, and is slower.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

Kind = Literal["blank", "paragraph", "heading", "rule", "code", "header", "row", "html"]


class Block(NamedTuple):
    """A table comes row by row after its `header`, and HTML line by line."""

    kind: Kind
    source: str  # whole lines: the sources of all blocks add up to the page
    text: str  # less the markers of lists, quotes, headings and fences
    within: tuple[int, ...] = ()  # the list items and quotes around it that began in earlier blocks
    level: int = 0  # of a heading


_QUOTE = 0  # among the containers; a list item or footnote stands there as the width of its indentation
_DEEPEST = 100
_QUOTE_MARKER = re.compile(r" {0,3}> ?")
_CONTAINER = re.compile(
    r" {0,3}(?:(?P<quote>> ?)|(?P<note>\[\^[^\]\s]+\]: *)"
    r"|(?:[-+*]|(?P<number>\d{1,9})[.)])(?: {1,4}(?=[^ ])|(?P<empty>(?= *$))| ))"
)
_RULE = r"(?:(?:- *+){3,}+|(?:\* *+){3,}+|(?:_ *+){3,}+)$"
_IS_RULE = re.compile(f" {{0,3}}{_RULE}").match
_BLOCK_TAGS = (
    "address|article|aside|blockquote|caption|center|col|colgroup|dd|details|dialog|div|dl|dt|fieldset"
    "|figcaption|figure|footer|form|h[1-6]|header|hr|iframe|li|main|nav|ol|p|section|summary|table|tbody|td"
    "|tfoot|th|thead|tr|ul"
)
_LEAF = re.compile(
    rf"(?P<blank> *$)|(?P<indented>    )| *(?:(?P<heading>#{{1,6}})(?: +|$)|(?P<rule>{_RULE})"
    r"|(?P<fence>`{3,}+(?!.*`)|~{3,})|(?P<raw><(?:pre|script|style|textarea)(?![^ >])|<!--)"
    rf"|(?P<html></?(?:{_BLOCK_TAGS})(?![^ />]))|(?P<tag></?[a-z][a-z0-9-]*(?: [^<>]*)?/?> *$))",
    re.IGNORECASE,
)
_RAW_END = re.compile(r"</(?:pre|script|style|textarea)>", re.IGNORECASE)
_COMMENT_END = re.compile("-->")
_UNDERLINE = re.compile(r" {0,3}(?:(=+)|-+) *")
_DELIMITER_ROW = re.compile(r"(?=.*\|) {0,3}\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|? *")
_CLOSING_HASHES = re.compile(r"(?<![^ ])#++ *$")
_MARKERS = frozenset(" >-+*[#_`~<=0123456789")  # what starts any block but a paragraph


def read_blocks(lines: Iterable[str]) -> Iterator[Block]:
    scanner = _Scanner()
    for line in lines:
        scanner.feed(line)
        if scanner.done:
            yield from scanner.done
            scanner.done.clear()
    scanner.close()
    yield from scanner.done


def unindented(source: str, within: tuple[int, ...]) -> str:
    """A block's source, taken out of the list items among these containers. Quotes stay."""
    if not any(within):
        return source
    prefix = "".join("((?: {0,3}> ?)?)" if width == _QUOTE else f" {{0,{width}}}" for width in within)
    return re.sub(f"(?m)^{prefix}", lambda match: "".join(match.groups()), source)


class _Scanner:
    def __init__(self) -> None:
        self.done: list[Block] = []
        self._containers: list[int] = []
        self._within: tuple[int, ...] = ()
        self._open = ""  # paragraph, table, html, fence, raw or indented
        self._end = _RAW_END  # of a fence or of raw HTML
        self._source: list[str] = []
        self._text: list[str] = []

    def feed(self, line: str) -> None:
        rest = line.removesuffix("\n")
        rest, kept = self._enter(rest.expandtabs(4) if "\t" in rest else rest)
        is_inside = kept == len(self._containers)
        if self._open and is_inside and self._continues(line, rest):
            return
        opened: list[int] = []
        leaf = None
        if not rest or rest[0] in _MARKERS:
            rest = _open_containers(rest, opened, interrupts=is_inside and self._open == "paragraph")
            leaf = _LEAF.match(rest)
        start = leaf.lastgroup if leaf else None
        if self._open == "paragraph" and not opened and start in (None, "indented", "tag"):
            self._add(line, rest)
        elif self._open == "table" and is_inside and not opened and not leaf:
            self._emit("row", line, rest)
        else:
            self.close()
            self._within = tuple(self._containers[:kept])
            self._containers[kept:] = opened
            self._start(line, rest, leaf)

    def close(self) -> None:
        if self._source:
            self._finish("paragraph" if self._open == "paragraph" else "code")
        self._open = ""

    def _enter(self, rest: str) -> tuple[str, int]:
        """The line less the prefixes of the open containers, and how many of those it continues."""
        for kept, width in enumerate(self._containers):
            if width != _QUOTE and not rest[:width].strip(" "):
                rest = rest[width:]
            elif width == _QUOTE and (marker := _QUOTE_MARKER.match(rest)):
                rest = rest[marker.end() :]
            else:
                return rest, kept
        return rest, len(self._containers)

    def _continues(self, line: str, rest: str) -> bool:
        """Take the line, if it belongs to the open block whatever else it looks like."""
        if self._open in ("fence", "raw"):
            is_last = (self._end.fullmatch if self._open == "fence" else self._end.search)(rest)
            self._add(line, "" if is_last and self._open == "fence" else rest)
            if is_last:
                self.close()
        elif self._open == "indented" and not rest[:4].strip(" "):
            self._add(line, rest)
        elif self._open == "html" and rest.strip(" "):
            self._emit("html", line, rest)
        elif self._open == "paragraph" and (underline := _UNDERLINE.fullmatch(rest)):
            self._source.append(line)
            self._finish("heading", 1 if underline[1] else 2)
            self._open = ""
        elif self._open == "paragraph" and "|" in self._text[-1] and _DELIMITER_ROW.fullmatch(rest):
            header = self._source.pop() + line, self._text.pop()
            self.close()
            self._emit("header", *header)
            self._open = "table"
        else:
            return False
        return True

    def _start(self, line: str, rest: str, leaf: re.Match[str] | None) -> None:
        if not leaf or leaf["indented"]:
            self._open = "indented" if leaf else "paragraph"
            self._add(line, rest)
        elif hashes := leaf["heading"]:
            self._emit("heading", line, _CLOSING_HASHES.sub("", rest[leaf.end() :]), len(hashes))
        elif fence := leaf["fence"]:
            self._open, self._end = "fence", re.compile(f" {{0,3}}{fence[0]}{{{len(fence)},}} *")
            self._add(line, "")
        elif raw := leaf["raw"]:
            self._open, self._end = "raw", _COMMENT_END if raw == "<!--" else _RAW_END
            self._continues(line, rest)
        elif leaf["html"] or leaf["tag"]:
            self._open = "html"
            self._continues(line, rest)
        else:
            self._emit("rule" if leaf["rule"] else "blank", line, "")

    def _add(self, line: str, rest: str) -> None:
        self._source.append(line)
        self._text.append(rest)

    def _finish(self, kind: Kind, level: int = 0) -> None:
        self._emit(kind, "".join(self._source), "\n".join(self._text), level)
        self._source, self._text = [], []

    def _emit(self, kind: Kind, source: str, text: str, level: int = 0) -> None:
        self.done.append(Block(kind, source, text, self._within, level))
        self._within = tuple(self._containers)


def _open_containers(rest: str, opened: list[int], interrupts: bool) -> str:
    """Add to `opened` the containers that the line starts, and return what follows their markers."""
    while len(opened) < _DEEPEST and (marker := _CONTAINER.match(rest)) and not _IS_RULE(rest):
        is_empty = marker["empty"] is not None
        if interrupts and not opened and (is_empty or int(marker["number"] or 1) != 1):
            break
        opened.append(_QUOTE if marker["quote"] else 4 if marker["note"] else marker.end() + is_empty)
        rest = rest[marker.end() :]
    return rest
