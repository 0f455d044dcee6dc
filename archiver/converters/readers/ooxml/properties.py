"""The core properties of a Word, Excel or PowerPoint file."""

from archiver.converters.document import Element
from archiver.converters.readers.container import parse_xml
from archiver.converters.readers.flow.metadata import from_properties
from archiver.page import Metadata


def read_properties(core: bytes | Element) -> Metadata:
    """`core` is the part docProps/core.xml."""
    root = parse_xml(core, "docProps/core.xml") if isinstance(core, bytes) else core

    def value(name: str) -> str:
        return root.findtext(f"{{*}}{name}") or ""

    dates = value("created"), value("modified")
    return from_properties(value("title"), value("creator"), dates, value("description"), value("language"))
