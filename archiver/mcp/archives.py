"""The archives that the server offers, each by a name, and the page that an argument stands for."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from archiver.api.reading import ArchiveReader, ListedPage
from archiver.model.errors import ArchiverError, UsageError, one_line


class Archives:
    def __init__(self, folders: Sequence[str]) -> None:
        self.all: dict[str, ArchiveReader] = {}
        for folder in {os.path.realpath(folder): folder for folder in folders}.values():
            reader = ArchiveReader(folder)
            reader.require_archive()
            stem = one_line(reader.name).removesuffix("_scraped") or "archive"
            names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            self.all[next(name for name in names if name not in self.all)] = reader

    def chosen(self, name: str | None) -> dict[str, ArchiveReader]:
        """The archive with this name, or all of them."""
        if not name:
            return self.all
        if (name := name.removesuffix("_scraped")) not in self.all:
            raise UsageError(f"there is no archive {name!r}: choose from {', '.join(self.all)}")
        return {name: self.all[name]}

    def one(self, name: str | None, reason: str) -> tuple[str, ArchiveReader]:
        if len(chosen := self.chosen(name)) > 1:
            raise UsageError(f"{reason} needs `archive`: choose from {', '.join(chosen)}")
        return next(iter(chosen.items()))

    def find(self, page: str, archive: str | None) -> tuple[str, ArchiveReader, ListedPage]:
        """The one archive that has the page, with its name, and the page."""
        chosen, found = self.chosen(archive), []
        for name, reader in chosen.items():
            with suppress(*[ArchiverError] * (len(chosen) > 1)):  # one that is unreadable spares the others
                if listed := reader.page(page):
                    found.append((name, reader, listed))
        if not found:
            raise UsageError(f"no saved page is {page!r}: use search or outline to find its URL")
        if found[1:]:
            names = ", ".join(name for name, _, _ in found)
            raise UsageError(f"several archives have {page!r}: set `archive` to one of {names}")
        return found[0]
