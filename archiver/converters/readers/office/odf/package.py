"""The parts of an OpenDocument file."""

import posixpath
from urllib.parse import unquote
from zipfile import ZipFile

from archiver.converters.document import Element
from archiver.converters.readers.container import has_member, parse_xml, read_member
from archiver.converters.readers.office.flow.metadata import from_properties
from archiver.converters.readers.office.odf.names import DC, META
from archiver.model.page import Metadata


def read_part(archive: ZipFile, name: str) -> Element:
    return parse_xml(read_member(archive, name), name)


def member_name(href: str, archive: ZipFile) -> str:
    """The member that a reference such as "./Object 1/content.xml" means."""
    name = posixpath.normpath(href)
    return name if has_member(archive, name) else unquote(name)


def read_metadata(archive: ZipFile) -> Metadata:
    """Empty if the file has no meta.xml; a damaged one raises ConversionError."""
    if not has_member(archive, "meta.xml"):
        return Metadata()
    root = read_part(archive, "meta.xml")

    def value(tag: str) -> str:
        return root.findtext(f"*/{tag}") or ""

    return from_properties(
        value(DC + "title"),
        value(META + "initial-creator") or value(DC + "creator"),
        (value(META + "creation-date"), value(DC + "date")),
        value(DC + "description"),
        value(DC + "language"),
    )


def link_target(href: str) -> str:
    """A link as a page would have it. The file itself counts as a folder, so "../a" is its neighbour."""
    return href.removeprefix("../")
