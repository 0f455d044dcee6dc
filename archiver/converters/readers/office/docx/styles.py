"""A Word document's styles, and the properties that paragraphs and runs get from them."""

from typing import Any, NamedTuple

from archiver.converters.document import HEADINGS, Element
from archiver.converters.readers.office.flow.model import RunStyle, heading
from archiver.converters.readers.office.flow.values import integer, points
from archiver.converters.readers.office.flow.vocabulary import contents_level, role_of_style
from archiver.converters.readers.office.ooxml.names import OFF, ON, W

VAL = W + "val"

_TOGGLES = {W + "b": "bold", W + "i": "italic", W + "strike": "strike", W + "vanish": "hidden"}
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_BODY_TEXT_LEVEL = 9
_TWIP = 1 / 20


class ParagraphStyle(NamedTuple):
    """A paragraph's properties."""

    look: RunStyle
    style_id: str = ""
    role: str = ""
    contents_level: int = 0
    list_id: int = 0  # 0 means none
    list_level: int | None = None
    indent: float | None = None


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        defaults = None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._styles = {style.get(W + "styleId", ""): style for style in styles}
        self._base = ParagraphStyle(RunStyle(**_run_properties(defaults, in_style=True)))
        self._settings: dict[str, ParagraphStyle] = {}
        self._looks: dict[tuple[RunStyle, str], RunStyle] = {}
        self._default_id = next(
            (
                style.get(W + "styleId", "")
                for style in styles
                if style.get(W + "type") == "paragraph" and style.get(W + "default") in ON
            ),
            "",
        )
        self.language = value(defaults, "lang") or ""

    def paragraph(self, properties: Element | None) -> ParagraphStyle:
        """The properties of a paragraph with this w:pPr."""
        style_id = value(properties, "pStyle") or self._default_id
        setting = self._settings.get(style_id) or self._settings.setdefault(style_id, self._setting(style_id))
        return setting if properties is None else _applied(setting, properties)

    def run(self, look: RunStyle, properties: Element) -> RunStyle:
        """The look of a run with this w:rPr, in a paragraph with `look`."""
        own = _run_properties(properties)
        if style_id := own.pop("style", None):
            key = look, style_id
            look = self._looks.get(key) or self._looks.setdefault(key, self._styled(look, style_id))
        return look._replace(**own) if own else look

    def _setting(self, style_id: str) -> ParagraphStyle:
        setting = self._base._replace(style_id=style_id)
        if style_id not in self._styles:
            return setting._replace(role=role_of_style(style_id))
        for style in self._ancestry(style_id):
            name = value(style, "name") or style.get(W + "styleId", "")
            if (properties := style.find(W + "pPr")) is not None:
                setting = _applied(setting, properties)
            setting = setting._replace(
                look=setting.look._replace(**_run_properties(style.find(W + "rPr"), in_style=True)),
                role=role_of_style(name) or ("" if name.lower() == "subtitle" else setting.role),
                contents_level=contents_level(name),
            )
        return setting

    def _styled(self, look: RunStyle, style_id: str) -> RunStyle:
        found: dict[str, Any] = {}
        for style in self._ancestry(style_id):
            found |= _run_properties(style.find(W + "rPr"), in_style=True)
            if role_of_style(value(style, "name") or "") == "code":
                found["code"] = True
        # A toggle that both styles have is off: emphasis within an italic quotation stands upright.
        for name in _TOGGLES.values():
            found[name] = found.get(name, False) != getattr(look, name)
        return look._replace(**found)

    def _ancestry(self, style_id: str | None) -> list[Element]:
        """The style and those that it is based on, the remotest first."""
        lineage: dict[str, Element] = {}
        while style_id is not None and style_id in self._styles and style_id not in lineage:
            lineage[style_id] = self._styles[style_id]
            style_id = value(lineage[style_id], "basedOn")
        return list(reversed(lineage.values()))


def value(properties: Element | None, name: str) -> str | None:
    """The w:val of a child."""
    found = None if properties is None else next(properties.iterchildren(W + name), None)
    return None if found is None else found.get(VAL)


def is_on(properties: Element | None, name: str) -> bool:
    found = None if properties is None else next(properties.iterchildren(W + name), None)
    return found is not None and found.get(VAL) not in OFF


def indent_of(indentation: Element | None) -> float | None:
    left = None if indentation is None else indentation.get(W + "left") or indentation.get(W + "start")
    return None if left is None else points(left, _TWIP)


def _applied(setting: ParagraphStyle, properties: Element) -> ParagraphStyle:
    changes: dict[str, Any] = {}
    for child in properties.iterchildren(W + "numPr", W + "ind", W + "outlineLvl"):
        if child.tag == W + "numPr":
            if (list_id := value(child, "numId")) is not None:
                changes |= {"list_id": integer(list_id), "indent": changes.get("indent")}
            if (level := value(child, "ilvl")) is not None:
                changes["list_level"] = integer(level)
        elif child.tag == W + "ind":
            if (indent := indent_of(child)) is not None:
                changes["indent"] = indent
        elif (depth := integer(child.get(VAL), _BODY_TEXT_LEVEL)) < _BODY_TEXT_LEVEL:
            changes["role"] = setting.role if setting.role == "title" else heading(depth + 1)
        elif setting.role in HEADINGS:
            changes["role"] = ""
    return setting._replace(**changes) if changes else setting


def _run_properties(properties: Element | None, in_style: bool = False) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for child in () if properties is None else properties:
        tag = child.tag
        if name := _TOGGLES.get(str(tag)):
            found[name] = child.get(VAL) not in OFF
        elif tag == W + "sz":
            found["size"] = points(child.get(VAL), unit=0.5)
        elif tag == W + "rFonts":
            if font := child.get(W + "asciiTheme") or child.get(W + "ascii"):
                found["font"] = font
        elif tag == W + "vertAlign":
            found["script"] = _SCRIPTS.get(child.get(VAL, ""), "")
        elif tag == W + "dstrike" and child.get(VAL) not in OFF:
            found["strike"] = True
        elif tag == W + "rStyle" and not in_style:
            found["style"] = child.get(VAL)
    return found
