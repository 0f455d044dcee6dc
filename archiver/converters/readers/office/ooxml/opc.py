"""A package opened by python-docx or python-pptx. Every use of their private names is in this module."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any, Self

from lxml import etree

from archiver.converters.document import Element
from archiver.converters.readers.container import ZIP_ERRORS, DamagedError, open_zip
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.ooxml import repair
from archiver.converters.readers.office.ooxml.package import Part, take_properties

# What the libraries raise on a damaged package.
_ERRORS = (*ZIP_ERRORS, etree.XMLSyntaxError, LookupError, ValueError, TypeError, AttributeError)


class OpcPart(Part):
    def __init__(self, opened: Any) -> None:
        self._opened, self.name = opened, getattr(opened, "partname", "").lstrip("/")

    def read(self) -> bytes:
        return bytes(self._opened.blob)

    def root(self) -> Element:
        """The tree that the library has parsed, if it knows this kind of part."""
        parsed: Element | None = getattr(self._opened, "_element", None)
        return super().root() if parsed is None else parsed

    def relationships(self) -> Iterator[tuple[str, str, Self | str]]:
        # python-pptx gives its package no public name for them.
        for key, found in (
            self._opened.rels if hasattr(self._opened, "rels") else self._opened._rels
        ).items():
            target = (found.target_ref or "") if found.is_external else type(self)(found.target_part)
            yield key, found.reltype or "", target


def open_main_part(
    open: Callable[[IO[bytes]], object], error: type[Exception], builder: DocumentBuilder
) -> Part:
    """Open the source with a library's `OpcPackage.open`, which may raise `error`. Sets the metadata."""
    errors: tuple[type[Exception], ...] = (*_ERRORS, error)
    with open_zip(builder.source) as archive, builder.source.body.open() as file:
        opened = None
        if not repair.needs_repair(archive):
            with suppress(*errors):
                opened = open(file)
        try:
            package = OpcPart(opened or open(repair.repaired(archive, builder.document.warnings)))
        except errors as cause:
            raise DamagedError("its parts do not fit together") from cause
    take_properties(package, builder)
    for part in package.of_kind("officeDocument"):
        return part
    raise DamagedError("its main part is missing")
