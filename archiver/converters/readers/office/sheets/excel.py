"""What Excel's two file formats, XLSX and XLS, have in common."""

import re
from typing import NamedTuple

from archiver.converters.readers.office.flow.builder import DocumentBuilder, comment
from archiver.converters.readers.office.flow.model import Item, plain
from archiver.converters.readers.office.sheets.cells import Font

# These numbered formats follow the viewer's region, so they get a spelling that all regions read alike.
REGIONAL_FORMATS = {
    **dict.fromkeys([14, *range(27, 32), *range(34, 37), *range(50, 59)], "yyyy-mm-dd"),
    22: "yyyy-mm-dd h:mm",
    32: "h:mm",
    33: "h:mm:ss",
}

_MARGIN_CODE = re.compile(r'&(?:(&)|"[^"]*"|K[0-9A-F+-]{6}|\d+|([LCR])|.)', re.IGNORECASE)


class CellStyle(NamedTuple):
    number_format: str = "General"
    font: Font = Font()


def note(author: str, text: str) -> list[Item]:
    """A comment, less the author's name that Excel types at its start."""
    text = text.strip().removeprefix(f"{author}:" if author else "").strip()
    return comment(author, [plain(text)]) if text else []


def add_margin(code: str, builder: DocumentBuilder) -> None:
    """Keep the words of a printed page's header or footer: its left, centre and right parts."""
    for part in _MARGIN_CODE.sub(lambda found: found[1] or ("\0" if found[2] else ""), code).split("\0"):
        builder.add_margin([plain(part.strip())])
