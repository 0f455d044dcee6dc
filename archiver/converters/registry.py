"""Which reader takes which format. A reader is imported on first use."""

from collections.abc import Callable
from importlib import import_module

from archiver.converters.document import Document, Source

# Each module, under `readers`, has `read(source: Source) -> Document`.
READERS = {
    "html": "html",
    "pdf": "pdf",
    "docx": "docx",
    "xlsx": "xlsx",
    "pptx": "pptx",
    "odt": "odf.text",
    "odp": "odf.slides",
    "ods": "ods",
    "rtf": "rtf",
    "epub": "epub",
    "csv": "csv",
    "doc": "legacy",
    "ppt": "legacy",
    "xls": "xls",
    "txt": "text",
    "md": "markdown",
}


def reader(format: str) -> Callable[[Source], Document]:
    read: Callable[[Source], Document] = import_module(f"archiver.converters.readers.{READERS[format]}").read
    return read
