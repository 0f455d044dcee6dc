"""The front page: the list of archives, or the only one."""

from typing import NamedTuple

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from archiver.api.reading import ListedPage
from archiver.model.errors import ArchiverError
from archiver.web.archives import ServedArchive, all_archives

blueprint = Blueprint("front", __name__)


class _Card(NamedTuple):
    archive: ServedArchive
    start: ListedPage | None
    size: int
    problem: str


@blueprint.get("/")
def archives() -> ResponseReturnValue:
    served = all_archives()
    if len(served) == 1:
        return redirect(url_for("pages.start", archive=served[0].name))
    return render_template("archives.html", cards=list(map(_card, served)))


def _card(archive: ServedArchive) -> _Card:
    try:
        listing = archive.reader.listing()
    except (ArchiverError, OSError) as error:
        return _Card(archive, None, 0, str(error))
    return _Card(archive, listing.start_page(), len(listing), "")
