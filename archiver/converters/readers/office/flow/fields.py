"""Word's fields: an instruction such as `HYPERLINK "..."`, then the text that it last gave."""

import re
from dataclasses import dataclass, field

from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.model import Run, RunStyle
from archiver.converters.readers.office.flow.values import integer

_WORD = re.compile(r'["“]((?:\\.|[^"”\\])*)["”]?|(\\.|[^\s"“]+)')
_SWITCHES_WITH_VALUES = {"\\l", "\\o", "\\t", "\\f", "\\s", "\\*", "\\#", "\\@"}
_RUBY = re.compile(r"\\o(?:\\a\w)?\(\\s\\up\s*\d+\((.*?)\)[,;](.*?)\)")
_PAGE_NUMBER = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)


@dataclass
class _WordField:
    instruction: list[str] = field(default_factory=list)
    stand_in: str = ""  # what it shows if it has no result
    has_result: bool = False
    shows_result: bool = False
    href: str = ""


class Fields:
    """The fields that are open at a point in the text. They nest, and may outlast a paragraph."""

    def __init__(self, builder: DocumentBuilder) -> None:
        self._builder = builder
        self._open: list[_WordField] = []
        self.showing = True  # false within an instruction
        self.href = ""

    def begin(self, stand_in: str = "") -> None:
        self._open.append(_WordField(stand_in=stand_in))
        self.showing = False

    def instruct(self, text: str) -> None:
        """Add to the instruction. A field's result may be part of the instruction around it."""
        unfinished = next((field for field in reversed(self._open) if not field.has_result), None)
        if unfinished:
            unfinished.instruction.append(text)

    def separate(self) -> None:
        if self._open:
            current = self._open[-1]
            instruction = "".join(current.instruction)
            current.has_result = True
            current.shows_result = not is_page_number(instruction) and not current.stand_in
            current.href = self._builder.href(*_target(instruction))
            self._update()

    def end(self, look: RunStyle) -> Run:
        """Close a field, and return what it shows beside its result."""
        if not self._open:
            return Run("")
        ended = self._open.pop()
        self._update()
        if ended.has_result or ended.stand_in:
            return Run(ended.stand_in)
        return computed("".join(ended.instruction), look)

    def _update(self) -> None:
        self.showing = all(field.shows_result for field in self._open)
        self.href = next((field.href for field in reversed(self._open) if field.href), "")


def is_page_number(instruction: str) -> bool:
    """Such a field's result is true of one page at most, and is left out."""
    return bool(_PAGE_NUMBER.match(instruction))


def _parsed(instruction: str) -> tuple[str, list[str], dict[str, str]]:
    """Its name, arguments and switches."""
    arguments: list[str] = []
    switches: dict[str, str] = {}
    words = iter(_WORD.findall(instruction))
    for quoted, bare in words:
        if bare.startswith("\\"):
            switch = bare.lower()
            switches[switch] = "".join(next(words, ())) if switch in _SWITCHES_WITH_VALUES else ""
        else:
            arguments.append(bare or re.sub(r'\\([\\"])', r"\1", quoted))
    return "".join(arguments[:1]).upper(), arguments[1:], switches


def _target(instruction: str) -> tuple[str, str]:
    """The address that it links to, and the place there."""
    name, arguments, switches = _parsed(instruction)
    first = "".join(arguments[:1])
    if name == "HYPERLINK":
        return first, switches.get("\\l", "")
    return "", first if name in ("REF", "NOTEREF") and "\\h" in switches else ""


def computed(instruction: str, look: RunStyle) -> Run:
    """What a field shows that Word works out anew each time."""
    name, arguments, switches = _parsed(instruction)
    if name == "SYMBOL" and 0x20 <= (code := integer("".join(arguments[:1]))) < 0xD800:
        return Run(chr(code), look._replace(font=switches.get("\\f", look.font)))
    if name in ("MACROBUTTON", "GOTOBUTTON"):
        return Run(" ".join(arguments[1:]), look)
    if name == "EQ":
        ruby = _RUBY.search(instruction)
        return Run(f"{ruby[2]}({ruby[1]})" if ruby else instruction.strip()[2:].strip(), look)
    return Run("")
