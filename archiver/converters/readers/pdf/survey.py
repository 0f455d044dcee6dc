"""What holds for the whole document, learned from a sample of its pages before any is laid out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from archiver.converters.readers.pdf.content.fonts import even_fonts
from archiver.converters.readers.pdf.content.sheet import Sheet
from archiver.converters.readers.pdf.content.text import BOLD, MONO, Line
from archiver.converters.readers.pdf.margins import Margins, find_margins

_SAMPLE_RUNS, _RUN_PAGES = 5, 3  # pages are taken in runs, since a chapter's header repeats only within it
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"\b\w+-\n\w+")


@dataclass(frozen=True)
class Body:
    """The type of the running text."""

    size: float = 10
    font: str = ""
    color: int = 0
    style: int = 0


@dataclass(frozen=True)
class Survey:
    body: Body
    margins: Margins
    mono_fonts: frozenset[str]  # those whose names and flags do not give them away
    words: frozenset[str]  # in lower case, compounds with their hyphens
    left_edges: Mapping[int, float]  # of the text, on even (0) and odd (1) pages


def survey_of(sheets: Mapping[int, Sheet]) -> Survey:
    pieces = [piece for sheet in sheets.values() for piece in sheet.pieces]
    body = body_of(pieces)
    text = _BROKEN_WORD.sub(" ", "\n".join([piece.text for piece in pieces]).lower())
    words = frozenset(_WORD.findall(text))
    margins = find_margins(sheets, body.size)
    return Survey(body, margins, even_fonts(pieces), words, _left_edges(sheets))


def body_of(pieces: Iterable[Line]) -> Body:
    lengths: dict[tuple[float, str, int, int], list[int]] = defaultdict(list)
    for piece in pieces:
        lead = piece.lead
        lengths[round(piece.size, 1), lead.font, lead.color, lead.style & (BOLD | MONO)].append(
            len(piece.text)
        )
    # Long lines speak for the running text; a title, labels, cells and code do not.
    weights = {
        key: sum(n * min(n, 50) for n in found) / (8 if key[3] & MONO else 1) / (1 if len(found) > 3 else 3)
        for key, found in lengths.items()
    }
    if not weights:
        return Body()
    most = max(weights.values())
    # Footnotes and small print may outweigh the text that they belong to.
    return Body(
        *max((key for key in weights if weights[key] >= 0.6 * most), key=lambda k: (k[0], weights[k]))
    )


def sample(count: int) -> list[int]:
    """The numbers of the pages to survey."""
    if count <= _SAMPLE_RUNS * _RUN_PAGES:
        return list(range(1, count + 1))
    starts = ((2 * run + 1) * (count - _RUN_PAGES) // (2 * _SAMPLE_RUNS) for run in range(_SAMPLE_RUNS))
    return sorted({start + 2 + step for start in starts for step in range(_RUN_PAGES)})


def _left_edges(sheets: Mapping[int, Sheet]) -> dict[int, float]:
    starts: dict[int, Counter[int]] = {0: Counter(), 1: Counter()}
    for number, sheet in sheets.items():
        starts[number % 2].update(round(piece.x0) for piece in sheet.pieces if len(piece.text) > 30)
    even, odd = (
        min((x for x, count in counts.items() if count >= 0.08 * counts.total()), default=0)
        for counts in starts.values()
    )
    # Only a book has margins that differ between facing pages; a few pages may just be indented.
    return {0: even, 1: odd} if len(sheets) > 5 else {0: min(even, odd) or odd, 1: min(even, odd) or odd}
