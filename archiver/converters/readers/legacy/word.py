"""Word's binary documents."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from archiver.converters.readers.flow.assembly import Assembly, comment
from archiver.converters.readers.flow.fields import Fields
from archiver.converters.readers.flow.model import Box, Item, Look, Paragraph, Run, anchor, paragraphs
from archiver.converters.readers.legacy.compound import RECORD_ERRORS, Compound
from archiver.converters.readers.legacy.matching import Twins, correct, drop_hidden
from archiver.converters.readers.legacy.parsed import Translation, parse
from archiver.converters.readers.legacy.word_file import Index, WordFile
from archiver.errors import ConversionError

_CONTROL = re.compile(r"([\r\x07\x0c\x0e\x13\x14\x15])")
_PARAGRAPH_ENDS = set("\r\x07\x0c\x0e")
_FIELD_BEGIN, _FIELD_SEPARATOR, _FIELD_END = "\x13\x14\x15"
# The other control characters stand for pictures, notes and comments.
_CHARACTERS = {**dict.fromkeys([*range(9), 0x1F]), 0x0B: "\n", 0x1E: "\N{NON-BREAKING HYPHEN}"}
_NOTE_SEPARATORS = 6  # the margins start with these


def word_items(data: bytes, compound: Compound, assembly: Assembly) -> list[Item]:
    try:
        file = WordFile(compound)
        if file.is_old:
            assembly.document.warnings.append(
                "only the text of a Word 6 or 95 file is read, not its formatting"
            )
            return [
                item for story in file.stories.values() for item in _Stories(file, assembly).shown(*story)
            ]
    except RECORD_ERRORS as error:
        raise ConversionError("the file is damaged or truncated: its text cannot be found") from error
    translation = Translation(parse(data, "doc"), assembly)
    try:
        return translation.body + _Stories(file, assembly).complete(translation)
    except RECORD_ERRORS:
        assembly.document.warnings.append("its text boxes, comments and character formats could not be read")
        return translation.body


class _Stories:
    """The text as it is stored, with the comments, text boxes and margins that anydoc leaves out."""

    def __init__(self, file: WordFile, assembly: Assembly) -> None:
        self._file = file
        self._assembly = assembly
        self._placed: dict[int, list[Run | Box]] = defaultdict(list)

    def complete(self, translation: Translation) -> list[Item]:
        """Correct anydoc's paragraphs, and return what is left without a place among them."""
        self._add_margins()
        loose = self._place_boxes()
        self._place_comments()
        self._place_bookmarks()
        stories = self._file.stories
        body = self._stored(*stories["body"])
        notes = self._stored(*stories["footnotes"]) + self._stored(*stories["endnotes"])
        for parsed, stored in ((translation.body, body), ([Box(note) for note in translation.notes], notes)):
            twins = Twins(stored)
            for paragraph in list(paragraphs(parsed)):
                if twin := twins.take(paragraph):
                    correct(paragraph, twin)
                    twin.runs = []
        left = [
            Paragraph([run for run in one.runs if not isinstance(run.content, str)], attached=one.attached)
            for one in body
        ]
        return [*left, *loose]

    def shown(self, start: int, end: int) -> list[Item]:
        stored = self._stored(start, end)
        for paragraph in stored:
            drop_hidden(paragraph)
        return [*stored]

    def _parts(self, story: str, index: Index, size: int = 0) -> list[tuple[list[Item], bytes]]:
        """Each comment, text box or margin in a story, with its entry in the table that divides it."""
        start, end = self._file.stories[story]
        positions, entries = self._file.entries(index, size)
        bounds = pairwise(min(start + position, end) for position in sorted(positions))
        return [(self.shown(*bound), entry) for bound, entry in zip(bounds, entries, strict=True)]

    def _add_margins(self) -> None:
        margins = self._parts("margins", Index.MARGINS)[_NOTE_SEPARATORS:]
        for items, _ in margins + self._parts("margin boxes", Index.MARGIN_BOXES, 22):
            self._assembly.add_margin(items)

    def _place_boxes(self) -> list[Item]:
        """Those in a group of shapes have no anchor of their own, and are returned."""
        positions, shapes = self._file.entries(Index.SHAPES, 26)
        anchors = {shape[:4]: position for position, shape in zip(positions, shapes, strict=False)}
        loose: list[Item] = []
        for items, entry in self._parts("boxes", Index.BOXES, 22):
            shape_id = entry[14:18]
            (self._placed[anchors[shape_id]] if shape_id in anchors else loose).append(Box(items))
        return loose

    def _place_comments(self) -> None:
        authors = dict(enumerate(self._file.names(Index.COMMENT_AUTHORS)))
        positions, references = self._file.entries(Index.COMMENT_REFERENCES, 30)
        for position, reference, (items, _) in zip(
            positions, references, self._parts("comments", Index.COMMENTS), strict=False
        ):
            author = authors.get(int.from_bytes(reference[20:22], "little"), "")
            self._placed[position].append(self._assembly.note(comment(author, items)))

    def _place_bookmarks(self) -> None:
        positions, _ = self._file.entries(Index.BOOKMARKS, 4)
        for position, name in zip(positions, self._file.names(Index.BOOKMARK_NAMES), strict=False):
            self._placed[position].append(anchor(name))

    def _stored(self, start: int, end: int) -> list[Paragraph]:
        """The paragraphs between two positions, hidden text included."""
        made, fields = [Paragraph()], Fields(self._assembly)
        stops = sorted(position for position in self._placed if start <= position < end)
        for first, last in pairwise([start, *stops, end]):
            for thing in self._placed.pop(first, ()):
                if isinstance(thing, Box):
                    made[-1].attached.append(thing)
                else:
                    made[-1].runs.append(thing)
            for position, text, look in self._file.characters(first, last):
                for piece in _CONTROL.split(text):
                    if piece in _PARAGRAPH_ENDS:
                        ended = self._file.paragraph_ending(position)
                        made[-1:] = (
                            replace(ended, runs=made[-1].runs, attached=made[-1].attached),
                            Paragraph(),
                        )
                    else:
                        _add_piece(piece, look, made[-1], fields)
                    position += len(piece.encode("utf-16-le")) // 2
        return _wordless_joined(made)


def _add_piece(piece: str, look: Look, paragraph: Paragraph, fields: Fields) -> None:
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
    """A paragraph without words has no twin, so its text boxes go to the last one that has."""
    worded = None
    for paragraph in stored:
        if any(map(str.isalnum, paragraph.text)):
            worded = paragraph
        elif worded:
            worded.attached += paragraph.attached
            paragraph.attached = []
    return stored
