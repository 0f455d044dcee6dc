"""Whole documents that a Word file holds, for Word to merge in when it opens (w:altChunk)."""

import email
from dataclasses import replace

from archiver.converters import registry
from archiver.converters.document import Element
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.model import Item
from archiver.converters.readers.office.ooxml.package import Part
from archiver.converters.sniff import sniff
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.settings import ConvertOptions

_FORMATS = ("html", "docx", "rtf", "txt")


def imported(owner: Part, relationship_id: str | None, builder: DocumentBuilder) -> list[Item]:
    with builder.optional("an imported document"):
        part = owner.related(relationship_id)
        data, content_type = (
            _page_in(part.read()) if part.name.endswith((".mht", ".mhtml")) else (part.read(), "")
        )
        format = sniff(Blob(data), content_type, part.name)
        if format not in _FORMATS:
            raise ConversionError(f"{part.name} is of a type that Word does not merge")
        options = ConvertOptions(full_page=True)
        source = replace(builder.source, body=Blob(data), content_type=content_type, options=options)
        document = registry.reader(format)(source)
        blocks = [block for block in document.blocks if isinstance(block, Element)]
        for noted in (node for block in blocks for node in block.iter("sup", "aside")):
            if key := noted.get("data-note"):
                noted.set("data-note", f"{part.name} {key}")
        builder.document.assets |= document.assets
        builder.document.warnings += document.warnings
        return [*blocks]
    return []


def _page_in(web_archive: bytes) -> tuple[bytes, str]:
    """The HTML in a MIME message, and its content type."""
    for part in email.message_from_bytes(web_archive).walk():
        if part.get_content_type() == "text/html" and isinstance(
            page := part.get_payload(decode=True), bytes
        ):
            return page, str(part["Content-Type"])
    raise ConversionError("its web archive holds no page")
