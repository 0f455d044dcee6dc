"""The binary formats of Word and PowerPoint, through anydoc."""

from archiver.converters.document import Document, Source
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.legacy.compound import Compound
from archiver.converters.readers.office.legacy.powerpoint import presentation
from archiver.converters.readers.office.legacy.word import word_items


def read(source: Source) -> Document:
    data = source.body.read()
    compound = Compound(data)
    builder = DocumentBuilder(source)
    builder.document.metadata = compound.metadata()
    if compound.holds_objects:
        builder.warn_of_object()
    if compound.has("WordDocument"):
        return builder.text_document(word_items(data, compound, builder))
    return presentation(data, compound, builder)
