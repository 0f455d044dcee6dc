"""Text in DrawingML: the shapes and table cells of slides, and SmartArt."""

from collections.abc import Callable, Iterator, Sequence

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.model import PLAIN, Item, Paragraph, Run, RunStyle
from archiver.converters.readers.office.flow.numbering import Level, SlideNumbering, slide_level
from archiver.converters.readers.office.flow.symbols import PRIVATE_AREA
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.ooxml import omml
from archiver.converters.readers.office.ooxml.names import MC, ON, A
from archiver.converters.readers.office.ooxml.package import chosen

# Where an a:hlinkClick leads.
Linker = Callable[[Element], str]

_BULLETS = (A + "buNone", A + "buChar", A + "buAutoNum", A + "buBlip")
_DEEPEST_LEVEL = 8


def text_items(body: Element, link: Linker, inherited: Sequence[Element] = ()) -> list[Item]:
    """The paragraphs of a text body. `inherited` are the list styles that it falls back on, nearest first."""
    styles = [*body.iterchildren(A + "lstStyle"), *inherited]
    numbers = SlideNumbering()
    items: list[Item] = []
    for source in body.iterchildren(A + "p"):
        own = source.find(A + "pPr")
        depth = 0 if own is None else max(0, min(integer(own.get("lvl")), _DEEPEST_LEVEL))
        tag = f"{A}lvl{depth + 1}pPr"
        cascade = [found for found in [own, *(style.find(tag) for style in styles)] if found is not None]
        paragraph = Paragraph(list(_runs(source, link)))
        if not paragraph.is_blank:
            bullet = next((found for level in cascade for found in level.iterchildren(*_BULLETS)), None)
            paragraph.marker = numbers.marker(_level(bullet), depth)
        items.append(paragraph)
    return items


def _level(bullet: Element | None) -> Level | None:
    if bullet is None or bullet.tag == A + "buNone":
        return None
    if bullet.tag != A + "buAutoNum":
        return Level()
    return slide_level(bullet.get("type", "arabicPeriod"), integer(bullet.get("startAt"), 1))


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


def _look(properties: Element, font: str) -> RunStyle:
    baseline = integer(properties.get("baseline", "").removesuffix("%"))
    return RunStyle(
        bold=properties.get("b") in ON,
        italic=properties.get("i") in ON,
        strike=properties.get("strike", "noStrike") != "noStrike",
        script="sup" if baseline > 0 else "sub" if baseline < 0 else "",
        font=font,
    )
