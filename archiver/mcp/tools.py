"""The tools. An agent is shown each one's docstring and the descriptions of its arguments."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from archiver.api import history
from archiver.api.reading import ArchiveReader, ListedPage, without_base64
from archiver.mcp import outlines
from archiver.mcp.archives import Archives
from archiver.mcp.replies import RESERVED, label, paged, shortened
from archiver.model import urls
from archiver.model.errors import ArchiverError, UsageError

if TYPE_CHECKING:
    from archiver.api.reading import Hit

_LONGEST_PASSAGE = 1500
_LISTED_RUNS = 5
_MOST_DIFFS = 20
_GONE = "The site no longer has this page."

Archive = Annotated[str | None, Field(description="A name from list_archives. Leave it out for all of them.")]
Part = Annotated[int, Field(ge=1, le=10**6, description="Of a long reply, which says when there is more.")]
_PAGE = "A URL as search or outline gave it, a path on the site, or the name of a file in the archive."


class Tools:
    """`budget` is the most characters in a reply."""

    def __init__(self, archives: Archives, budget: int, semantic: bool | str = False) -> None:
        self._archives = archives
        self._budget = budget
        self._semantic = semantic

    def list_archives(self, part: Part = 1) -> str:
        """List the archived sites, each with its name, start page, size and date.

        Use it to learn what can be searched here, and how recent that is.
        """
        lines = (f"- {name}: {_description(reader)}\n" for name, reader in self._archives.all.items())
        return paged("", lines, part, self._budget)

    def search(
        self,
        query: Annotated[str, Field(max_length=2000, description="A question, keywords or an identifier.")],
        archive: Archive = None,
        limit: Annotated[int, Field(ge=1, le=50, description="The most pages to return.")] = 5,
        within: Annotated[
            str | None, Field(description="Only URLs that fit this glob or prefix, such as /api/*")
        ] = None,
        part: Part = 1,
    ) -> str:
        """Find the passages that best answer a query: one for each page, with its URL and heading path.

        Start here. Ask a plain question, give a few keywords, or give an identifier exactly as it is written
        (max_connections, os.path.join, --force). Words in double quotes are required. Matching is by words,
        so if nothing fits, try the terms that the manual itself would use, and one topic at a time.
        A passage is plain text and may be cut: pass its URL, with the #fragment, to `read` for the section.
        """
        chosen = self._archives.chosen(archive)
        hits: list[tuple[str, Hit]] = []
        notes = []
        for name, reader in chosen.items():
            try:
                hits += ((name, hit) for hit in reader.search(query, limit, _listed(within), self._semantic))
            except ArchiverError as error:
                if len(chosen) == 1 or isinstance(error, UsageError):
                    raise
                notes.append(f"{name} was not searched: {error}")
        hits.sort(key=lambda found: -found[1].score)
        results = (self._result(number, *found) for number, found in enumerate(hits[:limit], 1))
        notes += [] if hits else ["No page matches. Try other words or fewer quotes, or browse with outline."]
        return paged("\n".join(notes), results, part, self._budget)

    def _result(self, number: int, name: str, hit: "Hit") -> str:
        path = " > ".join(map(label, dict.fromkeys(filter(None, (hit.title, *hit.headings)))))
        lines = [
            f"{number}. {path}".rstrip(),
            f"URL: {self._archives.all[name].site_url(hit.url, hit.anchor)}",
        ]
        lines += [f"Archive: {name}"] * (len(self._archives.all) > 1) + [_GONE] * hit.gone
        lines += [f"Other versions: {' '.join(hit.other_versions[:3])}"] * bool(hit.other_versions)
        passage = hit.passage.removeprefix(f"{hit.heading}\n")
        shown = shortened(passage, _LONGEST_PASSAGE)
        if shown != passage and hit.snippet.strip("…") not in " ".join(shown.split()):
            shown = f"{shortened(passage, _LONGEST_PASSAGE // 2)}\n{hit.snippet}"
        return "\n".join([*lines, "", shown, "\n"])

    def read(
        self,
        page: Annotated[str, Field(description=f"{_PAGE} Add a #fragment for just that section.")],
        archive: Archive = None,
        part: Part = 1,
    ) -> str:
        """Read a saved page or document as Markdown, with its code, tables and links.

        With a #fragment you get only that section or definition, which is far shorter than a reference page.
        Search results, outlines and links all carry such fragments. A link in the text can be read in turn.
        """
        _, reader, listed = self._archives.find(page, archive)
        if not listed.is_markdown:
            raise UsageError(f"{listed.url} is saved as it came ({listed.type}), and has no text to read")
        fragment = urls.split_anchor(page)[1] if urls.route(listed.url) else page.partition("#")[2]
        notes = [_GONE] * listed.gone + [f"Not read: {unread}" for unread in reader.unread_parts(listed)[:3]]
        with closing(reader.chunks(listed, self._budget - RESERVED, fragment)) as chunks:
            first = next(chunks, None)
            if fragment and not first:
                raise UsageError(f"{listed.url} has no #{fragment}: outline(page) lists its sections")
            pieces = (f"{chunk.content}\n\n" for chunk in chain(filter(None, [first]), chunks))
            heading = "\n".join([_page_heading(listed, fragment), *notes])
            return paged(heading, pieces, part, self._budget, " Or use outline(page) to pick a section.")

    def outline(
        self,
        page: Annotated[str | None, Field(description=f"{_PAGE} Leave it out for the whole site.")] = None,
        archive: Archive = None,
        branch: Annotated[
            int | None,
            Field(ge=0, lt=2**31, description="A number that an outline gave, to open that entry."),
        ] = None,
        part: Part = 1,
    ) -> str:
        """Show a site's table of contents in its own order, or a page's headings and the pages beneath it.

        Use it to see what a site covers, or to pick one section of a long page: add a heading's #fragment to
        the page's URL, and pass that to `read`.
        """
        room = self._budget - RESERVED
        if page:
            _, reader, listed = self._archives.find(page, archive)
            lines: Iterator[str] = outlines.headings(reader, listed) if listed.is_markdown else iter(())
            if (path := reader.listing().path_to(listed)) and path[-1].children:
                beneath = outlines.contents(reader.listing(), path[-1].position, room // 2)
                lines = chain(lines, ["\nPages beneath it:\n"], beneath)
            return paged(_page_heading(listed), lines, part, self._budget)
        if branch:
            name, reader = self._archives.one(archive, "a branch")
            if not (entry := reader.listing().entry(branch)):
                raise UsageError(f"{name} has no branch {branch}: call outline without it")
            lines = outlines.contents(reader.listing(), branch, room)
            return paged(f"{name}: {label(entry.label)}", lines, part, self._budget)
        chosen = self._archives.chosen(archive)

        def of_archive(name: str, reader: ArchiveReader) -> Iterator[str]:
            yield from outlines.contents(reader.listing(), 0, room // len(chosen) - len(name) - 20)

        return paged("", _for_each(chosen, of_archive), part, self._budget)

    def changes(
        self,
        archive: Archive = None,
        run: Annotated[
            int | None, Field(ge=1, lt=2**31, description="A run's number. Leave it out for the latest.")
        ] = None,
        page: Annotated[str | None, Field(description="A page's URL, for its diff alone.")] = None,
        part: Part = 1,
    ) -> str:
        """Show what a refresh of the archive added, changed and removed, with diffs of the changed pages.

        Use it for "what is new" and "did this page change". The reply also names earlier runs.
        """
        chosen = dict([self._archives.one(archive, "a run or a page")] if run or page else [])
        chosen = chosen or self._archives.chosen(archive)
        lines = _for_each(chosen, lambda _, reader: _changes(reader, run, page or ""))
        return paged("", lines, part, self._budget)


def _for_each(
    chosen: dict[str, ArchiveReader], lines: Callable[[str, ArchiveReader], Iterator[str]]
) -> Iterator[str]:
    """Of several archives, one that fails only says so."""
    for name, reader in chosen.items():
        yield f"Archive: {name}\n"
        try:
            yield from lines(name, reader)
        except ArchiverError as error:
            if len(chosen) == 1:
                raise
            yield f"{error}\n"
        yield "\n"


def _listed(glob: str | None) -> list[str]:
    return [glob] if glob else []


def _description(reader: ArchiveReader) -> str:
    try:
        listing = reader.listing()
    except ArchiverError as error:
        return str(error)
    if not (start := listing.start_page()):
        return "no pages"
    counts, fetched_at = listing.summary()
    kinds = ", ".join(f"{count} {kind}" for kind, count in counts.items())
    return f"{label(start.title)} {start.url} ({kinds}; last change {fetched_at[:10] or 'unknown'})".lstrip()


def _page_heading(page: ListedPage, fragment: str = "") -> str:
    return f"Title: {label(page.title)}\nURL: {page.url}{fragment and f'#{label(fragment)}'}"


def _changes(reader: ArchiveReader, number: int | None, page: str) -> Iterator[str]:
    found = history.diff(reader.root, page, run=number, with_text=bool(page))
    yield f"{_run(found.run)}\n"
    others = [run for run in history.runs(reader.root) if run.kept and run != found.run][::-1]
    if others and not page:
        yield "Other runs:\n" + "".join(f"- {_run(run)}\n" for run in others[:_LISTED_RUNS])
    files = [file for file in found.files if file.url]
    yield "\n" if files else f"\nIt did not change {'this' if page else 'any'} page.\n"
    changed = [file for file in files if file.change == "changed"]
    yield from (f"{file.change} {file.url}\n" for file in files)
    if not page and len(changed) > _MOST_DIFFS:
        yield "\nFor the diff of one of these, repeat this call with its URL as `page`.\n"
    elif not page:
        files = [
            each
            for file in changed
            for each in history.diff(reader.root, file.url, run=found.run.number).files
        ]
    for file in files:
        if file.diff:
            yield f"\nDiff of {file.url}\n{without_base64(file.diff.split(chr(10), 2)[2])}"


def _run(run: history.Run) -> str:
    counts = f"{run.added} added, {run.changed} changed, {run.gone} gone, {run.removed} removed"
    return f"Run {run.number} ({run.command}, {run.time}): {counts}"
