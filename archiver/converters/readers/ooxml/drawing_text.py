"""Text in DrawingML: the shapes and table cells of slides, and SmartArt."""

from collections.abc import Callable, Iterator, Sequence

from archiver.converters.document import Element
from archiver.converters.readers.flow.model import PLAIN, Item, Look, Marker, Paragraph, Run
from archiver.converters.readers.flow.numbering import Level, Counter
from archiver.converters.readers.flow.symbols import PRIVATE_AREA
from archiver.converters.readers.flow.values import integer
from archiver.converters.readers.ooxml import omml
from archiver.converters.readers.ooxml.names import MC, ON, A
from archiver.converters.readers.ooxml.package import chosen

# Where an a:hlinkClick leads.
Linker = Callable[[Element], str]

_BULLETS = (A + "buNone", A + "buChar", A + "buAutoNum", A + "buBlip")
_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}
_PUNCTUATION = {"ParenBoth": "(%1)", "ParenR": "%1)", "Period": "%1.", "Minus": "- %1 -"}
_DEEPEST_LEVEL = 8


def text_items(body: Element, link: Linker, inherited: Sequence[Element] = ()) -> list[Item]:
    """The paragraphs of a text body. `inherited` are the list styles that it falls back on, nearest first."""
    styles = [*body.iterchildren(A + "lstStyle"), *inherited]
    numbers = _Numbers()
    items: list[Item] = []
    for source in body.iterchildren(A + "p"):
        own = source.find(A + "pPr")
        depth = 0 if own is None else max(0, min(integer(own.get("lvl")), _DEEPEST_LEVEL))
        tag = f"{A}lvl{depth + 1}pPr"
        cascade = [found for found in [own, *(style.find(tag) for style in styles)] if found is not None]
        paragraph = Paragraph(list(_runs(source, link)))
        if not paragraph.is_blank:
            bullet = next((found for level in cascade for found in level.iterchildren(*_BULLETS)), None)
            paragraph.marker = numbers.marker(bullet, depth)
        items.append(paragraph)
    return items


class _Numbers:
    """A slide's numbering goes on only while paragraphs of one level have one scheme."""

    def __init__(self) -> None:
        self._counting: dict[int, tuple[Level, Counter]] = {}

    def marker(self, bullet: Element | None, depth: int) -> Marker | None:
        level = _level(bullet)
        before = self._counting.get(depth)
        counter = before[1] if before and before[0] == level else Counter()
        self._counting = {above: kept for above, kept in self._counting.items() if above < depth}
        self._counting[depth] = level, counter
        if bullet is None or bullet.tag == A + "buNone":
            return Marker(None, depth - 1, continues=True) if depth else None
        return Marker(None, depth, counter.label({0: level}, 0))


def _level(bullet: Element | None) -> Level:
    if bullet is None or bullet.tag != A + "buAutoNum":
        return Level()
    scheme = bullet.get("type", "arabicPeriod")
    style = next((style for start, style in _NUMERALS.items() if scheme.startswith(start)), "decimal")
    template = next((template for end, template in _PUNCTUATION.items() if scheme.endswith(end)), "%1")
    return Level(style, template, integer(bullet.get("startAt"), 1))


def _runs(paragraph: Element, link: Linker) -> Iterator[Run]:
    for child in paragraph:
        tag = child.tag
        if tag in (A + "r", A + "fld"):
            yield from _text_runs(child, link)
        elif tag == A + "br":
            yield Run("\n")
        elif tag == MC + "AlternateContent":
            yield from _runs(chosen(child), link)
        elif tag not in (A + "pPr", A + "endParaRPr"):
            yield from map(Run, omml.formulas(child))


def _text_runs(run: Element, link: Linker) -> Iterator[Run]:
    text, look, href, symbol_font = "", PLAIN, "", ""
    for child in run:
        if child.tag == A + "t":
            text = (child.text or "").replace("_x000B_", "\n")
        elif child.tag == A + "rPr":
            font = ""
            for setting in child:
                if setting.tag == A + "latin":
                    font = setting.get("typeface", "")
                elif setting.tag == A + "sym":
                    symbol_font = setting.get("typeface", "")
                elif setting.tag == A + "hlinkClick":
                    href = link(setting)
            look = _look(child, font)
    if not symbol_font:
        yield Run(text, look, href)
        return
    # That font is only for the characters of the private area.
    for character in text:
        is_symbol = 0 <= ord(character) - PRIVATE_AREA <= 0xFF
        yield Run(character, look._replace(font=symbol_font) if is_symbol else look, href)


def _look(properties: Element, font: str) -> Look:
    baseline = integer(properties.get("baseline", "").removesuffix("%"))
    return Look(
        bold=properties.get("b") in ON,
        italic=properties.get("i") in ON,
        strike=properties.get("strike", "noStrike") != "noStrike",
        script="sup" if baseline > 0 else "sub" if baseline < 0 else "",
        font=font,
    )
