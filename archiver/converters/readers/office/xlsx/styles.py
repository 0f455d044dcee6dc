"""Number formats, fonts and runs of text: what decides how a cell is shown."""

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.escape import unescape

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.ooxml.names import OFF
from archiver.converters.readers.office.sheets import cells
from archiver.converters.readers.office.sheets.cells import Font
from archiver.converters.readers.office.sheets.excel import REGIONAL_FORMATS, CellStyle

_CORRECTED_FORMATS = {44: '"$"#,##0.00;"$"(#,##0.00);"$"-', 47: "mm:ss.0"}  # misspelled in openpyxl
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}


def read_styles(root: Element) -> dict[str, CellStyle]:
    """Each cell style, by its index as cells spell it."""
    codes = {**BUILTIN_FORMATS, **_CORRECTED_FORMATS, **REGIONAL_FORMATS}
    for given in root.iterfind("{*}numFmts/{*}numFmt"):
        codes[integer(given.get("numFmtId"))] = given.get("formatCode", "")
    fonts = dict(enumerate(map(_font, root.iterfind("{*}fonts/*"))))
    return {
        str(index): CellStyle(
            codes.get(integer(style.get("numFmtId")), "General"),
            fonts.get(integer(style.get("fontId")), Font()),
        )
        for index, style in enumerate(root.iterfind("{*}cellXfs/*"))
    }


def string_of(item: Element) -> str:
    """A shared string, inline string or comment, less its phonetic guides."""
    if len(item) == 1 and not len(only := item[0]):
        return unescaped(only.text or "")
    runs = [(item.findtext("{*}t") or "", "")]
    for run in item.iterchildren("{*}r"):
        look = run.find("{*}rPr")
        runs.append((run.findtext("{*}t") or "", "" if look is None else _font(look).tag))
    return cells.from_runs([(unescaped(text), tag) for text, tag in runs if text])


def unescaped(text: str) -> str:
    if "_x" in text:
        # An emoji may be escaped as its two UTF-16 halves.
        text = unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _font(font: Element) -> Font:
    values = {str(child.tag).rpartition("}")[2]: child.get("val", "1") for child in font}
    tag = _SCRIPTS.get(values.get("vertAlign", "")) or ("" if values.get("strike", "0") in OFF else "del")
    return Font(values.get("b", "0") not in OFF, tag)
