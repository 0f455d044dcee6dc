"""The binary formats of Word and PowerPoint, through anydoc."""

from archiver.converters.document import Document, Source
from archiver.converters.readers.flow.assembly import Assembly
from archiver.converters.readers.legacy.compound import Compound
from archiver.converters.readers.legacy.powerpoint import presentation
from archiver.converters.readers.legacy.word import word_items


def read(source: Source) -> Document:
    data = source.body.read()
    compound = Compound(data)
    assembly = Assembly(source)
    assembly.document.metadata = compound.metadata()
    if compound.holds_objects:
        assembly.pass_object()
    if compound.has("WordDocument"):
        return assembly.text_document(word_items(data, compound, assembly))
    return presentation(data, compound, assembly)
