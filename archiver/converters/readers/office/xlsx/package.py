"""A workbook's package, read one part at a time so that a large sheet is never held whole."""

import posixpath
from collections.abc import Iterator
from typing import Self
from urllib.parse import unquote
from zipfile import ZipFile

from archiver.converters.readers.container import has_member, read_member
from archiver.converters.readers.office.ooxml.package import Part
from archiver.converters.readers.office.ooxml.repair import member_at, transitional


class ZipPart(Part):
    def __init__(self, archive: ZipFile, name: str = "") -> None:
        self.archive, self.name = archive, name
        self._folder, self._file = posixpath.split(name.replace("\\", "/"))

    def read(self) -> bytes:
        data = read_member(self.archive, self.name)
        return transitional(data) if self.name.lower().endswith((".xml", ".rels")) else data

    def relationships(self) -> Iterator[tuple[str, str, Self | str]]:
        listing = self._at(f"_rels/{self._file}.rels")
        for entry in listing.root() if has_member(self.archive, listing.name) else ():
            target = entry.get("Target", "")
            is_outside = entry.get("TargetMode") == "External" or target.startswith("#")
            yield entry.get("Id", ""), entry.get("Type", ""), target if is_outside else self._at(target)

    def _at(self, target: str) -> Self:
        name = member_at(self._folder, target)
        if not has_member(self.archive, name):
            # Excel ignores letter case and the direction of slashes.
            spellings = name.lower(), unquote(name).lower()
            members = self.archive.namelist()
            name = next((other for other in members if other.lower().replace("\\", "/") in spellings), name)
        return type(self)(self.archive, name)
