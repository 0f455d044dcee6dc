"""Opens a text or a presentation: its body, styles and master pages."""

from typing import NamedTuple
from zipfile import ZipFile

from archiver.converters.document import Element, element
from archiver.converters.readers.container import DamagedError, has_member
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.odf.names import OFFICE, STYLE
from archiver.converters.readers.office.odf.package import read_metadata, read_part
from archiver.converters.readers.office.odf.story import Story
from archiver.converters.readers.office.odf.styles import Styles


class Opened(NamedTuple):
    body: Element
    styles: Styles
    story: Story
    master_pages: list[Element]
    master_story: Story  # master pages have automatic styles of their own


def open_document(archive: ZipFile, builder: DocumentBuilder) -> Opened:
    content = read_part(archive, "content.xml")
    body = content.find(OFFICE + "body")
    if body is None:
        raise DamagedError("content.xml has no body")
    common = read_common(archive, builder)
    styles = Styles(common, content)
    master_pages = common.findall(f"{OFFICE}master-styles/{STYLE}master-page")
    master_story = Story(archive, Styles(common, common), builder)
    return Opened(body, styles, Story(archive, styles, builder), master_pages, master_story)


def read_common(archive: ZipFile, builder: DocumentBuilder) -> Element:
    """Take the document's properties, and return the root of its common styles."""
    with builder.optional("the document's properties"):
        builder.document.metadata = read_metadata(archive)
    with builder.optional("the styles"):
        if has_member(archive, "styles.xml"):
            return read_part(archive, "styles.xml")
    return element("none")
