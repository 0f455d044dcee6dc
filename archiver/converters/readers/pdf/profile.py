"""Facts about the whole document, taken from a sample of its pages before any is laid out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from archiver.converters.readers.pdf.content.fonts import monospaced_fonts
from archiver.converters.readers.pdf.content.page import PageContent
from archiver.converters.readers.pdf.content.text import BOLD, MONO, Line
from archiver.converters.readers.pdf.margins import Margins, find_margins
from archiver.converters.readers.pdf.vocabulary import Vocabulary, vocabulary_of

_SAMPLE_RUNS, _RUN_PAGES = 5, 3  # pages are taken in runs, since a chapter's header repeats only within it


class BodyFont(NamedTuple):
    """The font of the running text."""

    size: float = 10
    font: str = ""
    color: int = 0
    style: int = 0

    @classmethod
    def of(cls, line: Line) -> "BodyFont":
        return cls(round(line.size, 1), line.lead.font, line.lead.color, line.lead.style & (BOLD | MONO))


@dataclass(frozen=True)
class DocumentProfile:
    body: BodyFont
    margins: Margins
    mono_fonts: frozenset[str]  # those whose names and flags do not mark them as monospaced
    words: Vocabulary
    left_edges: Mapping[int, float]  # of the text, on even (0) and odd (1) pages


def profile_of(contents: Mapping[int, PageContent]) -> DocumentProfile:
    pieces = [piece for content in contents.values() for piece in content.pieces]
    body = body_font(pieces)
    words = vocabulary_of([piece.text for piece in pieces], max(contents, default=0) == len(contents))
    margins = find_margins(contents, body.size)
    return DocumentProfile(body, margins, monospaced_fonts(pieces), words, _left_edges(contents))


def body_font(pieces: Iterable[Line]) -> BodyFont:
    lengths = defaultdict(list)
    for piece in pieces:
        lengths[BodyFont.of(piece)].append(len(piece.text))
    weights = {body: _weight(body, found) for body, found in lengths.items()}
    # Footnotes and small print may outweigh the text that they belong to.
    enough = 0.6 * max(weights.values(), default=0)
    heavy = [body for body in weights if weights[body] >= enough]
    return max(heavy, key=lambda body: (body.size, weights[body]), default=BodyFont())


def _weight(body: BodyFont, lengths: list[int]) -> float:
    """How much running text is in this font. Long lines count most; titles, labels and code count little."""
    discount = (8 if body.style & MONO else 1) * (1 if len(lengths) > 3 else 3)
    return sum(n * min(n, 50) for n in lengths) / discount


def sample(count: int) -> list[int]:
    """The numbers of the pages to sample."""
    if count <= _SAMPLE_RUNS * _RUN_PAGES:
        return list(range(1, count + 1))
    starts = ((2 * run + 1) * (count - _RUN_PAGES) // (2 * _SAMPLE_RUNS) for run in range(_SAMPLE_RUNS))
    return sorted({start + 2 + step for start in starts for step in range(_RUN_PAGES)})


def _left_edges(contents: Mapping[int, PageContent]) -> dict[int, float]:
    starts: dict[int, Counter[int]] = {0: Counter(), 1: Counter()}
    for number, content in contents.items():
        starts[number % 2].update(round(piece.x0) for piece in content.pieces if len(piece.text) > 30)
    even, odd = (
        min((x for x, count in counts.items() if count >= 0.08 * counts.total()), default=0)
        for counts in starts.values()
    )
    # Only a book has margins that differ between facing pages; a few pages may just be indented.
    return {0: even, 1: odd} if len(contents) > 5 else {0: min(even, odd) or odd, 1: min(even, odd) or odd}
