"""The files that a PDF holds: a portfolio's documents, attachments, and those pinned to a page."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from archiver.converters import registry
from archiver.converters.document import Block, Document, Source, element
from archiver.converters.readers.embedded import embedded_blocks
from archiver.converters.readers.pdf.backend import FAILURES, open_pdf, pymupdf
from archiver.converters.sniff import sniff
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError

_PRINT_SETTINGS = ".joboptions"  # Distiller attaches these to the files that it makes
_IMAGES = ("png", "jpg", "gif", "webp")
_DEEPEST = 2  # PDFs within PDFs


def attachments_of(pdf: pymupdf.Document) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """The name of each file, and a function that gives its bytes."""
    for number in range(pdf.embfile_count()):
        info = pdf.embfile_info(number)
        yield info["ufilename"] or info["filename"] or info["name"], partial(pdf.embfile_get, number)
    for number in range(pdf.page_count):
        for xref, kind, _ in pdf.page_annot_xrefs(number):
            if kind == pymupdf.PDF_ANNOT_FILE_ATTACHMENT:
                page = pdf[number]
                pinned = page.load_annot(xref)
                yield pinned.file_info["filename"], partial(bytes, pinned.get_file())


def attachment_blocks(
    pdf: pymupdf.Document,
    source: Source,
    document: Document,
    read_pdf: Callable[[Source, int], Document],
    depth: int,
) -> Iterator[Block]:
    """A section for each file. One that is not converted is named, and in a warning too."""
    try:
        for number, (name, load) in enumerate(
            attachments_of(open_pdf(source.body) if pdf.is_closed else pdf), 1
        ):
            if name.endswith(_PRINT_SETTINGS):
                continue
            yield element("h1", f"Attachment: {name}")
            try:
                own = replace(source, body=Blob(load()), name=name, content_type="", map=map, slow_map=map)
                inner = _read(own, read_pdf, depth)
                yield from embedded_blocks(inner, document, f"attachment-{number}", levels_down=1)
                document.signals.is_recognised |= inner.signals.is_recognised
                document.signals.lacks_ocr |= inner.signals.lacks_ocr
                document.warnings += [f"attachment {name}: {warning}" for warning in inner.warnings]
            except (ConversionError, *FAILURES) as error:
                yield element("p", "Not converted: see the original file.")
                document.warnings.append(f"attachment {name} is not converted: {error}")
    except FAILURES:
        document.warnings.append("its list of attachments is damaged, so some may be missing")


def _read(source: Source, read_pdf: Callable[[Source, int], Document], depth: int) -> Document:
    format = sniff(source.body, name=source.name)
    if format in _IMAGES:
        picture = Document()
        src = picture.add_image(source.body.read(), format, source)
        picture.blocks = [element("p", element("img", src=src, alt=source.name))]
        return picture
    if format not in registry.READERS:
        raise ConversionError(registry.why_unread(format))
    if format != "pdf":
        return registry.reader(format)(replace(source, options=replace(source.options, full_page=True)))
    if depth == _DEEPEST:
        raise ConversionError("it lies too deep within other attachments")
    return read_pdf(source, depth + 1)
