"""One search over all the archives."""

from collections.abc import Iterator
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

    @property
    def href(self) -> str:
        folder = url_for("pages.start", archive=self.archive.name)
        return folder + ArchiveTargets(self.archive.reader).href(self.hit.file, self.hit.anchor)

    @property
    def passage(self) -> Iterator[tuple[str, bool]]:
        """Each piece of the snippet, and whether it is a match."""
        done = 0
        for start, end in self.hit.highlights:
            yield self.hit.snippet[done:start], False
            yield self.hit.snippet[start:end], True
            done = end
        yield self.hit.snippet[done:], False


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
            found += (_Result(archive, hit) for hit in archive.reader.search(query, limit))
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
