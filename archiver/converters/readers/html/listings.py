"""Makes a server's directory listing a table, whose links a code block would lose."""

import re
from urllib.parse import unquote

from archiver.converters.document import Element, element
from archiver.converters.readers.html.editing import become
from archiver.converters.readers.html.index import Index

_COLUMNS = ("Name", "Last modified", "Size", "Description")
_DETAILS = re.compile(r" *(\n|$| [-\d])")
_CUT_SHORT = "..>"


def tidy_listing(page: Index) -> None:
    for link in page.by_tag("a"):
        href = link.get("href", "")
        if href.startswith("?"):  # sorts by its column
            link.tag = "span"
        elif (link.text or "").endswith(_CUT_SHORT):
            link.text = unquote(href.removeprefix("./"))
    for block in page.by_tag("pre"):
        links = list(block.iter("a"))
        if links and all(_DETAILS.match(link.tail or "") for link in links):  # not so in a README
            rows: list[list[str | Element]] = [[link, *_details(link)] for link in links]
            width = max(map(len, rows))
            head = element("tr", *(element("th", name) for name in _COLUMNS[:width]))
            become(
                block, "table", head, *(element("tr", *(element("td", cell) for cell in row)) for row in rows)
            )


def _details(link: Element) -> list[str]:
    """Takes the rest of the link's line."""
    line, link.tail = (link.tail or "").partition("\n")[0].strip(), None
    details = re.split(r"\s{2,}", line, maxsplit=len(_COLUMNS) - 2) if line else []
    return details if len(details) != 1 else ["", *details]  # the parent folder has only a size
