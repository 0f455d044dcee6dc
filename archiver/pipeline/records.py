"""Records from files, archives and examples: where extraction meets the other stages."""

from archiver import marks, urls
from archiver.blob import Blob
from archiver.converters.document import Element, Source
from archiver.converters.sniff import sniff
from archiver.extraction.page import Page
from archiver.page import Metadata
from archiver.settings import ConvertOptions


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
        from archiver.converters import conversion, registry

        if format not in registry.READERS:
            return "", Metadata()
        draft = conversion.convert(source, format)
        return marks.resolve(draft.text.read().decode(), lambda _, target: target, ()), draft.metadata

    return Page(url, load_tree, convert, depth=depth)
