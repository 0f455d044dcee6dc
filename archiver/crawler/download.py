"""The part of a visit that runs on a fetching thread."""

import re
from dataclasses import replace
from typing import NamedTuple

from archiver.converters.file_types import SCRIPT_EXTENSIONS
from archiver.converters.sniff import sniff, type_of_extension
from archiver.fetch import Fetcher, Request, Response, statuses
from archiver.fetch.redirects import follow_redirects
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.crawl import FetchResult
from archiver.model.errors import FetchError
from archiver.model.saved import Revision
from archiver.store.error_log import now

_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_KEPT_HEADERS = ("content-type", "x-robots-tag", *_VALIDATORS)
_ATTACHMENT_NAME = re.compile(r"""filename\*?=(?:[\w-]+'[\w-]*')?"?([^";]+)""", re.IGNORECASE)


class Download(NamedTuple):
    result: FetchResult
    body: Blob | None = None  # None beside a revision: the site said that it has not changed


def download(fetcher: Fetcher, url: str, known: Revision | None, render: bool) -> Download:
    """Ask for a URL, conditionally if it is known. A redirect to another page is left to the frontier."""
    stored = known.headers if known and not render else {}
    conditions = {asking: stored[name] for name, asking in _VALIDATORS.items() if name in stored}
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
    headers = {name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers}
    original = response.body.sha256()
    if (
        known
        and known.original == original
        and known.headers.get("content-type") == headers.get("content-type")
    ):
        return replace(known, headers=headers)
    attachment = _ATTACHMENT_NAME.search(response.headers.get("content-disposition", ""))
    type = sniff(
        response.body, headers.get("content-type", ""), attachment[1] if attachment else urls.file_name(url)
    )
    extension = urls.extension(url)
    if (
        not extension
        or type not in ("bin", "zip", type_of_extension(extension))
        or extension in SCRIPT_EXTENSIONS
    ):
        extension = type
    return Revision(original, type, extension, now(), headers)
