"""One search over all the archives."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from flask import Blueprint, render_template, request, url_for

from archiver.model.errors import ArchiverError, one_line
from archiver.web.archives import ServedArchive, all_archives, archive_named
from archiver.web.targets import ArchiveTargets
from archiver.web.views.paging import number_argument, requested_slice

if TYPE_CHECKING:
    from archiver.api.reading import Hit

blueprint = Blueprint("search", __name__)
_HITS_SHOWN, _HITS_SUGGESTED, _MOST_HITS = 20, 8, 200
_LONGEST_QUERY = 500


class _Result(NamedTuple):
    archive: ServedArchive
    hit: "Hit"
    query: str

    @property
    def href(self) -> str:
        hit, folder = self.hit, url_for("pages.start", archive=self.archive.name)
        return folder + ArchiveTargets(self.archive.reader).href(hit.file, hit.anchor, hit.snippet)

    @property
    def passage(self) -> Iterator[tuple[str, bool]]:
        return _pieces(self.hit.snippet, self.hit.highlights)

    def marked(self, heading: str) -> Iterator[tuple[str, bool]]:
        """Where the passage shows no match, the title or the heading shows why the page was found."""
        words = () if self.hit.highlights else re.findall(r"\w\w+", self.query)
        matches = re.finditer(rf"\b(?:{'|'.join(words)})\w*", heading, re.IGNORECASE) if words else ()
        return _pieces(heading, (match.span() for match in matches))


def _pieces(text: str, matches: Iterable[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """Each piece of the text, and whether it is a match."""
    done = 0
    for start, end in matches:
        yield text[done:start], False
        yield text[start:end], True
        done = end
    yield text[done:], False


@blueprint.get("/search")
def results() -> str:
    """As a page or, for the script, as a bare list of the first few."""
    query, chosen = one_line(request.args.get("q", ""))[:_LONGEST_QUERY], request.args.get("in", "")
    size = _HITS_SUGGESTED if "bare" in request.args else _HITS_SHOWN
    limit = min(size * max(number_argument("page", 1), 1) + 1, _MOST_HITS)
    found: list[_Result] = []
    problems: dict[str, None] = {}
    for archive in ([archive_named(chosen)] if chosen else all_archives()) if query else ():
        try:
            found += (_Result(archive, hit, query) for hit in archive.reader.search(query, limit))
        except ArchiverError as error:
            problems[str(error)] = None
    found.sort(key=lambda result: -result.hit.score)
    return render_template(
        "suggestions.html" if "bare" in request.args else "search.html",
        query=query,
        chosen=chosen,
        results=requested_slice(found[:limit], size),
        problems=list(problems),
    )
