"""Makes a Page from bytes or from a file, with the converters."""

import os
import re
import sys
from pathlib import Path

from archiver.converters.document import Element, Source
from archiver.converters.registry import READERS
from archiver.converters.sniff import sniff
from archiver.model import marks, urls
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.page import Metadata
from archiver.model.settings import ConvertOptions
from archiver.records.page import Page


def page_of(
    body: Blob,
    url: str,
    content_type: str = "",
    *,
    format: str = "",
    options: ConvertOptions | None = None,
    depth: int = 0,
) -> Page:
    """A page from its bytes. `url` may be a file's path. A document that is not HTML has an empty tree."""
    is_web = urls.is_web(url)
    name = urls.split(url).path if is_web else url
    source = Source(body, url if is_web else "", name, content_type, options or ConvertOptions())
    format = format or sniff(body, content_type, name)

    def load_tree() -> Element:
        from archiver.converters.readers.html.parsing import parse

        return parse(body.read() if format == "html" else b"<html>", content_type, source.url)

    def convert() -> tuple[str, Metadata]:
        from archiver.converters import conversion

        if format not in READERS:
            return "", Metadata()
        draft = conversion.convert(source, format)
        return marks.resolve(draft.text.read().decode(), lambda _, target: target, ()), draft.metadata

    return Page(url, load_tree, convert, depth=depth)


def needs_render(body: Blob, url: str, content_type: str) -> bool:
    """Whether a crawl would take the page for an empty shell that scripts fill."""
    from archiver.converters import conversion

    source = Source(body, url, urls.split(url).path, content_type, ConvertOptions())
    return sniff(body, content_type) == "html" and conversion.convert(source, "html").signals.needs_render


def read_file(path: str) -> tuple[Blob, str]:
    try:
        if os.path.isfile(path):
            body = Blob(Path(path))
        else:  # a pipe can be read only once
            body = Blob(sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes())
        format = sniff(body, name=path)
    except OSError as error:
        raise ConversionError(error.strerror or str(error)) from error
    is_fragment = format == "txt" and re.search(r"\.html?$|^-$", path, re.IGNORECASE)
    return body, "html" if is_fragment else format
