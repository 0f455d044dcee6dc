"""A page or document, with the contents beside it."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from archiver.api.reading import ArchiveReader, ListedPage
from archiver.model.errors import ArchiverError
from archiver.web import parts
from archiver.web.rendering import Heading, direction, render
from archiver.web.targets import ArchiveTargets
from archiver.web.views.contents import open_branches
from archiver.web.views.files import has_original, listed_page
from archiver.web.views.paging import number_argument

blueprint = Blueprint("pages", __name__)
_LONGEST_OUTLINE = 300


class _Body(NamedTuple):
    fields: dict[str, str]  # the front matter
    html: str
    headings: list[Heading]  # of all parts
    targets: ArchiveTargets
    part: int = 1
    parts: int = 1


@blueprint.get("/")
def start() -> ResponseReturnValue:
    try:
        g.archive.reader.require_pages()
    except ArchiverError as error:
        return render_template("empty.html", message=str(error))
    first = g.archive.reader.listing().start_page()
    return redirect(url_for("pages.page", stem=first.file[:-3]) if first else url_for("contents.branch"))


@blueprint.get("/<stem>.md")
def page(stem: str) -> str:
    reader: ArchiveReader = g.archive.reader
    listed, file = listed_page(f"{stem}.md")
    body = _part(reader, listed, file) if parts.is_in_parts(listed, file) else _whole(reader, listed)
    listing = reader.listing()
    path = listing.path_to(listed)
    return render_template(
        "page.html",
        page=listed,
        body=body,
        direction=direction(listed.title),
        is_sheet=listed.type in parts.SHEET_TYPES,
        has_title=_has_title(listed, body),
        outline=_outline(body.headings),
        path=path,
        contents=open_branches(listing, path),
        neighbours=listing.neighbours(listed),
        unread_parts=reader.unread_parts(listed),
        has_original=has_original(listed),
    )


def _whole(reader: ArchiveReader, listed: ListedPage) -> _Body:
    with reader.open(listed) as (fields, blocks):
        markdown = "".join(block.source for block in blocks)
    targets = ArchiveTargets(reader)
    return _Body(fields, *render(markdown, targets), targets)


def _part(reader: ArchiveReader, listed: ListedPage, file: Path) -> _Body:
    fields, cut = _parts(reader, listed, file.stat().st_mtime_ns)
    number = cut.number_of(request.args.get("at", "")) or number_argument("part", 1)
    if not 1 <= number <= len(cut):
        abort(404, f"This page has parts 1 to {len(cut)}.")
    number = cut.number_with(request.args.get("with", "").split(), number)
    targets = ArchiveTargets(reader, cut, number)
    rendered = render(cut.markdown(number), targets, cut.slugs_before(number))
    return _Body(fields, rendered.html, cut.headings, targets, number, len(cut))


@lru_cache(3)
def _parts(reader: ArchiveReader, listed: ListedPage, modified: int) -> tuple[dict[str, str], parts.Parts]:
    """`modified` is only there for the cache."""
    with reader.open(listed) as (fields, blocks):
        return fields, parts.Parts(blocks)


def _has_title(page: ListedPage, body: _Body) -> bool:
    """A document's first top-level heading may be only that of a chapter or a sheet."""
    tops = [heading.text for heading in body.headings if heading.level == 1]
    if body.part > 1 or not tops or body.headings[0].level > 1:
        return False
    return page.type == "html" or len(tops) == 1 or tops[0] == page.title


def _outline(headings: list[Heading]) -> list[tuple[Heading, bool]]:
    """The top two levels beneath the title, or only the first if they are too many; and which is which."""
    named = [heading for heading in headings if heading.slug and heading.text]
    if named and named[0].level == 1 and all(heading.level > 1 for heading in named[1:]):
        del named[0]
    levels = sorted({heading.level for heading in named})[:2]
    if sum(heading.level in levels for heading in named) > _LONGEST_OUTLINE:
        del levels[1:]
    shown = [(heading, heading.level != levels[0]) for heading in named if heading.level in levels]
    return shown[:: len(shown) // _LONGEST_OUTLINE + 1]
