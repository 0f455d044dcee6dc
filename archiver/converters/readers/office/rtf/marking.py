"""An RTF file rewritten so that nothing is lost on its way through anydoc.

anydoc shows hidden and deleted text, flattens superscripts, and drops comments and margins. So each
stretch of text gets a numbered mark, which stands for its formatting, and what stands beside the body
moves to its end. Marks are made of noncharacters, which are meant for such use within a program.
"""

import copy
import re
import struct
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from archiver.converters.readers.office.flow.fields import computed, is_page_number
from archiver.converters.readers.office.flow.model import RunStyle
from archiver.converters.readers.office.rtf import words

_TOKEN = re.compile(
    rb"(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}~_-]|\\u-?\d+ ?|\\(?:%b)(?![a-z]) ?)++)"
    rb"|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\.?|[{}]" % b"|".join(words.CHARACTERS),
    re.DOTALL,
)
_ESCAPED = re.compile(rb"\\([\\{}])")
_HIGH_BYTES = re.compile(rb"(?:[\x80-\xff]|\\'[89a-fA-F][0-9a-fA-F]){2,}")
_MARK_END, _FIRST_DIGIT = 0xFDD0, 0xFDE0
_DIGITS = {ord(digit): rf"\u{_FIRST_DIGIT + int(digit, 16) - 0x10000}" for digit in "0123456789abcdef"}
_VALUES = {_FIRST_DIGIT + value: f"{value:x}" for value in range(16)}
MARK = re.compile(f"([{chr(_FIRST_DIGIT)}-{chr(_FIRST_DIGIT + 15)}]+){chr(_MARK_END)}")


@dataclass
class Aside:
    """A text box, comment, margin or property."""

    kind: str
    source: list[bytes] = field(default_factory=list)


class ParagraphStyle(NamedTuple):
    """A paragraph's properties."""

    style: int = 0
    list_id: int = 0
    level: int = 0
    indent: int = 0  # in twentieths of a point
    depth: int = 0  # in how many tables it lies


class Mark(NamedTuple):
    look: RunStyle = RunStyle()
    setting: ParagraphStyle | None = None
    label: str = ""  # of the latest list item
    refers_to: int | None = None  # the aside that stood here
    opens: int | None = None  # the aside that starts here
    ends: str = ""  # the "cell" or "row" of a nested table that ends here


@dataclass(slots=True)
class _Group:
    output: list[bytes] | None  # None while a group is left out
    is_text: bool = True
    table: bytes = b""  # the table of fonts or styles that it lies in
    setting: ParagraphStyle = field(default_factory=ParagraphStyle)
    font: int = 0
    size: float = 12
    script: str = ""
    hidden: bool = False
    deleted: bool = False
    is_muted: bool = False
    in_instruction: bool = False
    in_label: bool = False
    in_shape: bool = False
    fallback_bytes: int = 1


def mark_number(digits: str) -> int:
    return int(digits.translate(_VALUES), 16)


def _continues_pair(text: bytes) -> bool:
    """Whether it starts with the second half of a character, as emoji are written."""
    first = words.UNICODE.match(text)
    return bool(first and 0xDC00 <= int(first[1]) & 0xFFFF <= 0xDFFF)


def _from_utf8(match: re.Match[bytes]) -> bytes:
    """Re-encode UTF-8 text, a code page that anydoc does not know."""
    data = re.sub(rb"\\'(..)", lambda byte: bytes([int(byte[1], 16)]), match[0])
    units = struct.iter_unpack("<h", data.decode(errors="replace").encode("utf-16-le"))
    return rb"{\uc0%b}" % b"".join(rb"\u%d" % unit for (unit,) in units)


