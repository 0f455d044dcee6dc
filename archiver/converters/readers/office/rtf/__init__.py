"""Rich Text Format, through anydoc."""

import re

from striprtf.striprtf import rtf_to_text

from archiver.converters.document import Document, Source
from archiver.converters.readers.container import DamagedError
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.metadata import from_properties
from archiver.converters.readers.office.flow.model import plain, text_of
from archiver.converters.readers.office.legacy.parsed import Translation, parse
from archiver.converters.readers.office.rtf.marking import MarkedFile
from archiver.converters.readers.office.rtf.unmarking import RestoredFile
from archiver.model.errors import ConversionError

_TIME = re.compile(rb"\\(?:creatim|revtim)\s*\\yr(\d{4})\s*\\mo(\d\d?)\s*\\dy(\d\d?)")


def read(source: Source) -> Document:
    data = source.body.read().removeprefix(b"\xef\xbb\xbf").lstrip()
    builder = DocumentBuilder(source)
    marking = MarkedFile(data)
    if not marking.is_complete:
        builder.document.warnings.append("the file is truncated: its end is missing")
    if marking.holds_objects:
        builder.warn_of_object()
    try:
        translation = Translation(parse(marking.rewritten(), "rtf"), builder)
    except ConversionError as error:
        return _rescued(data, error, builder)
    except RecursionError:
        return _rescued(data, DamagedError("it nests too deeply"), DocumentBuilder(source))
    unmarked = RestoredFile(marking, translation, builder)
    texts: dict[str, str] = {}
    for aside, items in zip(marking.asides, unmarked.asides, strict=True):
        if aside.kind == "margin":
            builder.add_margin(items)
        texts[aside.kind] = text_of(items)  # a property in Unicode follows its stand-in
    dates = tuple(f"{int(year)}-{int(month):02}-{int(day):02}" for year, month, day in _TIME.findall(data))
    title, author, description = (texts.get(kind, "") for kind in ("title", "author", "description"))
    builder.document.metadata = from_properties(title, author, dates, description)
    return builder.text_document(unmarked.body)


def _rescued(data: bytes, error: ConversionError, builder: DocumentBuilder) -> Document:
    # striprtf leaves emoji as pairs of surrogates.
    text = rtf_to_text(data.decode("cp1252", "replace"), errors="replace")
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    if not text.strip():
        raise error
    builder.document.warnings.append(f"only its text could be read, not its structure: {error}")
    return builder.finish([plain(line) for line in text.split("\n")])
