"""llms.txt, as llmstxt.org lays it out, and llms-full.txt with each page's text."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, dropwhile, groupby

from archiver.library.export.listing import ListedPage
from archiver.library.export.order import reading_order
from archiver.library.export.site import Site
from archiver.library.readback import inline
from archiver.library.readback.pages import open_page
from archiver.model import urls
from archiver.store.contents import escape_label


def contents(site: Site) -> Iterator[str]:
    families = reading_order(site)
    yield _opening(site, families)
    # Readers key the sections by name, and may skip one that is called Optional.
    seen = Counter(["Optional"])
    for name, numbers in _sections(site, families):
        seen[name] += 1
        yield f"\n## {name}{f' ({seen[name]})' if seen[name] > 1 else ''}\n\n"
        for number in numbers:
            page = site.pages[number]
            note = _description(site, page) or ("" if page.type == "html" else page.type.upper())
            # The convention's own parser ends a URL at its first bracket.
            url = page.url.replace("(", "%28").replace(")", "%29")
            yield f"- [{_name(page)}]({url}){note and f': {note}'}\n"


def full(site: Site) -> Iterator[str]:
    families = reading_order(site)
    yield _opening(site, families)
    for number in chain.from_iterable(families):
        page = site.pages[number]
        yield f"\n---\n\n# {_name(page)}\n\nSource: {page.url}\n\n"
        with open_page(site.root, page.file) as (_, blocks):
            first = next(blocks, None)
            if first and not (first.kind == "heading" and inline.shown(first) == page.title):
                blocks = chain([first], blocks)
            body = dropwhile(lambda block: block.kind == "blank", blocks)
            yield from (block.source for block in site.relinked(page, body))


def _opening(site: Site, families: list[list[int]]) -> str:
    if not families:
        return f"# {escape_label(site.root.resolve().name)}\n"
    start = site.pages[families[0][0]]
    pages = f"{len(site.pages)} {'page' if len(site.pages) == 1 else 'pages'}"
    summary = _description(site, start) or f"{pages}, starting at {start.url}"
    return f"# {escape_label(start.title or urls.site(start.url))}\n\n> {_as_paragraph(summary)}\n"


def _sections(site: Site, families: list[list[int]]) -> Iterator[tuple[str, list[int]]]:
    """Each top page heads those beneath it. Neighbours that have none share a section."""
    for are_single, neighbours in groupby(families, lambda family: len(family) == 1):
        alike = list(neighbours)
        if are_single and len(alike) > 1:
            yield "Pages", list(chain.from_iterable(alike))
        else:
            yield from ((_name(site.pages[family[0]]), family) for family in alike)


def _name(page: ListedPage) -> str:
    return escape_label(page.title or urls.file_name(page.url) or urls.key(page.url))


def _description(site: Site, page: ListedPage) -> str:
    with open_page(site.root, page.file) as (fields, _):
        return escape_label(fields.get("description", ""))


def _as_paragraph(text: str) -> str:
    return "\\" + text if text.startswith(("#", "- ", "+ ")) else text
