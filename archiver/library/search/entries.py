"""A page as the search index stores it. Most of its texts have one line for each passage."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from archiver.library.readback.blocks import Block
from archiver.library.search import words
from archiver.library.search.passages import Passage, read_passages

_ENTRY_CHARACTERS = 1_000_000  # a longer page makes several entries, so that memory stays flat
_LEAD_WORDS, _LEAD_PASSAGES = 30, 5
_MOST_SENTENCES = 4  # around the links to one page
_CONTROLS = re.compile("[\0-\x08\x0e-\x1b\x7f]")


class Stemmed(NamedTuple):
    """Stems in UTF-8, each with a space on both sides."""

    title: bytes
    lead: bytes  # the page's first sentence or two, which say what it is about
    labels: bytes  # each passage's own heading or term
    paths: bytes  # the headings above each passage
    names: bytes  # what each passage may define; not stemmed
    body: bytes
    link_shares: bytes  # for each passage a digit: the ninths of its text that are links


class Entry(NamedTuple):
    stemmed: Stemmed
    text: str  # folded
    shown: str  # each passage's headings, anchor and lines, as JSON
    links: dict[str, tuple[bytes, bytes]]  # by file, the stems of the links and of the sentences around them


def read_entries(title: str, language: str, blocks: Iterable[Block]) -> Iterator[Entry]:
    passages, size = [Passage([], "", title, [title])], 0
    for passage in read_passages(blocks):
        if size > _ENTRY_CHARACTERS:
            yield _entry(title, language, passages)
            passages, size = [], 0
        elif not size and passage.label == title:
            passages = []
        passages.append(passage)
        size += passage.size
    yield _entry(title, language, passages)


def _entry(title: str, language: str, passages: list[Passage]) -> Entry:
    stems = words.stems_in(language)

    def stemmed(lines: Iterable[str]) -> bytes:
        return "\n".join([f"{stems.of_text(words.joined(line))} " for line in lines]).encode()

    texts = [words.joined(" ".join(" ".join(passage.lines).split())) for passage in passages]
    names = "\n".join(f" {' '.join(passage.names())} " for passage in passages)
    paths = [" ".join(passage.headings) for passage in passages]
    stemmed_paths = {path: stemmed([path]) for path in set(paths)}
    links: dict[str, tuple[dict[str, None], dict[str, None]]] = {}
    for link in (link for passage in passages for link in passage.links):
        link_texts, sentences = links.setdefault(link.file, ({}, {}))
        link_texts[link.text] = None
        if len(sentences) < _MOST_SENTENCES:
            sentences[link.sentence] = None
    return Entry(
        Stemmed(
            stemmed([title]),
            stemmed([_lead(title, passages)]),
            stemmed(passage.label for passage in passages),
            b"\n".join(map(stemmed_paths.__getitem__, paths)),
            words.as_name(_CONTROLS.sub("", names)).encode(),
            "\n".join([f"{stems.of_text(text)} " for text in texts]).encode(),
            "".join(str(round(9 * passage.link_share)) for passage in passages).encode(),
        ),
        "\n".join(map(words.fold, texts)),
        "\n".join(_encode([passage.headings, passage.anchor, passage.lines]) for passage in passages),
        {file: (stemmed([" ".join(texts)]), stemmed(around)) for file, (texts, around) in links.items()},
    )


def _lead(title: str, passages: list[Passage]) -> str:
    for passage in passages[:_LEAD_PASSAGES]:
        for line in passage.lines:
            if line not in (passage.label, title) and (line.count(" ") > 2 or len(line.encode()) > 40):
                return " ".join(line[: 10 * _LEAD_WORDS].split()[:_LEAD_WORDS])
    return ""


_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
