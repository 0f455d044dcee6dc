"""Reading a range of pages. Its result is the same in whichever process it runs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from uuid import UUID, uuid4

from archiver.converters.readers.pdf.blocks import Block, Page
from archiver.converters.readers.pdf.content import scans
from archiver.converters.readers.pdf.content.fonts import even_fonts
from archiver.converters.readers.pdf.content.forms import place_fields
from archiver.converters.readers.pdf.content.links import Linker
from archiver.converters.readers.pdf.content.pictures import images_on, picture_of
from archiver.converters.readers.pdf.content.sheet import Sheet, sheet_of
from archiver.converters.readers.pdf.content.text import MONO
from archiver.converters.readers.pdf.engine import FAILURES, lost_content, open_pdf, pymupdf
from archiver.converters.readers.pdf.layout.page import PageLayout
from archiver.converters.readers.pdf.outline import Bookmark
from archiver.converters.readers.pdf.survey import Survey, body_of, sample, survey_of
from archiver.model.blob import Blob


@dataclass(frozen=True)
class File:
    body: Blob
    url: str
    reading: UUID = field(default_factory=uuid4)  # a path may hold other bytes the next time


class OpenFile:
    """What a process keeps between batches: loading a file's fonts costs as much as ten pages."""

    def __init__(self, file: File) -> None:
        self.pdf = open_pdf(file.body)
        self.linker = Linker(self.pdf, file.url)
        self.ready: dict[int, Sheet] = {}  # pages that the survey read, and that need no second reading

    def survey(self) -> Survey:
        sheets = {}
        for number in sample(self.pdf.page_count):
            with suppress(*FAILURES), _without_cycle_collection():
                sheets[number] = sheet_of(self.pdf[number - 1])
                if not lost_content():  # damage is reported when the page's turn comes
                    self.ready[number] = sheets[number]
        survey = survey_of(sheets)
        if survey.mono_fonts:
            self.ready.clear()
        return survey


opened = lru_cache(maxsize=1)(OpenFile)


@dataclass(frozen=True)
class Batch:
    file: File
    numbers: range  # from 1
    survey: Survey
    bookmarks: dict[int, list[Bookmark]] | None  # None where the document has no outline
    ocr_language: str


def read_batch(batch: Batch) -> list[Page]:
    file = opened(batch.file)
    with _without_cycle_collection():
        pages = [_read_or_salvage(file, number, batch) for number in batch.numbers]
    pages[-1].is_repaired = file.pdf.is_repaired
    return pages


def _read_or_salvage(file: OpenFile, number: int, batch: Batch) -> Page:
    lost_content()  # what was lost before this page
    try:
        page = _read_page(file, number, batch)
    except FAILURES:
        page = Page(number, problem="damaged, and could not be read: see the original file")
        with suppress(*FAILURES):
            texts = file.pdf[number - 1].get_text("blocks")
            page.blocks = [
                Block(x0, y0, x1, y1, "paragraph", [(text, 0, "")]) for x0, y0, x1, y1, text, *_ in texts
            ]
    if lost_content() and not page.problem:
        page.problem = "damaged, so parts may be missing: see the original file"
    return page


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Pages make millions of short-lived objects and no cycles, so searching for those is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _read_page(file: OpenFile, number: int, batch: Batch) -> Page:
    page, survey = file.pdf[number - 1], batch.survey
    sheet = file.ready.pop(number, None) or sheet_of(page, survey.mono_fonts)
    strangers = [
        piece for piece in sheet.pieces if piece.lead.font != survey.body.font and not piece.style & MONO
    ]
    if more := even_fonts(strangers):  # those of a listing, in a font that the survey did not meet
        sheet = sheet_of(page, survey.mono_fonts | more)
    sheet.images = images_on(page, has_text=bool(sheet.pieces))
    if sum(image.area for image in sheet.images) > sheet.box.area / 10:
        pymupdf.TOOLS.store_shrink(100)  # or every decoded image would stay in memory
    photograph = partial(picture_of, page, sheet.images)
    if scans.is_scan(sheet):
        if not scans.language_folder(batch.ocr_language):
            picture = Block(*sheet.box.corners, "figure", picture=photograph(sheet.box))
            return Page(number, [picture], _remedy(batch.ocr_language))
        if recognised := scans.recognise(page, batch.ocr_language):
            sheet, survey = recognised, replace(survey, body=body_of(recognised.pieces))
    place_fields(page, sheet)
    file.linker.mark(page, sheet)
    bookmarks = None if batch.bookmarks is None else batch.bookmarks.get(number, [])
    return Page(number, PageLayout(sheet, number, survey, bookmarks, photograph).blocks())


def _remedy(language: str) -> str:
    packages = " ".join(f"tesseract-ocr-{name.replace('_', '-')}" for name in language.split("+"))
    return (
        f"scanned, and kept as a picture only: to read the text, install Tesseract's data for {language!r}"
        f" (Debian: {packages}) or set TESSDATA_PREFIX"
    )
