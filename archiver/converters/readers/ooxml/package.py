"""The parts of a package that python-docx or python-pptx has opened, and the ties between them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from lxml import etree

from archiver.converters.document import Element
from archiver.converters.readers.container import ZIP_ERRORS, open_zip, parse_xml
from archiver.converters.readers.flow.assembly import Assembly
from archiver.converters.readers.flow.metadata import from_properties
from archiver.converters.readers.ooxml import mending
from archiver.converters.readers.ooxml.names import MC
from archiver.model.errors import ConversionError

# How the libraries meet a damaged package.
_REFUSALS = (*ZIP_ERRORS, etree.XMLSyntaxError, LookupError, ValueError, TypeError, AttributeError)


@dataclass(frozen=True)
class Part:
    """One library's part, or its package. Asking for a part that is lost raises ConversionError."""

    opened: Any

    @property
    def name(self) -> str:
        return str(self.opened.partname).lstrip("/")

    @property
    def data(self) -> bytes:
        return bytes(self.opened.blob)

    def root(self) -> Element:
        """The libraries have parsed the parts that they know, and keep the bytes of the others."""
        parsed: Element | None = getattr(self.opened, "_element", None)
        return parse_xml(self.data, self.name) if parsed is None else parsed

    def related(self, relationship_id: str | None) -> "Part":
        relationship = self._relationships.get(relationship_id)
        if relationship is None:
            raise ConversionError(f"the file is damaged: a part that {self.name} refers to is missing")
        return _target_of(relationship)

    def outside_target(self, relationship_id: str | None) -> str:
        """The address that a relationship leads to; empty if it leads to a part."""
        relationship = self._relationships.get(relationship_id)
        target = relationship.target_ref if relationship and relationship.is_external else None
        return "" if not target or target.startswith(mending.LOST) else str(target)

    def of_kind(self, kind: str) -> Iterator["Part"]:
        """The related parts of a kind such as "styles"."""
        for relationship in self._relationships.values():
            if (relationship.reltype or "").endswith(f"/{kind}"):
                yield _target_of(relationship)

    @property
    def _relationships(self) -> Any:
        # python-pptx gives its package no public name for them.
        return self.opened.rels if hasattr(self.opened, "rels") else self.opened._rels


def open_main_part(
    open_package: Callable[[IO[bytes]], object], own_error: type[Exception], assembly: Assembly
) -> Part:
    """Open the file with a library's `Package.open`, and take its properties."""
    source, document = assembly.source, assembly.document
    refusals: tuple[type[Exception], ...] = (*_REFUSALS, own_error)
    with open_zip(source) as archive, source.body.open() as file:
        opened = None
        if not mending.needs_mending(archive):
            with suppress(*refusals):
                opened = open_package(file)
        try:
            package = Part(opened or open_package(mending.mended(archive, document.warnings)))
        except refusals as error:
            raise ConversionError("the file is damaged: its parts do not fit together") from error
    take_properties(package, assembly)
    for part in package.of_kind("officeDocument"):
        return part
    raise ConversionError("the file is damaged: its main part is missing")


def take_properties(package: Part, assembly: Assembly) -> None:
    with assembly.optional("the document's properties"):
        for root in map(Part.root, package.of_kind("core-properties")):
            title, author, created, modified, description, language = (
                root.findtext(f"{{*}}{name}") or ""
                for name in ("title", "creator", "created", "modified", "description", "language")
            )
            metadata = from_properties(title, author, (created, modified), description, language)
            assembly.document.metadata = metadata


def chosen(alternatives: Element) -> Element:
    """Of the forms in which an mc:AlternateContent gives one thing, the richest that can be read here."""
    forms = list(alternatives.iterchildren(MC + "Choice", MC + "Fallback"))
    for form in forms:
        # Ink and three-dimensional models can be shown only by the picture in their fallback.
        if next(form.iter("{*}contentPart", "{*}model3d", "{*}symEx"), None) is None:
            return form
    return alternatives


def _target_of(relationship: Any) -> Part:
    if not relationship.is_external:
        return Part(relationship.target_part)
    target = str(relationship.target_ref)
    if target.startswith(mending.LOST):
        raise ConversionError(target.removeprefix(mending.LOST))
    raise ConversionError("it lies outside the file")
