"""Metadata from meta tags and JSON-LD. Each method yields its values most reliable first."""

import json
import re
from collections.abc import Iterator
from typing import Any

from archiver.converters.document import Element
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.metadata.text import declared_text

JsonLd = dict[str, Any]

_LENIENT = json.JSONDecoder(strict=False)
_KEYS = ("name", "property", "http-equiv")
_WORK = re.compile("Article|Posting|Recipe|Report|HowTo$|Question|Review$|Blog$|CreativeWork|Episode")
_PAGE = re.compile("Page$")
_SITE = re.compile("WebSite|Organization")
_PUBLISHED = (
    "article:published_time datepublished og:article:published_time og:published_time article:published "
    "citation_publication_date citation_date dc.date.issued dcterms.issued dcterms.created dc.date "
    "dcterms.date parsely-pub-date sailthru.date pubdate publishdate publish-date publish_date "
    "publication_date published_time published_at published-date"
).split()
_MODIFIED = "article:modified_time datemodified dcterms.modified".split()
_AUTHORS = (
    "citation_author author article:author dc.creator dcterms.creator parsely-author sailthru.author".split()
)


class DeclaredMetadata:
    def __init__(self, page: Index) -> None:
        self._root = page.root
        self._meta: dict[str, list[str]] = {}
        items: list[JsonLd] = []
        for element in page.by_tag("meta", "script"):
            if element.tag == "meta":
                self._add_meta(element)
            elif "ld+json" in element.get("type", "").lower():
                items += _json_ld_items(element.text or "")
        self._by_id = {str(item["@id"]): item for item in items if "@id" in item and "name" in item}
        self._sites = _of_type(items, _SITE)
        self._works = _of_type(items, _WORK)
        self._subjects = self._works + _of_type(items, _PAGE)
        self.is_article = bool(self._works) or "article" in self._meta.get("og:type", ())
        self.is_publication = bool(items) or "og:title" in self._meta

    def _add_meta(self, element: Element) -> None:
        if content := element.get("content"):
            for attribute, key in element.items():
                if attribute in _KEYS or (attribute == "itemprop" and _is_about_the_page(element)):
                    self._meta.setdefault(key.strip().lower(), []).append(content)

    def titles(self) -> Iterator[str]:
        yield from self._tags("citation_title", "og:title", "twitter:title", "dc.title")
        yield from _values(self._works[:1], "headline")

    def address(self) -> str:
        return next(self._tags("og:url"), "")

    def site_names(self) -> Iterator[str]:
        yield from self._tags("og:site_name", "application-name")
        yield from _values(self._sites, "name")

    def authors(self) -> Iterator[list[str]]:
        """Each source's list of names."""
        for item in self._subjects:
            yield [name for author in _listed(item.get("author")) for name in self._name_of(author)]
        for key in _AUTHORS:
            yield [declared_text(name) for name in self._meta.get(key, ())]

    def credits(self) -> Iterator[list[str]]:
        """Weaker than a byline: the account that a preview card names."""
        if "Written by" in self._meta.get("twitter:label1", ()):
            yield list(self._tags("twitter:data1"))

    def published(self) -> Iterator[str]:
        yield from _values(self._works[:1], "datePublished", "dateCreated")
        yield from self._tags(*_PUBLISHED)
        yield from _values(self._subjects, "datePublished")
        if self.is_publication or "generator" not in self._meta:  # a manual's generator gives its build time
            yield from self._tags("date")

    def modified(self) -> Iterator[str]:
        yield from _values(self._works[:1], "dateModified")
        yield from self._tags(*_MODIFIED)

    def descriptions(self) -> Iterator[str]:
        yield from self._tags("description", "og:description", "twitter:description", "dc.description")
        yield from _values(self._subjects, "description")

    def languages(self) -> Iterator[str]:
        yield self._root.get("lang") or self._root.get("xml:lang", "")
        yield from self._tags("content-language", "dc.language", "language", "og:locale")
        yield from _values(self._subjects, "inLanguage")

    def _tags(self, *keys: str) -> Iterator[str]:
        return filter(None, (declared_text(self._meta[key][0]) for key in keys if key in self._meta))

    def _name_of(self, author: object) -> Iterator[str]:
        if isinstance(author, dict):
            yield from _values(
                [author if "name" in author else self._by_id.get(str(author.get("@id")), {})], "name"
            )
        elif isinstance(author, str):
            yield declared_text(author)


def _is_about_the_page(meta: Element) -> bool:
    """Microdata deeper in the page may be about a comment or a teaser."""
    parent = meta.getparent()
    return parent is not None and parent.tag in ("head", "body")


def _json_ld_items(script: str) -> list[JsonLd]:
    """The items that a script is about, without those that they only mention."""
    try:
        data, _ = _LENIENT.raw_decode(script.strip())
    except (ValueError, RecursionError):
        return []
    items = [item for item in _listed(data) if isinstance(item, dict)]
    for key in ("@graph", "mainEntity"):
        items += [inner for item in items for inner in _listed(item.get(key)) if isinstance(inner, dict)]
    return items


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _of_type(items: list[JsonLd], pattern: re.Pattern[str]) -> list[JsonLd]:
    return [item for item in items if any(pattern.search(str(kind)) for kind in _listed(item.get("@type")))]


def _values(items: list[JsonLd], *keys: str) -> Iterator[str]:
    for item in items:
        for key in keys:
            for value in _listed(item.get(key))[:1]:
                if isinstance(value, str) and (text := declared_text(value)):
                    yield text
