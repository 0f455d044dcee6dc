"""The parts of an Office Open XML package, and the relationships between them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Self

from archiver.converters.document import Element
from archiver.converters.readers.container import DamagedError, parse_xml
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.metadata import from_properties
from archiver.converters.readers.office.ooxml.names import MC
from archiver.converters.readers.office.ooxml.repair import LOST
from archiver.model.errors import ConversionError


class Part(ABC):
    """A part, or the package itself. Asking for a part that is lost raises ConversionError."""

    name: str  # in the zip file; empty for the package

    @abstractmethod
    def read(self) -> bytes: ...

    @abstractmethod
    def relationships(self) -> Iterator[tuple[str, str, Self | str]]:
        """The id, type and target of each. A target is a part, or an address outside the file."""

    def root(self) -> Element:
        return parse_xml(self.read(), self.name)

    def related(self, relationship_id: str | None) -> Self:
        if relationship_id not in self._targets:
            raise DamagedError(f"a part that {self.name} refers to is missing")
        target = self._targets[relationship_id][1]
        if not isinstance(target, str):
            return target
        if target.startswith(LOST):
            raise DamagedError(target.removeprefix(LOST))
        raise ConversionError("it lies outside the file")

    def outside_target(self, relationship_id: str | None) -> str:
        """The address that a relationship leads to; empty if it leads to a part."""
        _, target = self._targets.get(relationship_id, ("", ""))
        return target if isinstance(target, str) and not target.startswith(LOST) else ""

    def of_kind(self, kind: str) -> Iterator[Self]:
        """The related parts of a kind such as "styles"."""
        return (self.related(key) for key, (type, _) in self._targets.items() if type.endswith(f"/{kind}"))

    @cached_property
    def _targets(self) -> dict[str | None, tuple[str, Self | str]]:
        return {key: (type, target) for key, type, target in self.relationships()}


def take_properties(package: Part, builder: DocumentBuilder) -> None:
    with builder.optional("the document's properties"):
        for root in (part.root() for part in package.of_kind("core-properties")):
            title, author, created, modified, description, language = (
                root.findtext(f"{{*}}{name}") or ""
                for name in ("title", "creator", "created", "modified", "description", "language")
            )
            metadata = from_properties(title, author, (created, modified), description, language)
            builder.document.metadata = metadata


def chosen(alternatives: Element) -> Element:
    """Of the forms in which an mc:AlternateContent gives one thing, the richest that can be read here."""
    forms = list(alternatives.iterchildren(MC + "Choice", MC + "Fallback"))
    for form in forms:
        # Ink and three-dimensional models can be shown only by the picture in their fallback.
        if next(form.iter("{*}contentPart", "{*}model3d", "{*}symEx"), None) is None:
            return form
    return alternatives
