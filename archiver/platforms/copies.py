"""The second copies of a page that manuals offer: as Markdown, as source, or with words highlighted."""

import re

from archiver.model import urls
from archiver.model.page import LinkKind

# Of MkDocs, Sphinx, mdBook and Docusaurus. Only a script in the browser reads them.
_HIGHLIGHTING = re.compile(r"\?(h|q|query|search|_?highlight)=[^&]*(&_highlight=[^&]*)*$")
_SPHINX_SOURCE = re.compile(r"/_sources/.+\.(txt|rst|md|ipynb)$")
_WHOLE_SITE = ("/llms-full.txt", "/llms-small.txt")
_INDEX = "index.html"
_MARKDOWN = re.compile(r"\.mdx?$")


def kind(url: str, page_url: str, is_static: bool, is_declared_markdown: bool) -> LinkKind:
    """TOOL for a link to a sure copy, COPY for a likely one, and else STATIC or PLAIN."""
    if url.endswith((".md", ".mdx")) and (is_static or urls.key(page_url) in map(urls.key, originals(url))):
        return LinkKind.TOOL if _SPHINX_SOURCE.search(url) else LinkKind.COPY
    if (
        is_declared_markdown
        or url.endswith(_WHOLE_SITE)
        or (is_static and "/_sources/" in url and _SPHINX_SOURCE.search(url))
    ):
        return LinkKind.TOOL
    if not is_static:
        return LinkKind.PLAIN
    is_same_file = url + _INDEX == page_url or url == page_url + _INDEX
    return LinkKind.COPY if is_same_file or ("?" in url and _HIGHLIGHTING.search(url)) else LinkKind.STATIC


def originals(url: str) -> list[str]:
    """The URLs of the pages that this one may be a copy of."""
    if match := _HIGHLIGHTING.search(url):
        return [url[: match.start()]]
    if url.endswith(("/", f"/{_INDEX}")):
        return [url + _INDEX if url.endswith("/") else url.removesuffix(_INDEX)]
    if not (match := _MARKDOWN.search(url)):
        return []
    stem = url[: match.start()]
    folder = re.sub(r"(?<=/)index(\.html)?$", "", stem)
    names = (stem, f"{stem}/", f"{stem}.html", folder, folder.removesuffix("/"))
    return [name for name in dict.fromkeys(names) if name.count("/") > 2]


def is_markdown(url: str) -> bool:
    return bool(_MARKDOWN.search(url))
