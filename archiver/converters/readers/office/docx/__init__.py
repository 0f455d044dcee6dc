"""Word documents and templates, with or without macros, Transitional or Strict."""

import copy
from functools import cached_property

from docx.opc.exceptions import OpcError
from docx.opc.package import OpcPackage

from archiver.converters.document import Document, Element, Source
from archiver.converters.readers.container import DamagedError
from archiver.converters.readers.office.docx.numbering import Numbering
from archiver.converters.readers.office.docx.story import Story, StoryContext
from archiver.converters.readers.office.docx.styles import Styles, is_on
from archiver.converters.readers.office.flow.builder import DocumentBuilder, comment
from archiver.converters.readers.office.flow.model import Run
from archiver.converters.readers.office.ooxml.graphics import Graphics
from archiver.converters.readers.office.ooxml.names import R, W
from archiver.converters.readers.office.ooxml.opc import open_main_part
from archiver.converters.readers.office.ooxml.package import Part

_NOTE_KINDS = ("footnote", "endnote", "comment")


def read(source: Source) -> Document:
    builder = DocumentBuilder(source)
    return _DocxReader(open_main_part(OpcPackage.open, OpcError, builder), builder).document()


class _DocxReader:
    def __init__(self, main: Part, builder: DocumentBuilder) -> None:
        self._main = main
        self._builder = builder
        self._styles = Styles(self._root_of("styles"))
        self._numbering = Numbering(self._root_of("numbering"))
        self._cited: dict[tuple[str, str], Run] = {}
        self._unreadable = set(_NOTE_KINDS)  # the kinds whose part has not been read

    def document(self) -> Document:
        root = self._main.root()
        if root.find(W + "body") is None:
            raise DamagedError(f"{self._main.name} has no body")
        body = self._story(self._main).items(root)
        self._add_margins(root)
        metadata = self._builder.document.metadata
        metadata.language = metadata.language or self._styles.language
        return self._builder.text_document(body)

    def _story(self, part: Part) -> Story:
        return Story(StoryContext(self._styles, self._numbering, Graphics(part, self._builder), self._note))

    def _root_of(self, kind: str) -> Element | None:
        with self._builder.optional(f"the {kind}"):
            for part in self._main.of_kind(kind):
                return part.root()
        return None

    @cached_property
    def _notes(self) -> dict[tuple[str, str], tuple[Part, Element]]:
        notes = {}
        for kind in _NOTE_KINDS:
            with self._builder.optional(f"the {kind}s"):
                for part in self._main.of_kind(f"{kind}s"):
                    for note in part.root().iterchildren(W + kind):
                        notes[kind, note.get(W + "id", "")] = part, note
                self._unreadable.remove(kind)
        return notes

    def _note(self, kind: str, note_id: str) -> Run:
        key = kind, note_id
        if key in self._cited:
            return copy.deepcopy(self._cited[key])
        self._cited[key] = Run("")  # a note may cite itself
        if key in self._notes:
            part, note = self._notes[key]
            items = self._story(part).items(note)
            self._cited[key] = self._builder.note(
                comment(note.get(W + "author", ""), items) if kind == "comment" else items
            )
        elif kind not in self._unreadable:
            self._builder.document.warnings.append(f"{kind} {note_id} is missing from the file")
        return self._cited[key]

    def _add_margins(self, root: Element) -> None:
        """Word keeps headers for first and even pages even while they are switched off."""
        references = list(root.iter(W + "headerReference", W + "footerReference"))
        kinds = {reference.get(W + "type") for reference in references}
        shown = {
            "first": any(is_on(section, "titlePg") for section in root.iter(W + "sectPr")),
            "even": "even" in kinds and is_on(self._root_of("settings"), "evenAndOddHeaders"),
        }
        for reference in sorted(references, key=lambda reference: reference.tag != W + "headerReference"):
            if shown.get(reference.get(W + "type", ""), True):
                with self._builder.optional("a header or footer"):
                    part = self._main.related(reference.get(R + "id"))
                    self._builder.add_margin(self._story(part).items(part.root()))
