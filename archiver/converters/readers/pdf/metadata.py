"""Title, author and date, as the file states them."""

import re
from datetime import date

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.model.page import Metadata

# What programs fill in when nobody has typed anything.
_PLACEHOLDER = re.compile(
    r"untitled( document)?[\s\d-]*|unknown|anonymous|unspecified|none|user|admin(istrator)?|owner|about:blank"
    r"|powerpoint presentation|(slide|document|layout) ?\d*|microsoft \w+ - .*"
    r"|.*\.(docx?|pptx?|xlsx?|od[tps]|rtf|pdf|dvi|tex|ps|indd|qx[dp]|html?|txt)",
    re.IGNORECASE,
)
_DATE = re.compile(r"(?:D:)?(\d{4})-?(\d\d)-?(\d\d)")
_NOT_TEXT = re.compile(r"[\s\x00-\x1f\ud800-\udfff]+")


def metadata_of(pdf: pymupdf.Document) -> Metadata:
    info = {key: _NOT_TEXT.sub(" ", value or "").strip() for key, value in (pdf.metadata or {}).items()}
    title, author, subject = (
        _unless_placeholder(info.get(key, "")) for key in ("title", "author", "subject")
    )
    kind, language = pdf.xref_get_key(pdf.pdf_catalog(), "Lang")
    language = language if kind == "string" and re.fullmatch(r"[A-Za-z]{2,3}(-\w+)*", language) else ""
    return Metadata(title, author, _day(info.get("creationDate", "")), subject, language)


def _unless_placeholder(value: str) -> str:
    return "" if _PLACEHOLDER.fullmatch(value.strip("()")) else value


def _day(stamp: str) -> str:
    match = _DATE.match(stamp)
    try:
        return date(*map(int, match.groups())).isoformat() if match else ""
    except ValueError:
        return ""
