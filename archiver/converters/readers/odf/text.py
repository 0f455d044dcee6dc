"""OpenDocument texts."""

from archiver.converters.document import Document, Source
from archiver.converters.readers.container import open_zip
from archiver.converters.readers.flow.assembly import Assembly
from archiver.converters.readers.odf.names import STYLE
from archiver.converters.readers.odf.opening import open_document

_MARGINS = [f"{{*}}{kind}{pages}" for kind in ("header", "footer") for pages in ("", "-left", "-first")]


def read(source: Source) -> Document:
    assembly = Assembly(source)
    with open_zip(source) as archive:
        opened = open_document(archive, assembly)
        body = opened.story.items(opened.body)
        for page in opened.master_pages:
            for margin in page.iterchildren(*_MARGINS):
                if margin.get(STYLE + "display") != "false":
                    assembly.add_margin(opened.master_story.items(margin))
    return assembly.text_document(body)
