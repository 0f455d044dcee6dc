"""The part of a visit that runs on a fetching thread."""

from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote

from archiver.converters.file_types import SCRIPT_EXTENSIONS
from archiver.converters.sniff import sniff, type_of_extension
from archiver.crawler import headers
from archiver.fetch import Fetcher, Request, Response, statuses
from archiver.fetch.redirects import follow_redirects
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.crawl import FetchResult
from archiver.model.errors import FetchError
from archiver.model.saved import Revision
from archiver.store.error_log import now


class Download(NamedTuple):
    result: FetchResult
    body: Blob | None = None  # None beside a revision: the site said that it has not changed


def download(fetcher: Fetcher, url: str, known: Revision | None, render: bool) -> Download:
    """Ask for a URL, conditionally if it is known. A redirect to another page is left to the frontier."""
    if known and headers.is_immutable(known, now()):
        return Download(FetchResult(url, known))
    conditions = headers.conditions(known) if known and not render else {}
    key = urls.key(url)
    try:
        request = Request(url, conditions, render)
        url, response = follow_redirects(fetcher.fetch, request, lambda target: urls.key(target) == key)
        if statuses.is_content(response.status):
            revision = _revision(url, response, known)
            return Download(FetchResult(url, revision, message=response.warning), response.body)
        if response.status == 304 and conditions:
            return Download(FetchResult(url, known))
        if target := statuses.redirect_target(response, url):
            permanent = response.status in statuses.PERMANENT_REDIRECTS
            return Download(FetchResult(url, redirect=target, permanent=permanent, status=response.status))
        raise statuses.http_error(response.status)
    except FetchError as error:
        return Download(FetchResult.failure(url, error))


def _revision(url: str, response: Response, known: Revision | None) -> Revision:
    kept = headers.kept(response.headers)
    original = response.body.sha256()
    if known and known.original == original and known.headers.get("content-type") == kept.get("content-type"):
        return replace(known, headers=kept, warning=response.warning)
    revision = Revision(original, "", "", now(), kept, warning=response.warning)
    name = revision.given_name or urls.file_name(url)
    revision.type = sniff(response.body, kept.get("content-type", ""), name)
    extension = urls.extension(f"http://host/{quote(revision.given_name)}") or urls.extension(url)
    if revision.type == "openapi":  # which is no extension
        revision.extension = "json" if b"{" in response.body.read(4) else "yaml"
        return revision
    is_apt = extension and revision.type in ("bin", "zip", type_of_extension(extension))
    revision.extension = extension if is_apt and extension not in SCRIPT_EXTENSIONS else revision.type
    return revision
