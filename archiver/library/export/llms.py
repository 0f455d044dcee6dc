"""llms.txt, as llmstxt.org lays it out, and llms-full.txt with each page's text."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, dropwhile, groupby

from archiver.library.export.selection import Selection
from archiver.library.listing import ListedPage
from archiver.library.readback import inline
from archiver.model import urls
from archiver.store.contents import escape_label

_MOST_PAGES_ALIKE = 2  # a description that more pages share is the site's, and says nothing of them


def contents(pages: Selection) -> Iterator[str]:
    opening, summary = _opening(pages)
    yield opening
    uses = Counter(hash(_description(pages, page)) for page in pages)
    # Readers key the sections by name, and may skip one that is called Optional.
    seen = Counter(["Optional"])
    for (_, name), listed in groupby(_in_sections(pages), lambda pair: pair[0]):
        seen[name] += 1
        yield f"\n## {name}{f' ({seen[name]})' if seen[name] > 1 else ''}\n\n"
        for _, page in listed:
            note = _description(pages, page)
            if note == summary or uses[hash(note)] > _MOST_PAGES_ALIKE:
                note = ""
            note = note or ("" if page.type == "html" else page.type.upper())
            # The convention's own parser ends a URL at its first bracket.
            url = page.url.replace("(", "%28").replace(")", "%29")
            yield f"- [{_name(page)}]({url}){note and f': {note}'}\n"


def full(pages: Selection) -> Iterator[str]:
    yield _opening(pages)[0]
    for _, page in _in_sections(pages):
        yield f"\n---\n\n# {_name(page)}\n\nSource: {page.url}\n\n"
        with pages.open(page) as (fields, blocks):
            yield f"Version: {escape_label(fields['version'])}\n\n" if "version" in fields else ""
            first = next(blocks, None)
            if first and not (first.kind == "heading" and inline.shown(first) == page.title):
                blocks = chain([first], blocks)
            body = dropwhile(lambda block: block.kind == "blank", blocks)
            yield from (inline.without_base64(block.source) for block in body)


def _opening(pages: Selection) -> tuple[str, str]:
    """The file's title and summary as Markdown, and the summary alone."""
    start = pages.listing.start_page()
    if not (start and start in pages) and not (start := next(iter(pages), None)):
        return f"# {escape_label(pages.reader.name)}\n", ""
    count = f"{pages.count} {'page' if pages.count == 1 else 'pages'}"
    summary = _description(pages, start) or f"{count}, starting at {start.url}"
    return f"# {escape_label(start.title or urls.site(start.url))}\n\n> {_as_paragraph(summary)}\n", summary


def _in_sections(pages: Selection) -> Iterator[tuple[tuple[int, str], ListedPage]]:
    """The pages in reading order, each with the number and name of its section.

    A top entry of the contents heads those beneath it. Neighbours that have none share a section.
    """
    section = (0, "Pages")
    for entry in pages.listing.in_order():
        if not entry.level:
            section = (entry.position, escape_label(entry.label)) if entry.children else (0, "Pages")
        if entry.page and entry.page in pages:
            yield section, entry.page


def _name(page: ListedPage) -> str:
    return escape_label(page.title or urls.file_name(page.url) or urls.key(page.url))


def _description(pages: Selection, page: ListedPage) -> str:
    return escape_label(pages.fields(page).get("description", ""))


def _as_paragraph(text: str) -> str:
    return "\\" + text if text.startswith(("#", "- ", "+ ")) else text
