"""Word's binary documents."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from archiver.converters.document import Element, xml_safe
from archiver.converters.readers.office.flow.builder import DocumentBuilder, comment
from archiver.converters.readers.office.flow.fields import Fields
from archiver.converters.readers.office.flow.model import (
    Group,
    Item,
    Paragraph,
    Run,
    RunStyle,
    anchor,
    paragraphs,
)
from archiver.converters.readers.office.legacy.compound import RECORD_ERRORS, Compound
from archiver.converters.readers.office.legacy.matching import ParagraphIndex, correct, drop_hidden
from archiver.converters.readers.office.legacy.office_art import stored_picture
from archiver.converters.readers.office.legacy.parsed import Translation, parse
from archiver.converters.readers.office.legacy.word_file import TableSlot, WordFile
from archiver.converters.readers.office.legacy.word_lists import WordLists
from archiver.converters.readers.office.legacy.word_pictures import floating_pictures, inline_pictures
from archiver.model.errors import ConversionError

_CONTROL = re.compile(r"([\r\x07\x0c\x0e\x13\x14\x15])")
_PARAGRAPH_ENDS = set("\r\x07\x0c\x0e")
_FIELD_BEGIN, _FIELD_SEPARATOR, _FIELD_END = "\x13\x14\x15"
# The other control characters stand for pictures, notes and comments.
_CHARACTERS = {**dict.fromkeys([*range(9), 0x1F]), 0x0B: "\n", 0x1E: "\N{NON-BREAKING HYPHEN}"}
_NOTE_SEPARATORS = 6  # the margins start with these


def word_items(data: bytes, compound: Compound, builder: DocumentBuilder) -> list[Item]:
    try:
        file = WordFile(compound)
        if file.is_old:
            builder.document.warnings.append(
                "only the text of a Word 6 or 95 file is read, not its formatting"
            )
            return [item for story in file.stories.values() for item in _Stories(file, builder).shown(*story)]
    except RECORD_ERRORS as error:
        raise ConversionError("the file is damaged or truncated: its text cannot be found") from error
    translation = Translation(parse(data, "doc"), builder)
    try:
        return _Stories(file, builder).completed(translation, compound.stream("Data"))
    except RECORD_ERRORS:
        builder.document.warnings.append("its text boxes, comments and character formats could not be read")
        return translation.body


class _Stories:
    """The text as it is stored, with the comments, text boxes and margins that anydoc leaves out."""

    def __init__(self, file: WordFile, builder: DocumentBuilder) -> None:
        self._file = file
        self._builder = builder
        self._lists = WordLists(file)
        self._placed: dict[int, list[Run | Group]] = defaultdict(list)

    def completed(self, translation: Translation, picture_data: bytes) -> list[Item]:
        """anydoc's body, corrected. What finds no place in it comes last."""
        self._add_margins()
        loose = self._place_boxes()
        self._place_comments()
        self._place_bookmarks()
        self._place_pictures(translation.body, picture_data)
        stories = self._file.stories
        body = _wordless_joined(self._stored(*stories["body"]))
        notes = self._stored(*stories["footnotes"]) + self._stored(*stories["endnotes"])
        for parsed, stored in (
            (translation.body, body),
            ([Group(note) for note in translation.notes], notes),
        ):
            index = ParagraphIndex(stored)
            for paragraph in list(paragraphs(parsed)):
                if match := index.take(paragraph):
                    correct(paragraph, match)
                    match.runs = []
        opening, *left = map(_objects_of, body)
        return [opening, *translation.body, *left, *loose]

    def shown(self, start: int, end: int) -> list[Item]:
        stored = self._stored(start, end)
        for paragraph in stored:
            drop_hidden(paragraph)
        return [*stored]

    def _parts(self, story: str, index: TableSlot, size: int = 0) -> list[tuple[list[Item], bytes]]:
        """Each comment, text box or margin in a story, with its entry in the table that divides it."""
        start, end = self._file.stories[story]
        positions, entries = self._file.entries(index, size)
        bounds = pairwise(min(start + position, end) for position in sorted(positions))
        return [(self.shown(*bound), entry) for bound, entry in zip(bounds, entries, strict=True)]

    def _add_margins(self) -> None:
        margins = self._parts("margins", TableSlot.MARGINS)[_NOTE_SEPARATORS:]
        for items, _ in margins + self._parts("margin boxes", TableSlot.MARGIN_BOXES, 22):
            self._builder.add_margin(items)

    def _place_boxes(self) -> list[Item]:
        """Those in a group of shapes have no anchor of their own, and are returned."""
        anchors = self._file.shape_positions()
        loose: list[Item] = []
        for items, entry in self._parts("boxes", TableSlot.BOXES, 22):
            shape_id = int.from_bytes(entry[14:18], "little")
            (self._placed[anchors[shape_id]] if shape_id in anchors else loose).append(Group(items))
        return loose

    def _place_comments(self) -> None:
        authors = dict(enumerate(self._file.names(TableSlot.COMMENT_AUTHORS)))
        positions, references = self._file.entries(TableSlot.COMMENT_REFERENCES, 30)
        for position, reference, (items, _) in zip(
            positions, references, self._parts("comments", TableSlot.COMMENTS), strict=False
        ):
            author = authors.get(int.from_bytes(reference[20:22], "little"), "")
            self._placed[position].append(self._builder.note(comment(author, items)))

    def _place_pictures(self, parsed: list[Item], data: bytes) -> None:
        runs = (run.content for paragraph in paragraphs(parsed) for run in paragraph.runs)
        found: dict[str | None, list[Element]] = defaultdict(list)
        for image in (content for content in runs if not isinstance(content, str)):
            found[image.get("src")].append(image)
        for position, entry, shape in [*inline_pictures(self._file, data), *floating_pictures(self._file)]:
            with self._builder.optional("a picture"):
                if picture := stored_picture(bytes(entry.body), self._file.main):
                    src = self._builder.document.add_image(*picture, self._builder.source)
                    if found[src]:
                        found[src].pop(0).set("alt", xml_safe(shape.description()))
                    else:
                        self._placed[position].append(self._builder.image(*picture, shape.description()))

    def _place_bookmarks(self) -> None:
        positions, _ = self._file.entries(TableSlot.BOOKMARKS, 4)
        for position, name in zip(positions, self._file.names(TableSlot.BOOKMARK_NAMES), strict=False):
            self._placed[position].append(anchor(name))

    def _stored(self, start: int, end: int) -> list[Paragraph]:
        """The paragraphs between two positions, hidden text included."""
        made, fields = [Paragraph()], Fields(self._builder)
        stops = sorted(position for position in self._placed if start <= position < end)
        for first, last in pairwise([start, *stops, end]):
            for thing in self._placed.pop(first, ()):
                if isinstance(thing, Group):
                    made[-1].attached.append(thing)
                else:
                    made[-1].runs.append(thing)
            for position, text, look in self._file.characters(first, last):
                for piece in _CONTROL.split(text):
                    if piece in _PARAGRAPH_ENDS:
                        ended = self._file.paragraph_ending(position)
                        ended.marker = ended.marker and self._lists.counted(ended.marker)
                        made[-1:] = (
                            replace(ended, runs=made[-1].runs, attached=made[-1].attached),
                            Paragraph(),
                        )
                    else:
                        _add_piece(piece, look, made[-1], fields)
                    position += len(piece.encode("utf-16-le")) // 2
        return made


def _add_piece(piece: str, look: RunStyle, paragraph: Paragraph, fields: Fields) -> None:
    if piece == _FIELD_BEGIN:
        fields.begin()
    elif piece == _FIELD_SEPARATOR:
        fields.separate()
    elif piece == _FIELD_END:
        fields.end(look)
    elif not fields.showing:
        fields.instruct(piece)
    elif piece:
        paragraph.runs.append(Run(piece.translate(_CHARACTERS), look, fields.href))


def _wordless_joined(stored: list[Paragraph]) -> list[Paragraph]:
    """The paragraphs with words, after an empty one. Each takes the objects of the wordless ones after it."""
    worded = [Paragraph()]
    for paragraph in stored:
        if any(map(str.isalnum, paragraph.text)):
            worded.append(paragraph)
        elif (objects := _objects_of(paragraph)).runs or objects.attached:
            worded[-1].attached.append(objects)
    return worded


def _objects_of(paragraph: Paragraph) -> Paragraph:
    """The paragraph's runs that are not text."""
    runs = [run for run in paragraph.runs if not isinstance(run.content, str)]
    return Paragraph(runs, attached=paragraph.attached)
