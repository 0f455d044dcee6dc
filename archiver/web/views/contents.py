"""The contents, a branch at a time, so that their size does not depend on the archive's."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint, abort, g, render_template, request

from archiver.api.reading import ContentsEntry, Listing
from archiver.web.views.paging import number_argument

blueprint = Blueprint("contents", __name__)
_MOST_ENTRIES = 200  # of one branch


class Branch(NamedTuple):
    parent: int
    entries: list[tuple[ContentsEntry, "Branch | None"]]  # each with its own branch, if that is open
    earlier: int | None  # where the entries start that come before these
    later: int | None


def open_branches(listing: Listing, path: Sequence[ContentsEntry] = (), parent: int = 0) -> Branch:
    """The contents, open along a path from the top. Of a long branch, the entries around that path."""
    before = listing.children_before(path[0], _MOST_ENTRIES // 2) if path else []
    start = (before or path)[0].position if path else 0
    branch = _branch(listing, parent, start)
    for place, (entry, _) in enumerate(branch.entries):
        is_on_path = bool(path) and entry.position == path[0].position
        if entry.children and (is_on_path or (not parent and len(branch.entries) == 1)):
            branch.entries[place] = entry, open_branches(listing, path[1:], entry.position)
    return branch


def _branch(listing: Listing, parent: int, start: int) -> Branch:
    entries = listing.children(parent, start, _MOST_ENTRIES + 1)
    later = entries.pop().position if len(entries) > _MOST_ENTRIES else None
    earlier = listing.children_before(entries[0], _MOST_ENTRIES) if entries and start else []
    return Branch(
        parent, [(entry, None) for entry in entries], earlier[0].position if earlier else None, later
    )


@blueprint.get("/contents")
def branch() -> str:
    """One branch as a page or, for the script, as a bare list."""
    listing: Listing = g.archive.reader.listing()
    parent = number_argument("in", 0)
    found = _branch(listing, parent, number_argument("from", 0))
    if "bare" in request.args:
        return render_template("branch.html", branch=found)
    path: list[ContentsEntry] = []
    while parent:
        path.insert(0, listing.entry(parent) or abort(404))
        parent = path[0].parent
    return render_template("contents.html", branch=found, path=path, contents=open_branches(listing, path))
