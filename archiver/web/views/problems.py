"""The last run's errors and skips, by cause."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from flask import Blueprint, abort, g, render_template, request

from archiver.api.reading import ArchiveReader, ListedPage
from archiver.model.crawl import STOP_TEXTS
from archiver.model.errors import ArchiverError
from archiver.web.views.paging import Slice, requested_slice

if TYPE_CHECKING:
    from archiver.api.reading import Errors, Status

blueprint = Blueprint("problems", __name__)
_PREVIEWED, _SHOWN, _LINKING_SHOWN = 5, 100, 50
_TRY_AGAIN = "Run the crawl again. If it keeps failing, raise --retries or --delay-ms."
_LOG_IN = "If the site needs a login, give --cookies or --header."
# For each kind of error: what it means, and what helps.
_KINDS = {
    "http": ("Error pages", _TRY_AGAIN),
    "network": ("No connection", _TRY_AGAIN),
    "timeout": ("No answer in time", "Raise --timeout."),
    "tls": ("Certificate not accepted", "For a private certificate authority, give --ca-bundle."),
    "redirect": ("Redirects not followed", "If they leave the scope, --no-scope or --subdomains widens it."),
    "robots": ("Forbidden by robots.txt", "With the site's consent, --ignore-robots lifts this."),
    "blocked": ("Blocked", _LOG_IN),
    "too_large": ("Too large", "Raise --max-size."),
    "trap": ("Endless links", "If these pages are wanted, give --max-depth."),
    "needs_render": ("Pages that need JavaScript", "Crawl with --render auto."),
    "conversion": ("Not converted", "These files are saved as they came."),
    "partial": ("Saved in part", "Each message names what could not be read."),
    "extraction": ("Records dropped", "Check the recipe given with --recipe."),
}
_BROKEN = "The site's own links are broken. --exclude stops the requests."
_STATUS_REMEDIES = {401: _LOG_IN, 403: _LOG_IN, 404: _BROKEN, 410: _BROKEN}


class _Problem(NamedTuple):
    url: str
    message: str
    page: ListedPage | None  # if it is saved all the same
    linked_from: list[tuple[str, ListedPage | None]]
    more_links: int


class _Cause(NamedTuple):
    name: str  # in URLs
    title: str
    remedy: str
    is_error: bool
    urls: Sequence[
        tuple[str, str, list[str] | None]
    ]  # each with its message and, if known, the linking pages


@blueprint.get("/problems")
def overview() -> str:
    """Every cause with its first few URLs or, with `?cause=`, all those of one."""
    reader: ArchiveReader = g.archive.reader
    status = reader.status()
    causes = _causes(status)
    if chosen := request.args.get("cause", ""):
        cause = next((cause for cause in causes if cause.name == chosen), None) or abort(404)
        slices = [(cause, requested_slice(cause.urls, _SHOWN))]
    else:
        slices = [
            (cause, Slice(cause.urls[:_PREVIEWED], 1, len(cause.urls) > _PREVIEWED)) for cause in causes
        ]
    groups = [(cause, shown._replace(items=_problems(reader, shown))) for cause, shown in slices]
    return render_template("problems.html", status=status, groups=groups, chosen=chosen, stops=STOP_TEXTS)


def _causes(status: "Status") -> list[_Cause]:
    causes = list(map(_error_cause, status.errors))
    for skips in sorted(status.skips, key=lambda skips: not skips.remedy):
        remedy = f"To fetch these, use {skips.remedy}." if skips.remedy else ""
        title = skips.reason[:1].upper() + skips.reason[1:]
        causes.append(_Cause(skips.reason, title, remedy, False, [(url, "", None) for url in skips.urls]))
    if status.missing:
        files = [(file, "", None) for file in status.missing]
        causes.append(
            _Cause("missing", "Files missing from the folder", "The next crawl restores them.", True, files)
        )
    return causes


def _error_cause(errors: "Errors") -> _Cause:
    title, remedy = _KINDS.get(errors.error_type, (errors.error_type, ""))
    if errors.error_type == "http" and (code := errors.status_code or 0) >= 400:
        title, remedy = f"HTTP {code}", _STATUS_REMEDIES.get(code, remedy)
    name = f"{errors.error_type} {errors.status_code or ''}".strip()
    return _Cause(
        name, title, remedy, True, [(each.url, each.message, each.linked_from) for each in errors.failures]
    )


def _problems(reader: ArchiveReader, shown: Slice) -> list[_Problem]:
    def saved(url: str) -> ListedPage | None:
        try:
            return reader.page(url)
        except ArchiverError:  # a first crawl has not listed its pages yet
            return None

    looked_up = reader.linking_urls(url for url, _, known in shown.items if known is None and "://" in url)
    problems = []
    for url, message, known in shown.items:
        linking = known or looked_up.get(url, [])
        pages = [(source, saved(source)) for source in linking[:_LINKING_SHOWN]]
        problems.append(_Problem(url, message, saved(url), pages, len(linking) - len(pages)))
    return problems
