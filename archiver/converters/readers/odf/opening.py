"""What texts and presentations both start from."""

from typing import NamedTuple
from zipfile import ZipFile

from archiver.converters.document import Element, element
from archiver.converters.readers.flow.assembly import Assembly
from archiver.converters.readers.odf.names import OFFICE, STYLE
from archiver.converters.readers.odf.package import read_metadata, read_part
from archiver.converters.readers.odf.story import Story
from archiver.converters.readers.odf.styles import Styles
from archiver.model.errors import ConversionError


class Opened(NamedTuple):
    body: Element
    styles: Styles
    story: Story
    master_pages: list[Element]
    master_story: Story  # master pages have automatic styles of their own


def open_document(archive: ZipFile, assembly: Assembly) -> Opened:
    content = read_part(archive, "content.xml")
    body = content.find(OFFICE + "body")
    if body is None:
        raise ConversionError("the file is damaged: content.xml has no body")
    common = read_common(archive, assembly)
    styles = Styles(common, content)
    master_pages = common.findall(f"{OFFICE}master-styles/{STYLE}master-page")
    master_story = Story(archive, Styles(common, common), assembly)
    return Opened(body, styles, Story(archive, styles, assembly), master_pages, master_story)


def read_common(archive: ZipFile, assembly: Assembly) -> Element:
    """Take the document's properties, and return the root of its common styles."""
    with assembly.optional("the document's properties"):
        assembly.document.metadata = read_metadata(archive)
    with assembly.optional("the styles"):
        if "styles.xml" in archive.NameToInfo:
            return read_part(archive, "styles.xml")
    return element("none")
