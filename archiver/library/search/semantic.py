"""Reorders the best matches by how close their meaning is to the query's.

Only those few are embedded, when they are asked for. So there is no index to build, at any size of archive.
"""

from collections.abc import Callable

from archiver.library.search.index import SearchIndex
from archiver.library.search.query import Query
from archiver.library.search.ranking import Match

Similarity = Callable[[str, str], float]

PAGES_READ = 100  # more than without a model, whose time is most of a search's anyway
_PAGES_EMBEDDED, _PASSAGES_EMBEDDED = 20, 2
_LEAD_WEIGHT, _PASSAGE_WEIGHT = 4.5, 6.0  # beside those in `ranking`
_LEAD_WORDS, _LEAD_PASSAGES = 20, 4
_PASSAGE_CHARACTERS = 900


def rescored(index: SearchIndex, query: Query, matches: list[Match], similarity: Similarity) -> list[Match]:
    """`matches` come best first."""

    def rescore(match: Match) -> Match:
        title, id = match.row.title, match.row.id
        passages = {
            number: similarity(query.text, _passage_text(title, *index.shown(id, number, 1)[0]))
            for number in match.passages[:_PASSAGES_EMBEDDED]
        }
        lead = similarity(query.text, _lead_text(title, index.shown(id, 0, _LEAD_PASSAGES)))
        gain = _LEAD_WEIGHT * lead + _PASSAGE_WEIGHT * sum(passages.values()) / len(passages)
        # With words in quotes, the passage that has them stays.
        best = match.passages if query.required else sorted(passages, key=lambda number: -passages[number])
        return match._replace(score=match.score + max(gain, 0), passages=best)

    return [*map(rescore, matches[:_PAGES_EMBEDDED]), *matches[_PAGES_EMBEDDED:]]


def _passage_text(title: str, headings: list[str], _anchor: str, lines: list[str]) -> str:
    text = " ".join(line for line in lines if line not in headings)
    return f"{' > '.join(dict.fromkeys([title, *headings]))}. {text[:_PASSAGE_CHARACTERS]}"


def _lead_text(title: str, passages: list[tuple[list[str], str, list[str]]]) -> str:
    """The title and the first words of prose."""
    prose = (
        line
        for headings, _, lines in passages
        for line in lines
        if line not in (title, *headings) and line.count(" ") > 2
    )
    return f"{title}. {' '.join(' '.join(prose).split()[:_LEAD_WORDS])}"
