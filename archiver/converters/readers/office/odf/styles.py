"""OpenDocument's styles: of text, paragraphs, lists and pages."""

import re
from typing import Any, NamedTuple

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.model import PLAIN, RunStyle, heading
from archiver.converters.readers.office.flow.numbering import Level
from archiver.converters.readers.office.flow.values import integer, points
from archiver.converters.readers.office.flow.vocabulary import contents_level, role_of_style
from archiver.converters.readers.office.odf.names import FO, OFFICE, STYLE, SVG, TEXT

_NUMERALS = {
    "": "none",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "01": "decimalZero",
    "1st": "ordinal",
    "①": "decimalEnclosedCircle",
    "一": "chineseCounting",
    "а": "russianLower",
    "А": "russianUpper",
    "α": "lowerGreek",
    "Α": "upperGreek",
}
_ESCAPED = re.compile("_([0-9a-f]{2})_")


class ParagraphStyle(NamedTuple):
    """The properties that a paragraph gets from its style."""

    look: RunStyle
    role: str = ""
    contents_level: int = 0
    indent: float | None = None
    list_style: str | None = None  # empty if the style switches numbering off


class ListStyle(NamedTuple):
    levels: dict[int, Level]
    indents: dict[int, float]


class Styles:
    """The styles for one part: the common ones, and the automatic ones in that part."""

    def __init__(self, common: Element | None, part: Element) -> None:
        groups = [] if common is None else common.findall(OFFICE + "styles")
        groups += part.findall(OFFICE + "automatic-styles")
        styles = [
            style
            for group in groups
            for style in group.iterchildren(STYLE + "style", STYLE + "default-style")
        ]
        self._styles = {(style.get(STYLE + "family"), style.get(STYLE + "name")): style for style in styles}
        self._lists = {
            "" if style.tag == TEXT + "outline-style" else style.get(STYLE + "name"): style
            for group in groups
            for style in group.iter(TEXT + "list-style", TEXT + "outline-style")
        }
        self._fonts = {
            face.get(STYLE + "name"): face.get(SVG + "font-family", "")
            for face in part.iterfind(f"{OFFICE}font-face-decls/*")
        }
        self._settings: dict[str, ParagraphStyle] = {}
        self._looks: dict[tuple[str, str | None, RunStyle], RunStyle] = {}
        self._list_styles: dict[str, ListStyle] = {}

    def paragraph(self, name: str) -> ParagraphStyle:
        if name not in self._settings:
            self._settings[name] = self._setting(name)
        return self._settings[name]

    def look(self, family: str, name: str | None, look: RunStyle = PLAIN) -> RunStyle:
        """The run style of a span or a cell, given the one that it inherits."""
        key = family, name, look
        if key not in self._looks:
            for style in self._ancestry(family, name):
                look = self._applied(look, style)
                look = look._replace(code=look.code or role_of_style(_shown_name(style)) == "code")
            self._looks[key] = look
        return self._looks[key]

    def list_style(self, name: str) -> ListStyle:
        """The empty name gives the numbering of headings."""
        if name not in self._list_styles:
            levels = {integer(level.get(TEXT + "level"), 1) - 1: level for level in self._lists.get(name, ())}
            self._list_styles[name] = ListStyle(
                {depth: _level(level, depth) for depth, level in levels.items()},
                {depth: _indent(level) for depth, level in levels.items()},
            )
        return self._list_styles[name]

    def property(self, family: str, name: str | None, attribute: str) -> str | None:
        """The value that a style gives an attribute in any group of its properties."""
        groups = (group for style in reversed(self._ancestry(family, name)) for group in style)
        return next((found for group in groups if (found := group.get(attribute))), None)

    def _setting(self, name: str) -> ParagraphStyle:
        lineage = self._ancestry("paragraph", name)
        default = self._styles.get(("paragraph", None))
        setting = ParagraphStyle(RunStyle() if default is None else self._applied(RunStyle(), default))
        for style in lineage:
            shown_name, outline_level = _shown_name(style), style.get(STYLE + "default-outline-level")
            by_level = heading(level) if (level := integer(outline_level)) else ""
            margin = next(
                (found.get(FO + "margin-left") for found in style.iter(STYLE + "paragraph-properties")), None
            )
            setting = ParagraphStyle(
                self._applied(setting.look, style),
                role_of_style(shown_name) or (setting.role if outline_level is None else by_level),
                contents_level(shown_name) or setting.contents_level,
                setting.indent if margin is None else points(margin),
                style.get(STYLE + "list-style-name", setting.list_style),
            )
        return setting if lineage else setting._replace(role=role_of_style(_unescaped(name)))

    def _ancestry(self, family: str, name: str | None) -> list[Element]:
        """The style and its ancestors, the remotest first."""
        lineage: dict[str, Element] = {}
        while name and name not in lineage and (family, name) in self._styles:
            lineage[name] = self._styles[family, name]
            name = lineage[name].get(STYLE + "parent-style-name")
        return list(reversed(lineage.values()))

    def _applied(self, look: RunStyle, style: Element) -> RunStyle:
        changes: dict[str, Any] = {}
        for properties in style.iterchildren(STYLE + "text-properties"):
            get = properties.get
            if weight := get(FO + "font-weight"):
                changes["bold"] = weight == "bold" or integer(weight) >= 600
            if slant := get(FO + "font-style"):
                changes["italic"] = slant != "normal"
            if line := get(STYLE + "text-line-through-style"):
                changes["strike"] = line != "none"
            if position := get(STYLE + "text-position"):
                changes["script"] = _script(position)
            if display := get(TEXT + "display"):
                changes["hidden"] = display == "none"
            if size := get(FO + "font-size"):
                changes["size"] = points(size, unit=look.size / 100)
            if font := get(STYLE + "font-name") or get(FO + "font-family"):
                changes["font"] = (self._fonts.get(font) or font).strip("'\"")
        return look._replace(**changes)


def _shown_name(style: Element) -> str:
    return style.get(STYLE + "display-name") or _unescaped(style.get(STYLE + "name", ""))


def _unescaped(name: str) -> str:
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), name)


def _script(position: str) -> str:
    rise = {"sup": 1, "sub": -1}.get(position[:3]) or points(position)
    return "sup" if rise > 0 else "sub" if rise < 0 else ""


def _level(source: Element, depth: int) -> Level:
    if source.tag not in (TEXT + "list-level-style-number", TEXT + "outline-level-style"):
        return Level()
    numeral = source.get(STYLE + "num-format", "").partition(",")[0]
    first = max(0, depth + 1 - min(integer(source.get(TEXT + "display-levels"), 1), 10))
    places = ".".join(f"%{shown + 1}" for shown in range(first, depth + 1)) if numeral else ""
    template = source.get(STYLE + "num-prefix", "") + places + source.get(STYLE + "num-suffix", "")
    # LibreOffice also writes the whole pattern, as "%1%-%2%".
    pattern = next((text for name, text in source.items() if name.endswith("}num-list-format")), "")
    template = re.sub(r"(%\d+)%", r"\1", pattern) if pattern and numeral else template
    return Level(_NUMERALS.get(numeral, "decimal"), template, integer(source.get(TEXT + "start-value"), 1))


def _indent(level: Element) -> float:
    lengths = (FO + "margin-left", TEXT + "space-before", TEXT + "min-label-width")
    return sum(points(properties.get(name)) for properties in level.iter("*") for name in lengths)
