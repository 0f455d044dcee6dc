"""Restores the lists, code, links and table headers of pages exported from Google Docs and Notion."""

import re
from itertools import groupby
from urllib.parse import parse_qs

from archiver.converters.document import Element, element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import (
    anchors_in,
    become,
    has,
    put_before,
    text_of,
    wrap_content,
)
from archiver.converters.readers.html.index import Index

_LEVEL = re.compile(r"lst-kix_\S+-(\d)\b")
_MONOSPACE = re.compile(r"font-family:[^;]*(courier|consolas|inconsolata|mono\b|monospace|source code)", re.I)
_REDIRECT = re.compile(r"https?://www\.google\.com/url\?(.*)")
_CODE_BLOCK_EDGES = str.maketrans({"\uec02": "", "\uec03": "", "\xa0": " "})


def normalise_exports(page: Index, body: Element) -> None:
    _join_lists(page.select(markup.ONE_ITEM_LISTS))
    if not page.select(markup.GOOGLE_DOCS):
        return
    _nest_lists(page.select("ul[class*=lst-kix_], ol[class*=lst-kix_]"))
    for link in body.iter("a"):
        # The redirect carries a time stamp, so each export would give another address.
        if redirect := _REDIRECT.match(link.get("href", "")):
            link.set("href", parse_qs(redirect[1]).get("q", [redirect[0]])[0].replace("\0", ""))
    for title in page.select("p.title"):
        title.tag = "h1"
    for row in page.select("tbody > tr"):
        if row.getprevious() is None and row.getnext() is not None and _is_bold(row):
            for cell in row:
                cell.tag = "th"
    _find_code(body)


def _is_bold(row: Element) -> bool:
    spans = [span for span in row.iter("span") if text_of(span).strip()]
    return bool(spans) and all("font-weight:700" in span.get("style", "") for span in spans)


def _join_lists(lists: list[Element]) -> None:
    """Notion writes each item as a list of its own, in newer exports inside a wrapper."""
    first_of: dict[Element | None, Element] = {}  # for each list's outermost element, the list that took it
    for listing in lists:
        parent = listing.getparent()
        is_wrapped = parent is not None and "display:contents" in parent.get("style", "")
        outer = parent if parent is not None and is_wrapped else listing
        first = first_of.get(outer.getprevious(), listing)
        if first.get("class") != listing.get("class") or listing.get("start") == "1":
            first = listing
        first_of[outer] = first
        if first is not listing:
            if len(listing) and (name := listing.attrib.pop("id", "")):
                listing[0].set("id", name)
            first.extend(list(listing))


def _nest_lists(lists: list[Element]) -> None:
    """Google Docs writes the levels of a list one after another, and gives the level in the class."""
    followers = {listing for listing in lists if _level(listing.getprevious()) is not None}
    open_lists: list[tuple[int, Element]] = []
    for listing in lists:
        level = _level(listing) or 0
        open_lists = [pair for pair in open_lists if pair[0] <= level and listing in followers]
        if open_lists and open_lists[-1][0] == level:
            same = open_lists.pop()[1]
            if same.tag == listing.tag and "start" not in listing.get("class", "").split():
                same.extend(list(listing))
                open_lists.append((level, same))
                continue
        if open_lists and len(outer := open_lists[-1][1]):
            outer[-1].append(listing)
        open_lists.append((level, listing))


def _level(node: Element | None) -> int | None:
    found = node is not None and _LEVEL.search(node.get("class", ""))
    return int(found[1]) if found else None


def _find_code(body: Element) -> None:
    """Monospace text is code, and consecutive paragraphs of nothing else are a code block."""
    spans = {span: None for span in body.iter("span") if _MONOSPACE.search(span.get("style", ""))}
    for span in spans:
        wrap_content(span, "code")

    def is_code(node: Element) -> bool:
        shown = [span for span in node if text_of(span).translate(_CODE_BLOCK_EDGES)] or list(node)
        is_plain = node.tag == "p" and not node.text and not has(node, "img", "a")
        return is_plain and bool(shown) and all(span in spans for span in shown)

    for parent in {line.getparent(): None for span in spans for line in span.iterancestors("p")}:
        if parent is None or (
            parent.tag == "td" and next(parent.itersiblings(), parent.getprevious()) is not None
        ):
            continue  # a value in a table of data
        for lines in [list(group) for alike, group in groupby(parent, is_code) if alike]:
            for line_break in (line_break for line in lines for line_break in line.iter("br")):
                line_break.text = "\n"
            code = "\n".join(text_of(line) for line in lines).translate(_CODE_BLOCK_EDGES)
            put_before(
                lines[0], [*(anchor for line in lines for anchor in anchors_in(line)), element("pre", code)]
            )
            for line in lines:
                become(line, "span")
