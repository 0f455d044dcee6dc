"""Ranked search. FTS5 ranks every page that matches; the best of those are then read passage by passage."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import TypeVar

import zstandard

from archiver.library.search import semantic, snippets, versions, words
from archiver.library.search.index import SearchIndex, UnfitError
from archiver.library.search.query import Query, Term, parse
from archiver.library.search.ranking import Match, Ranker
from archiver.model.errors import ArchiverError, UsageError, one_line
from archiver.store.archive import STATE_FOLDER, make_state_folder

FILE = f"{STATE_FOLDER}/search.db"
_WAIT_SECONDS = 30  # for another search that is writing the index
_PAGES_READ = 40  # beyond the limit
_SHORTEST_PASSAGE = 120  # a shorter one, such as a bare heading, is shown with what follows it

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Hit:
    """A page that matches, and the passage in it that matches best."""

    file: str  # relative to the archive
    url: str
    title: str
    heading: str  # "" above the page's first heading
    anchor: str  # `file#anchor` lands on that heading, or on the definition beneath it that matches
    snippet: str  # plain text
    highlights: list[tuple[int, int]]  # where the matches in the snippet start and end
    score: float
    gone: bool  # the site no longer has the page
    headings: list[str] = field(default_factory=list)  # the heading, after those above it
    passage: str = ""  # plain text, with a line or more for each block
    other_versions: list[str] = field(default_factory=list)  # URLs of the page's copies


class Searcher:
    """Searches one archive, from any thread."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = Lock()
        self._temporary: sqlite3.Connection | None = None

    def search(self, query: str, limit: int, within: Sequence[str], model: bool | Path = False) -> list[Hit]:
        """`model` is the folder of an embedding model, or True for the default one."""
        if limit < 1:
            raise UsageError(f"the limit must be at least 1, not {limit}")
        parse(query, [], lambda _: True)  # refuses an empty query before any index is built
        similarity = load_model(model) if model else None
        with self._lock:
            return self._with_index(within, lambda index: _hits(index, query, limit, similarity))

    def _with_index(self, within: Sequence[str], use: Callable[[SearchIndex], _Result]) -> _Result:
        """Call `use` with an up-to-date index: the archive's own or, failing that, a temporary one."""

        def attempt(database: sqlite3.Connection) -> _Result:
            index = SearchIndex(self._root, database, within)
            try:
                index.update()
                database.execute("BEGIN")
                return use(index)
            finally:
                database.rollback()

        path = self._root / FILE
        with suppress(OSError):
            make_state_folder(self._root)
        for _ in range(0 if self._temporary else 2):
            try:
                with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
                    return attempt(database)
            except (sqlite3.DatabaseError, zstandard.ZstdError, UnfitError) as error:
                if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
                    break
                with suppress(OSError):
                    path.unlink()
        try:
            # "" is SQLite's name for a temporary database.
            self._temporary = self._temporary or sqlite3.connect(
                "", isolation_level=None, check_same_thread=False
            )
            return attempt(self._temporary)
        except sqlite3.OperationalError as error:
            raise ArchiverError(f"cannot make a search index for {self._root}: {error}") from error


def load_model(model: bool | Path) -> semantic.Similarity:
    from archiver.library.search import embeddings  # NumPy is slow to import

    return embeddings.load(model.absolute() if isinstance(model, Path) else None).similarity


def _hits(index: SearchIndex, text: str, limit: int, similarity: semantic.Similarity | None) -> list[Hit]:
    query = parse(text, index.totals.languages, lambda term: _occurs(index, term))
    ranker = Ranker(index, query)
    if query.name and query.text.isascii():  # a lone word or an identifier is meant as it is spelled
        similarity = None
    more = semantic.PAGES_READ if similarity else _PAGES_READ
    matches = _best_first(_matches(index, query, ranker, limit, more))
    if similarity:
        matches = _best_first(semantic.rescored(index, query, matches, similarity))
    return [_hit(index, query, ranker, match) for match in matches[:limit]]


def _best_first(matches: list[Match]) -> list[Match]:
    """Equal scores go by URL, so that the order does not depend on how the index grew."""
    return sorted(matches, key=lambda match: (-round(match.score, 6), match.row.url))


def _occurs(index: SearchIndex, term: Term) -> bool:
    if term.word:
        return any(index.frequency(term.stem(language))[0] for language in index.totals.languages)
    return any(index.holds(id, [term.text]) for id in index.with_literals([term.text]))


def _matches(index: SearchIndex, query: Query, ranker: Ranker, limit: int, more: int) -> list[Match]:
    """The pages that BM25 ranks best, and pages with a term as literal text. Of copies, only the first."""
    tried: set[int] = set()
    matches: dict[str, Match] = {}

    def read(ids: Iterator[int], literals: list[str], most: int) -> None:
        for id in ids:
            if id in tried or not index.holds(id, literals):
                continue
            tried.add(id)
            if (row := index.row(id)).family not in matches and (match := ranker.match(row)):
                matches[row.family] = match
                if not (most := most - 1):
                    return

    required = [term.text for term in query.required]
    most = limit + more
    as_words = [terms for terms in query.sufficient if ranker.literal.isdisjoint(terms)]
    read(index.ranked(as_words, query.name, required), required, most)
    alone = [terms[0] for terms in query.sufficient if len(terms) == 1]
    for term in alone:
        literals = [term.text, *required]
        if term in ranker.literal or (len(matches) < limit and len(term.text) > 2):
            # What starts with the literal's words can be ranked. The rest has it inside a word.
            starts = [Term(words.fold(word), word) for word, _ in words.split(term.text)]
            starts = [Term(each.text) if each in ranker.literal else each for each in starts]
            ids = chain(
                index.ranked([starts] if starts else [], query.name, literals), index.with_literals(literals)
            )
            read(ids, literals, limit + more // len(alone))
    return list(matches.values())


def _hit(index: SearchIndex, query: Query, ranker: Ranker, match: Match) -> Hit:
    """Of a page's copies, it shows the most current one that has as much of the query."""
    copies = [row for row in index.family(match.row.family) if row.url != match.row.url] + [match.row]
    copies.sort(key=lambda row: (not row.gone, versions.currency(row.url, row.version)), reverse=True)
    as_good = (match if row is match.row else ranker.match(row) for row in copies)
    shown = next(other for other in as_good if other and other.coverage >= match.coverage - 1e-9)
    row = shown.row
    (headings, anchor, lines), *following = index.shown(row.id, shown.passages[0], 3)
    for _, _, more in following:
        if len(lines) < 2 and sum(map(len, lines)) < _SHORTEST_PASSAGE:
            lines = lines + more * (more != lines)
    headings = list(map(one_line, headings))
    heading = headings[-1] if headings else ""
    body = lines[1:] if lines[1:] and one_line(lines[0]) in (heading, row.title) else lines
    return Hit(
        row.file,
        one_line(row.url),
        one_line(row.title),
        heading,
        one_line(anchor),
        *snippets.cut(body, query, row.language),
        round(match.score, 3),
        bool(row.gone),
        headings,
        "\n".join(lines),
        list(dict.fromkeys(other.url for other in copies if other.url != row.url)),
    )
