"""Which reader takes which format. A reader is imported on first use."""

from collections.abc import Callable
from importlib import import_module

from archiver.converters.document import Document, Source

# Each module, under `readers`, has `read(source: Source) -> Document`.
READERS = {
    "html": "html",
    "mhtml": "mhtml",
    "pdf": "pdf",
    "docx": "office.docx",
    "xlsx": "office.xlsx",
    "pptx": "office.pptx",
    "odt": "office.odf.text",
    "odp": "office.odf.slides",
    "ods": "office.ods",
    "rtf": "office.rtf",
    "epub": "epub",
    "csv": "csv",
    "doc": "office.legacy",
    "ppt": "office.legacy",
    "xls": "office.xls",
    "txt": "text",
    "md": "markdown",
    "openapi": "openapi",
}


def reader(format: str) -> Callable[[Source], Document]:
    read: Callable[[Source], Document] = import_module(f"archiver.converters.readers.{READERS[format]}").read
    return read


def why_unread(format: str) -> str:
    """For a format that is not in `READERS`."""
    if format in ("json", "yaml"):
        return f"{format} files are read only as OpenAPI, and this is not recognised as that"
    return f"there is no reader for {format} files"