class MarkedFile:
    def __init__(self, data: bytes) -> None:
        self.marks = [Mark()]
        self.asides: list[Aside] = []
        self.holds_objects = False
        self._body: list[bytes] = []
        self._groups = [_Group(self._body)]
        self._names: dict[tuple[bytes, int], str] = defaultdict(str)
        self._is_utf8 = rb"\ansicpg65001" in data[:200]
        self._default_font = 0
        self._instruction = self._label = ""
        self._shape_is_read = False
        self._unreferred: list[int] = []
        self._scan(data)
        self.is_complete = len(self._groups) == 1
        while len(self._groups) > 2:
            self._close()

    def rewritten(self) -> bytes:
        parts = self._body.copy()
        for number, aside in enumerate(self.asides):
            parts += [rb"\par\pard\plain ", self._mark(Mark(opens=number)), rb"\par{", *aside.source]
        return b"".join([*parts, rb"\par}"])

    def name(self, table: bytes, number: int) -> str:
        """The name of a font or a style."""
        return self._names[table, number].partition(";")[0].strip()

    def _scan(self, data: bytes) -> None:
        place = 0
        while match := _TOKEN.match(data, place):
            token, place = match[0], match.end()
            if match["text"]:
                self._text(token)
            elif word := match["word"]:
                number = int(match["number"] or 1)
                if word == b"bin":
                    token, place = token + data[place : place + max(0, number)], place + max(0, number)
                self._word(token, word, number)
            elif token == b"{":
                self._write(token)
                self._groups.append(copy.copy(self._groups[-1]))
            elif token == b"}" and len(self._groups) == 2 and not words.GOES_ON.match(data, place):
                self._groups.pop()
                return
            elif token == b"}":
                self._close()
            elif token == rb"\*":
                self._star(data, place)
            else:
                self._write(token)

    def _write(self, token: bytes) -> None:
        if (output := self._groups[-1].output) is not None:
            output.append(token)

    def _close(self) -> None:
        if len(self._groups) > 2:  # some writers close more groups than they open
            self._write(b"}")
            self._groups.pop()
            self._refer()

    def _refer(self) -> None:
        """Mark the place of the asides that have ended, once the text goes on."""
        group = self._groups[-1]
        while self._unreferred and group.is_text and self._is_outside(self._unreferred[-1]):
            self._write(self._mark(Mark(refers_to=self._unreferred.pop())))

    def _is_outside(self, aside: int) -> bool:
        source = self.asides[aside].source
        return self._groups[-1].output is not None and all(
            group.output is not source for group in self._groups
        )

    def _star(self, data: bytes, place: int) -> None:
        """Handle the star that announces a group which readers may skip."""
        following = words.NEXT_WORD.match(data, place)
        word = following[1] if following else b""
        if word not in words.ASIDES and word not in words.LEFT_OUT | words.UNSTARRED:
            self._write(rb"\*")
            self._groups[-1].is_text = word in words.OPTIONAL_TEXT

    def _text(self, token: bytes) -> None:
        group = self._groups[-1]
        if group.table:
            key = group.table, group.font if group.table == words.FONTS else group.setting.style
            self._names[key] += token.decode("latin-1").strip("\r\n") if group.is_text else ""
        elif group.in_label:
            self._label += words.CONTROL.sub(b"", token).decode("latin-1")
        elif group.in_instruction:
            self._instruction += token.decode("latin-1")
        elif group.is_text and group.output is not None and token.strip(b"\r\n"):
            font = self.name(words.FONTS, group.font)
            hidden = group.hidden or group.deleted or group.is_muted
            look = RunStyle(script=group.script, font=font, size=group.size, hidden=hidden)
            if not _continues_pair(token):
                group.output.append(self._mark(Mark(look, group.setting, self._label)))
            # As bytes, these can be the second half of a Japanese or Chinese character.
            token = _ESCAPED.sub(lambda match: rb"\'%02x" % match[1][0], token)
            token = _HIGH_BYTES.sub(_from_utf8, token) if self._is_utf8 else token
        self._write(token)

    def _word(self, token: bytes, word: bytes, number: int) -> None:
        group = self._groups[-1]
        if word in words.FORMATTING:
            self._format(group, word, number)
        elif word in words.SETTINGS:
            group.setting = group.setting._replace(**{words.SETTINGS[word]: number})
            token = rb"\intbl " if word == b"itap" and number > 1 else token
        elif word in words.DIVERTED and len(self._groups) > 2 and group.output is not None:
            token = self._diverted(group, word, token)
        else:
            token = self._structure(group, word, token)
        self._write(token)

    def _structure(self, group: _Group, word: bytes, token: bytes) -> bytes:
        """Note what a word begins or ends, and return what is written for it."""
        match word:
            case b"pard":
                group.setting = ParagraphStyle()
            case b"objdata":
                self.holds_objects = True
            case b"nestcell":
                return self._nested_end("cell")
            case b"fldinst":
                group.in_instruction, self._instruction = True, ""
            case b"fldrslt":
                return token + self._result()
            case b"listtext":
                group.in_label, self._label = True, ""
            case b"shpinst":
                group.in_shape, self._shape_is_read = True, False
            case b"upr" | b"ud":  # a text in the code page, then the same in Unicode
                group.is_muted = word == b"upr"
                return b""
            case words.FONTS | words.STYLES:
                group.table = word
        group.is_text = group.is_text and word not in words.NOT_TEXT
        return token

    def _diverted(self, group: _Group, word: bytes, token: bytes) -> bytes:
        """Take the group out of the text where need be, and return what is written for its word."""
        is_hidden = (group.hidden or group.deleted) and word in (b"pict", b"footnote")
        if word == b"nesttableprops":
            self._write(b"}" + self._nested_end("row"))
            group.output = None
        elif is_hidden or word in words.LEFT_OUT or (word == b"shprslt" and self._shape_is_read):
            self._write(b"}")
            group.output = None
        elif word in words.ASIDES:
            self._open_aside(group, words.ASIDES[word])
            return b""
        elif word == b"pict" and group.in_shape:  # anydoc passes these over
            self._open_aside(group, "box")
            token = b"}{" + token
        return self._structure(group, word, token)

    def _result(self) -> bytes:
        """Start a field's result. That of a symbol is empty, for the reader to work out."""
        instruction = self._instruction.replace("\\\\", "\\")
        self._groups[-1].is_muted = is_page_number(instruction)
        symbol, look, _ = computed(instruction, RunStyle())
        if not look.font or not isinstance(symbol, str):
            return b""
        self._groups[-1].is_muted = True
        return self._mark(Mark(look)) + rb"{\uc0\u%d}" % ord(symbol)

    def _nested_end(self, part: str) -> bytes:
        """anydoc shuffles nested tables, so it is given only their paragraphs."""
        return self._mark(Mark(setting=self._groups[-1].setting, ends=part)) + rb"\par "

    def _open_aside(self, group: _Group, kind: str) -> None:
        self._write(b"}")
        if kind in ("box", "comment"):
            self._shape_is_read = True
            self._unreferred.append(len(self.asides))
        self.asides.append(Aside(kind, [rb"\f%d\uc%d " % (group.font, group.fallback_bytes)]))
        group.output, group.is_text = self.asides[-1].source, True
        group.in_instruction = group.in_shape = False

    def _format(self, group: _Group, word: bytes, number: int) -> None:
        match word:
            case b"f":
                group.font = number
            case b"deff":
                group.font = self._default_font = number
            case b"fs":
                group.size = number / 2
            case b"v":
                group.hidden = bool(number)
            case b"deleted":
                group.deleted = bool(number)
            case b"uc":
                group.fallback_bytes = number
            case b"plain":
                group.font, group.size, group.script = self._default_font, 12, ""
                group.hidden = group.deleted = False
            case _:
                group.script = words.SCRIPTS[word] if number else ""

    def _mark(self, mark: Mark) -> bytes:
        self.marks.append(mark)
        digits = f"{len(self.marks) - 1:x}".translate(_DIGITS)
        return rf"{{\uc0{digits}\u{_MARK_END - 0x10000}}}".encode()
