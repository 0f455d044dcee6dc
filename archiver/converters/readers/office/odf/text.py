"""OpenDocument texts."""

from archiver.converters.document import Document, Source
from archiver.converters.readers.container import open_zip
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.odf.names import STYLE
from archiver.converters.readers.office.odf.opening import open_document

_MARGINS = [f"{{*}}{kind}{pages}" for kind in ("header", "footer") for pages in ("", "-left", "-first")]


def read(source: Source) -> Document:
    builder = DocumentBuilder(source)
    with open_zip(source) as archive:
        opened = open_document(archive, builder)
        body = opened.story.items(opened.body)
        for page in opened.master_pages:
            for margin in page.iterchildren(*_MARGINS):
                if margin.get(STYLE + "display") != "false":
                    builder.add_margin(opened.master_story.items(margin))
    return builder.text_document(body)
