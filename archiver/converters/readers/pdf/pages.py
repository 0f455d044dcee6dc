"""Reading a range of pages. Its result is the same in whichever process it runs."""

from dataclasses import dataclass, replace
from functools import partial

from archiver.blob import Blob
from archiver.converters.readers.pdf.blocks import Block, Page
from archiver.converters.readers.pdf.content import scans
from archiver.converters.readers.pdf.content.links import Linker
from archiver.converters.readers.pdf.content.sheet import sheet_of
from archiver.converters.readers.pdf.engine import FAILURES, open_pdf, pymupdf
from archiver.converters.readers.pdf.layout.figures import image_boxes, picture_of
from archiver.converters.readers.pdf.layout.page import PageLayout
from archiver.converters.readers.pdf.outline import Bookmark
from archiver.converters.readers.pdf.survey import Survey, body_of


@dataclass(frozen=True)
class Batch:
    body: Blob
    numbers: range  # from 1
    survey: Survey
    bookmarks: dict[int, list[Bookmark]] | None  # None where the document has no outline
    url: str
    ocr_language: str


def read_batch(batch: Batch) -> list[Page]:
    pages = []
    with open_pdf(batch.body) as pdf:
        linker = Linker(pdf, batch.url)
        for number in batch.numbers:
            try:
                pages.append(_read_page(pdf[number - 1], batch, linker))
            except FAILURES as error:
                pages.append(Page(number, problem=f"could not be read ({error}): see the original file"))
    pymupdf.TOOLS.store_shrink(100)
    return pages


def _read_page(page: pymupdf.Page, batch: Batch, linker: Linker) -> Page:
    number, survey = page.number + 1, batch.survey
    sheet = sheet_of(page, survey.mono_fonts)
    sheet.images = image_boxes(page, has_text=bool(sheet.pieces))
    if scans.is_scan(sheet):
        if not scans.language_folder(batch.ocr_language):
            picture = Block(*sheet.box.corners, "figure", picture=picture_of(page, sheet.box))
            return Page(number, [picture], _remedy(batch.ocr_language))
        if recognised := scans.recognise(page, batch.ocr_language):
            sheet, survey = recognised, replace(survey, body=body_of(recognised.pieces))
    linker.mark(page, sheet)
    bookmarks = None if batch.bookmarks is None else batch.bookmarks.get(number, [])
    return Page(number, PageLayout(sheet, number, survey, bookmarks, partial(picture_of, page)).blocks())


def _remedy(language: str) -> str:
    packages = " ".join(f"tesseract-ocr-{name.replace('_', '-')}" for name in language.split("+"))
    return (
        f"scanned, and kept as a picture only: to read the text, install Tesseract's data for {language!r}"
        f" (Debian: {packages}) or set TESSDATA_PREFIX"
    )
