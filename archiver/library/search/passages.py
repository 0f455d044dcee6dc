"""A page as search ranks it: passages of the text that it shows.

A passage is a section or, within one, a definition, a row that defines something, or a few paragraphs.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from archiver.library.readback import inline
from archiver.library.readback.blocks import Block
from archiver.library.sections import read_sections, starts_item

_FULL_CHARACTERS = 900  # a passage this long takes no further block
_LONGEST_BLOCK = 3000
_LONGEST_TERM = 300
_AROUND_LINK = 160  # characters
_MOST_LINKS = 12  # in a block that says something about each
_GAPS = ("\n\n", "\n", ". ", "。", " ")
_TERM_START = re.compile(r"(?:<a id[^>]*></a>)*(?:\*?`|\*\*|\[`[^\]]*\]\(#)|<a id")
_NAMED_CODE = re.compile(r"(?:<a id[^>]*></a>)+\**`").match
_TERM_END = re.compile(r"<br>|(?<=[`*]):? [-–—] |(?<=[`*]): ")
_ARGUMENTS = re.compile(r"\s?\((?:[^()]|\([^()]*\))*\)|<[^<>]*>|[=→].*")
_NAME = re.compile(r"[^\s,;|/\[\]()]*[^\s,;|/\[\]().:]")
_DOT = re.compile(r"(?:\.|::)(?=[^\W\d])")
_SUBJECT_END = re.compile(r" [—–|-] |: ")  # "os — Interfaces" is about `os`
_IS_IDENTIFIER = re.compile(r"[-_.:@$]|[a-z][A-Z]").search
_SECTION_NUMBER = re.compile(r"^(?:[A-Z]\.)?[\d.]+\s")


class PageLink(NamedTuple):
    file: str
    text: str
    sentence: str  # around it


@dataclass
class Passage:
    headings: list[str]
    anchor: str  # `file#anchor` lands on it, or on the nearest place above it
    label: str = ""  # the heading or the term that it starts with
    lines: list[str] = field(default_factory=list)  # a block each, the label's too
    ids: list[str] = field(default_factory=list)  # its anchors
    links: list[PageLink] = field(default_factory=list)
    size: int = 0
    is_term: bool = False

    @property
    def link_share(self) -> float:
        return min(1.0, sum(len(link.text) for link in self.links) / (self.size + 1))

    def names(self) -> list[str]:
        """What it may define: `os.path.join(a, b)` gives `os.path.join`, `path.join` and `join`."""
        label = _ARGUMENTS.sub("", _SECTION_NUMBER.sub("", self.label))
        if "[no-]" in label:
            label = f"{label.replace('[no-]', '')} {label.replace('[no-]', 'no-')}"
        names = _NAME.findall(label)
        if not self.is_term:  # of a heading's words, only a lone one, or an identifier, is a name
            subject = _NAME.findall(_SUBJECT_END.split(label)[0])
            names = [name for name in names if [name] == subject or _IS_IDENTIFIER(name)]
        names += self.ids
        return list(
            dict.fromkeys(names + [name[dot.end() :] for name in names for dot in _DOT.finditer(name)])
        )


def read_passages(blocks: Iterable[Block]) -> Iterator[Passage]:
    ids: list[str] = []  # an anchor by itself names the next block
    opens_cell, previous_tag = False, ""  # the first cell in a row of an HTML table
    for section, own_blocks in read_sections(blocks):
        passage = Passage(section.headings, section.anchor)
        for block in own_blocks:
            if block.kind == "blank":
                continue
            if block.kind == "html":
                opens_cell = "<td" in block.text and previous_tag.startswith("<tr")
                previous_tag = block.text
            ids += inline.anchors(block)
            text = inline.without_base64(block.text if block.kind == "code" else inline.shown(block))
            if not text.strip():
                continue
            term, opens_cell = _term(block, opens_cell), False
            for line in _pieces(text):
                if passage.lines and (term or passage.size > _FULL_CHARACTERS):
                    yield passage
                    passage = Passage(section.headings, section.anchor if term else passage.anchor)
                if term or (block.kind == "heading" and not passage.lines):
                    passage.label, passage.is_term = term or line, bool(term)
                    passage.anchor = ids[-1] if term and ids else passage.anchor
                passage.lines.append(line)
                passage.size += len(line)
                passage.ids += ids
                ids, term = [], ""
            if block.kind != "code":
                passage.links += _links(block, text)
        if passage.lines:
            yield passage


def _term(block: Block, opens_cell: bool) -> str:
    """What a list item or table row defines, if it starts with an anchor, code or bold text."""
    if block.kind == "row":
        text = next(filter(None, inline.cells(block)), "")
    elif starts_item(block) or (block.kind == "paragraph" and (opens_cell or _NAMED_CODE(block.text))):
        text = block.text
    else:
        return ""
    if not _TERM_START.match(text):
        return ""
    term = " ".join(inline.plain(_TERM_END.split(text, 1)[0]).replace("\n", ", ").split())
    return term if len(term) <= _LONGEST_TERM else ""


def _links(block: Block, shown: str) -> Iterator[PageLink]:
    links, place = inline.local_links(block.text), 0
    for label, file in links:
        text = label.strip("`*")
        if len(links) > _MOST_LINKS or (place := shown.find(text, max(place, 0))) < 0:
            yield PageLink(file, text, "")
            continue
        before, after = shown[max(0, place - _AROUND_LINK) : place], shown[place : place + _AROUND_LINK]
        yield PageLink(file, text, before.rpartition(". ")[2] + after.partition(". ")[0])


def _pieces(text: str) -> Iterator[str]:
    """A very long block, such as a whole text file, in pieces that end at a line or else at a word."""
    start = 0
    while len(text) - start > _LONGEST_BLOCK:
        ends = (text.find(gap, start + _FULL_CHARACTERS, start + _LONGEST_BLOCK) for gap in _GAPS)
        end = next((end + 1 for end in ends if end > 0), start + _LONGEST_BLOCK)
        yield text[start:end].strip("\n")
        start = end
    yield text[start:].strip("\n")
