"""Lists a page's links for the crawler, each with what the page shows of where it leads."""

import re
from functools import lru_cache
from urllib.parse import unquote

from lxml import etree

from archiver.converters.document import Element
from archiver.converters.readers.html.editing import words_of
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.resolver import Resolver
from archiver.model import urls
from archiver.model.page import Link, LinkKind
from archiver.platforms import copies, openapi
from archiver.platforms.actions import is_token_field, names_download

_ANCHOR_TEXT_LENGTH = 100
_SHORTEST_TOKEN = 8
# As Rails, Turbo, htmx, Unpoly, Livewire and their imitators mark a link that a script handles.
_CONFIRMING_ATTRIBUTE = re.compile(r"(^|[-:])confirm")
_METHOD_ATTRIBUTE = re.compile(r"[-:]method$|(hx|ic)-(post|put|patch|delete)|csrf|^data-.*nonce")
_CONFIRMING_SCRIPT = re.compile(r"confirm\w*\s*\(", re.IGNORECASE)
_SUBMITTING_SCRIPT = re.compile(r"\.(requestS|s)ubmit\s*\(")


def find_links(page: Index, resolver: Resolver, is_static: bool) -> list[Link]:
    """Every link of the page once, in order. `is_static` says that a generator of static sites wrote it."""
    marked = {} if is_static else _marked_kinds(page)
    ignored: set[Element] = set()
    if rules := resolver.rules:
        marked = dict.fromkeys(page.select(rules.platform.upload_links), LinkKind.UPLOAD) | marked
        ignored.update(page.select(rules.platform.ignored_links))
    markdown = {resolver.page(link.get("href", "")) for link in page.select("link[type*=markdown]")}
    found: dict[str, Link] = {}
    for element in page.by_tag("a", "area", "frame", "iframe", "link", "meta"):
        href = element.get("href") if element.tag == "a" else _reference(element)
        if not href or element in ignored or not (url := resolver.page(href)):
            continue
        known, is_download = found.get(url), element.get("download") is not None
        is_settled = known and known.text and not known.nofollow and known.kind != LinkKind.FORM
        if is_settled and not is_download and element not in marked:
            continue  # most links of a manual repeat a page, with another anchor
        kind = rules.kind(url) if rules else LinkKind.PLAIN
        if kind != LinkKind.TOOL:
            kind = marked.get(element) or kind or copies.kind(url, resolver.url, is_static, url in markdown)
        nofollow = "?" in url and "nofollow" in element.get("rel", "").lower()
        link = Link(url, known.text if known and known.text else _label(element), is_download, kind, nofollow)
        found[url] = _merged(known, link) if known else link
    for url in filter(None, map(resolver.page, _api_descriptions(page))):
        found.setdefault(url, Link(url, download=True))
    return list(found.values())


def _api_descriptions(page: Index) -> list[str]:
    """The OpenAPI files that a viewer within the page would show."""
    scripts = [script for script in page.by_tag("script") if openapi.starts_viewer(script.text or "")]
    nodes = [
        *page.by_tag("redoc", "rapi-doc", "elements-api"),
        *page.select("script#api-reference"),
        *scripts,
    ]
    markup = "".join(etree.tostring(node, method="html", encoding=str, with_tail=False) for node in nodes)
    return viewer.urls if markup and (viewer := openapi.find_viewer(markup)) else []


def _merged(first: Link, second: Link) -> Link:
    """One link for two to the same URL. An ordinary one shows that a form's URL is also a page."""
    kinds = [kind for kind in (first.kind, second.kind) if kind != LinkKind.FORM] or [LinkKind.FORM]
    kind = LinkKind.CONFIRMED if LinkKind.CONFIRMED in kinds else max(kinds, key=bool)
    return Link(
        first.url, second.text, first.download or second.download, kind, first.nofollow and second.nofollow
    )


def _marked_kinds(page: Index) -> dict[Element, LinkKind]:
    """The links whose attributes say that they act."""
    links = (link for link in page.by_tag("a") if any(map(_may_mark_action, link.keys())))
    kinds = {link: kind for link in links if (kind := _marked_kind(link))}
    if tokens := _tokens(page):
        for link in page.by_tag("a"):
            address, _, query = link.get("href", "").partition("?")
            if (
                query
                and not names_download(f"http://host/{address}")
                and any(map(unquote(query).count, tokens))
            ):
                kinds[link] = LinkKind.TOKEN
    return kinds


def _tokens(page: Index) -> set[str]:
    """The page's anti-forgery tokens. A link may carry one under any name."""
    fields = (field for field in page.by_tag("meta", "input") if is_token_field(field.get("name", "")))
    values = (field.get("content") or field.get("value") or "" for field in fields)
    return {value for value in values if len(value) >= _SHORTEST_TOKEN}


@lru_cache(1 << 10)
def _may_mark_action(name: str) -> bool:
    return name == "onclick" or bool(_CONFIRMING_ATTRIBUTE.search(name) or _METHOD_ATTRIBUTE.search(name))


def _marked_kind(link: Element) -> LinkKind:
    script = link.get("onclick", "")
    methods = (value for name, value in link.items() if _METHOD_ATTRIBUTE.search(name))
    if any(method.lower() != "get" for method in methods) or _SUBMITTING_SCRIPT.search(script):
        return LinkKind.FORM
    if any(map(_CONFIRMING_ATTRIBUTE.search, link.keys())) or _CONFIRMING_SCRIPT.search(script):
        return LinkKind.CONFIRMED
    return LinkKind.PLAIN


def refresh_target(meta: Element) -> str:
    """The reference in a `meta refresh`, or ""."""
    if meta.get("http-equiv", "").strip().lower() != "refresh":
        return ""
    return urls.refresh_reference(meta.get("content", ""))


def _reference(element: Element) -> str | None:
    if element.tag == "meta":
        return refresh_target(element)
    if element.tag == "link":
        return element.get("href") if "next" in element.get("rel", "").lower().split() else None
    return element.get("href" if element.tag == "area" else "src")


def _label(link: Element) -> str:
    text = words_of(link) if link.tag == "a" else ""
    return (text or link.get("alt") or link.get("title") or "")[:_ANCHOR_TEXT_LENGTH]
