"""What a response's headers say about its content, and about asking for it again."""

import re
from collections.abc import Mapping
from datetime import datetime

from archiver.model import urls
from archiver.model.saved import Revision

_KEPT = ("content-type", "content-disposition", "x-robots-tag", "refresh", "etag", "last-modified")
_COMPRESSED_ETAG = re.compile(r'-(gzip|br|zstd)(?="$)')
_QUICK_REFRESH = re.compile(r"\s*(10|\d)(?!\d)")
_MAX_AGE = re.compile(r"(?<![\w-])max-age=(\d+)")
_ROBOTS_RULES_WITH_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


def kept(headers: Mapping[str, str]) -> dict[str, str]:
    """Those that conversion and later runs need."""
    is_immutable = "immutable" in headers.get("cache-control", "").lower()
    return {name: headers[name] for name in (*_KEPT, *["cache-control"] * is_immutable) if name in headers}


def conditions(known: Revision) -> dict[str, str]:
    """The headers that ask for a URL only if it has changed."""
    asking = {}
    if etag := known.headers.get("etag"):
        # Apache adds a suffix to the tag of a compressed response, but compares the tag without it.
        asking["If-None-Match"] = ", ".join(dict.fromkeys((etag, _COMPRESSED_ETAG.sub("", etag))))
    if date := known.headers.get("last-modified"):
        asking["If-Modified-Since"] = date
    return asking


def is_immutable(known: Revision, now: str) -> bool:
    """Whether the server has promised that the file is still the same. Said of a page, that is a mistake."""
    promise = _MAX_AGE.search(known.headers.get("cache-control", "").lower())
    if not promise or known.type == "html":
        return False
    age = datetime.fromisoformat(now) - datetime.fromisoformat(known.fetched_at)
    return age.total_seconds() < int(promise[1])


def robots_rules(revision: Revision) -> set[str]:
    """The rules in X-Robots-Tag for all crawlers and for archiver. `none` is spelled out."""
    rules: set[str] = set()
    is_ours = True
    for rule in revision.headers.get("x-robots-tag", "").lower().split(","):
        name, colon, rest = (part.strip() for part in rule.partition(":"))
        if colon and name not in _ROBOTS_RULES_WITH_VALUE and re.fullmatch(r"[a-z*][\w-]*", name):
            is_ours, rule = name in ("archiver", "*"), rest
        is_ours = is_ours or not name  # a crawler's name holds to the end of its header line
        rules.update(rule.split() if is_ours else ())
    return rules | {"noindex", "nofollow"} if "none" in rules else rules


def refresh_url(revision: Revision, url: str) -> str:
    """The web URL that a Refresh header leads to, or ""."""
    reference = urls.refresh_reference(revision.headers.get("refresh", ""))
    target = urls.resolve(reference, url) if reference else None
    return urls.requestable(target) if target and urls.is_web(target) else ""


def refreshes_at_once(revision: Revision) -> bool:
    """Whether a Refresh header leads on before anybody could read the page."""
    return bool(_QUICK_REFRESH.match(revision.headers.get("refresh", "")))
