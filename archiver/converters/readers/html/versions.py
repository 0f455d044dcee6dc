"""The version of the product that a manual's page describes, where the page states it."""

import json
import re
from collections.abc import Iterator
from urllib.parse import unquote, urljoin, urlsplit

from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import words_of
from archiver.converters.readers.html.index import Index

_NUMBER = r"v?\d++\.[\dx][\w.+-]*+"
_IN_LABEL = re.compile(rf"(?:\w+:? |.* - )?\(?({_NUMBER})\)?(?: \(.*\))?")
_IN_TITLE = re.compile(rf"(?<!\S)({_NUMBER}) (?:{markup.MANUAL_WORDS})$", re.IGNORECASE)
_LONGEST = 40


def read_version(page: Index, url: str) -> str:
    """The version, such as "2.1" or "latest", or "" if none is stated. Call it before the page is pruned."""
    return next((name for name in map(str.strip, _stated(page, url)) if 0 < len(name) <= _LONGEST), "")


def _stated(page: Index, url: str) -> Iterator[str]:
    """Candidates, the most reliable first. A number is preferred to a name such as "stable"."""
    metas = {meta.get("name", ""): meta.get("content", "") for meta in page.by_tag("meta")}
    names = [metas[name] for name in markup.VERSION_METAS if name in metas]
    if "docusaurus_version" in metas:
        # "current" is the unreleased version, but also the only one of a site without versions.
        badges = (words_of(badge).rpartition(":")[2] for badge in page.select(".theme-doc-version-badge"))
        yield from names if names[0] != "current" else badges
        return
    yield from filter(_IN_LABEL.fullmatch, names)
    for label in page.select(markup.VERSION_LABELS):
        if number := _IN_LABEL.fullmatch(words_of(label)[:200]):
            yield number[1]
    for title in _titles(page):
        if number := _IN_TITLE.search(title.strip()[-100:]):
            yield number[1]
    yield from names
    yield _mike_version(page, url)


def _titles(page: Index) -> Iterator[str]:
    """The page's title, and that of the manual where DocBook gives it with a link."""
    yield page.root.findtext("head/title", "")
    for link in page.select("a[accesskey=h]")[:1] or page.select("link[rel=home]"):
        yield link.get("title", "")


def _mike_version(page: Index, url: str) -> str:
    """Material for MkDocs serves each version from a folder of that name, and says where the folder is."""
    if (script := page.by_id("__config")) is None:
        return ""
    try:
        config = json.loads(script.text or "")
        root = urlsplit(urljoin(url, f"{config['base']}/")).path if config["version"] and url else ""
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    return unquote(root.rstrip("/").rpartition("/")[2])
