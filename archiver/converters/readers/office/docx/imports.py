"""Whole documents that a Word file holds, for Word to merge in when it opens (w:altChunk)."""

from dataclasses import replace

from archiver.converters import registry
from archiver.converters.document import Element
from archiver.converters.readers.embedded import embedded_blocks
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.model import Item
from archiver.converters.readers.office.ooxml.package import Part
from archiver.converters.sniff import sniff
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.settings import ConvertOptions

_FORMATS = ("html", "mhtml", "docx", "rtf", "txt")


def imported(owner: Part, relationship_id: str | None, builder: DocumentBuilder) -> list[Item]:
    with builder.optional("an imported document"):
        part = owner.related(relationship_id)
        body = Blob(part.read())
        format = sniff(body, name=part.name)
        if format not in _FORMATS:
            raise ConversionError(f"{part.name} is of a type that Word does not merge")
        source = replace(builder.source, body=body, content_type="", options=ConvertOptions(full_page=True))
        document = registry.reader(format)(source)
        blocks = list(embedded_blocks(document, builder.document, part.name))
        builder.document.warnings += document.warnings
        return [block for block in blocks if isinstance(block, Element)]
    return []
