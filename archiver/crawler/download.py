"""The part of a visit that runs on a fetching thread."""

import re
from dataclasses import dataclass, replace

from archiver.converters.file_types import SCRIPT_EXTENSIONS
from archiver.converters.sniff import sniff, type_of_extension
from archiver.crawler.outcome import Outcome
from archiver.fetch import Fetcher, Request, Response, statuses
from archiver.model import limits, urls
from archiver.model.blob import Blob
from archiver.model.errors import FetchError
from archiver.store.error_log import now
from archiver.store.pages import Version

_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_KEPT_HEADERS = ("content-type", "x-robots-tag", *_VALIDATORS)
_ATTACHMENT_NAME = re.compile(r"""filename\*?=(?:[\w-]+'[\w-]*')?"?([^";]+)""", re.IGNORECASE)


@dataclass
class Download:
    outcome: Outcome
    body: Blob | None = None  # None beside a version: the site said that it has not changed


def download(fetcher: Fetcher, url: str, known: Version | None, render: bool) -> Download:
    """Ask for a URL, conditionally if it is known. A redirect to another page is left to the frontier."""
    stored = known.headers if known and not render else {}
    conditions = {asking: stored[name] for name, asking in _VALIDATORS.items() if name in stored}
    try:
        for _ in range(limits.REDIRECTS + 1):
            response = fetcher.fetch(Request(url, conditions, render))
            if statuses.is_content(response.status):
                version = _version(url, response, known)
                return Download(Outcome(url, version, message=response.warning), response.body)
            if response.status == 304 and conditions:
                return Download(Outcome(url, known))
            target = statuses.redirect_target(response, url)
            if not target:
                raise statuses.http_error(response.status)
            if urls.key(target) != urls.key(url):
                permanent = response.status in statuses.PERMANENT_REDIRECTS
                return Download(Outcome(url, redirect=target, permanent=permanent, status=response.status))
            url = target
        raise statuses.redirect_loop()
    except FetchError as error:
        return Download(Outcome.failure(url, error))


def _version(url: str, response: Response, known: Version | None) -> Version:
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
    return Version(original, type, extension, now(), headers)
