"""A workbook's package, read one part at a time so that a large sheet is never held whole.

Its objects have the attributes of python-docx's parts and relationships, which `Part` expects.
"""

import posixpath
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote
from zipfile import ZipFile

from archiver.converters.document import Element
from archiver.converters.readers.container import parse_xml, read_member
from archiver.converters.readers.ooxml.mending import member_at, transitional


@dataclass(frozen=True)
class Member:
    archive: ZipFile
    partname: str = ""  # empty for the package itself

    @property
    def blob(self) -> bytes:
        data = read_member(self.archive, self.partname)
        return transitional(data) if self.partname.lower().endswith((".xml", ".rels")) else data

    @cached_property
    def rels(self) -> dict[str | None, "_Relationship"]:
        listing = self.at(f"_rels/{posixpath.basename(self._path)}.rels")
        if listing.partname not in self.archive.NameToInfo:
            return {}
        return {tie.get("Id"): _Relationship(self, tie) for tie in parse_xml(listing.blob, listing.partname)}

    @property
    def _path(self) -> str:
        return self.partname.replace("\\", "/")

    def at(self, target: str) -> "Member":
        name = member_at(posixpath.dirname(self._path), target)
        if name not in self.archive.NameToInfo:
            # Excel minds neither letter case nor the direction of slashes.
            spellings = name.lower(), unquote(name).lower()
            members = self.archive.namelist()
            name = next((other for other in members if other.lower().replace("\\", "/") in spellings), name)
        return Member(self.archive, name)


class _Relationship:
    def __init__(self, owner: Member, tie: Element) -> None:
        self._owner = owner
        self.reltype = tie.get("Type", "")
        self.target_ref = tie.get("Target", "")
        self.is_external = tie.get("TargetMode") == "External" or self.target_ref.startswith("#")

    @property
    def target_part(self) -> Member:
        return self._owner.at(self.target_ref)
