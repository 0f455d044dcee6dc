"""Ranked full-text search. FTS5 names the pages that may match; their text then decides, and ranks them."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from archiver.library.search import ranking, snippets
from archiver.library.search.index import SearchIndex, with_index
from archiver.library.search.terms import Term, parse
from archiver.model.errors import UsageError, one_line

_MOST_RANKED = 5000  # pages, so that a word on every page of a large site is found quickly too


@dataclass(frozen=True)
class Hit:
    """A page that matches, and the place in it that matches best."""

    file: str  # relative to the archive
    url: str
    title: str
    heading: str  # "" above the page's first heading
    anchor: str  # `file#anchor` lands on that heading
    snippet: str  # plain text
    highlights: list[tuple[int, int]]  # where the matches in the snippet start and end
    score: float
    gone: bool  # the site no longer has the page


def search(root: Path, query: str, limit: int) -> list[Hit]:
    terms = parse(query)
    if not terms:
        raise UsageError("the query is empty")
    if limit < 1:
        raise UsageError(f"the limit must be at least 1, not {limit}")
    return with_index(root, lambda index: list(_hits(index, terms, limit)))


def _hits(index: SearchIndex, terms: list[Term], limit: int) -> Iterator[Hit]:
    ranker = ranking.Ranker(terms, [index.rarity(term) for term in terms])
    best: dict[int, tuple[float, int]] = {}
    for page, id, passage in index.candidates(terms):
        if (score := ranker.score(passage)) > best.get(page, (0.0,))[0]:
            best[page] = score, id
        if len(best) >= max(limit, _MOST_RANKED):
            break
    # Equal scores go by URL, so that the order does not depend on how the index grew.
    lowest = min(heapq.nlargest(limit, (score for score, _ in best.values())), default=0.0)
    contenders = ((score, id, index.page(id)) for score, id in best.values() if score >= lowest)
    for score, id, row in heapq.nsmallest(limit, contenders, key=lambda found: (-found[0], found[2].url)):
        passage, sections = index.load(id)
        section, line = ranker.best_place(passage)
        heading, anchor, lines = sections[section]
        labels = (one_line(row.url), one_line(row.title), one_line(heading), one_line(anchor))
        yield Hit(row.file, *labels, *snippets.cut(lines[line:], terms), round(score, 3), bool(row.gone))
