"""An archive's contents and a page's headings, as nested lists."""

from collections.abc import Iterator

from archiver.api.reading import ArchiveReader, ContentsEntry, ListedPage, Listing
from archiver.mcp.replies import label

_BATCH = 500


def contents(listing: Listing, parent: int, room: int) -> Iterator[str]:
    """The entries beneath a position, with as many further levels as fit in the room."""
    return _lines(listing, parent, 0, _levels_that_fit(listing, parent, room))


def headings(reader: ArchiveReader, page: ListedPage) -> Iterator[str]:
    sections = [section for section in reader.sections(page) if section.level and section.headings]
    fragments = reader.site_fragments(page.url, [section.anchor for section in sections])
    for section, fragment in zip(sections, fragments, strict=True):
        yield f"{'  ' * (len(section.headings) - 1)}- {label(section.headings[-1])} #{fragment}\n"


def _levels_that_fit(listing: Listing, top: int, room: int) -> int:
    parents, levels = [top], 0
    while parents:
        branches = []
        for entry in (entry for parent in parents for entry in _children(listing, parent)):
            if (room := room - len(_line(entry, levels, is_open=False))) < 0:
                return max(1, levels)
            branches += [entry.position] * bool(entry.children)
        parents, levels = branches, levels + 1
    return levels


def _lines(listing: Listing, parent: int, level: int, levels: int) -> Iterator[str]:
    for entry in _children(listing, parent):
        is_open = level + 1 < levels
        yield _line(entry, level, is_open)
        if is_open and entry.children:
            yield from _lines(listing, entry.position, level + 1, levels)


def _children(listing: Listing, parent: int) -> Iterator[ContentsEntry]:
    start = 0
    while entries := listing.children(parent, start, _BATCH):
        yield from entries
        start = entries[-1].position + 1


def _line(entry: ContentsEntry, level: int, is_open: bool) -> str:
    address = f" {entry.page.url}{' (gone)' * entry.page.gone}" if entry.page else ""
    hidden = f" [{entry.children} beneath: branch={entry.position}]" if entry.children and not is_open else ""
    return f"{'  ' * level}- {label(entry.label)}{address}{hidden}\n"
