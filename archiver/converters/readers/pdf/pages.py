"""Reads a range of pages, with the same result in any process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from uuid import UUID, uuid4

from archiver.converters.readers.pdf import layout_model
from archiver.converters.readers.pdf.backend import FAILURES, lost_content, open_pdf, pymupdf
from archiver.converters.readers.pdf.blocks import LayoutBlock, PageResult
from archiver.converters.readers.pdf.content import scans
from archiver.converters.readers.pdf.content.fonts import monospaced_fonts
from archiver.converters.readers.pdf.content.forms import place_fields
from archiver.converters.readers.pdf.content.links import PdfLinks
from archiver.converters.readers.pdf.content.page import PageContent, read_content
from archiver.converters.readers.pdf.content.pictures import images_on, render_area
from archiver.converters.readers.pdf.content.text import MONO
from archiver.converters.readers.pdf.layout.page import PageLayout
from archiver.converters.readers.pdf.outline import Bookmark
from archiver.converters.readers.pdf.profile import DocumentProfile, profile_of, sample
from archiver.model.blob import Blob


@dataclass(frozen=True)
class PdfFile:
    body: Blob
    url: str
    reading: UUID = field(default_factory=uuid4)  # a path may hold other bytes the next time


class OpenFile:
    """What a process keeps between batches: loading a file's fonts costs as much as ten pages."""

    def __init__(self, file: PdfFile) -> None:
        self.pdf = open_pdf(file.body)
        self.links = PdfLinks(self.pdf, file.url)
        self.ready: dict[int, PageContent] = {}  # pages that the profile has read
        self.scans = 0.0  # about how many pages need OCR, by the profile's sample

    def profile(self) -> DocumentProfile:
        contents, sampled_scans = {}, 0
        for number in sample(self.pdf.page_count):
            with suppress(*FAILURES), _without_cycle_collection():
                contents[number] = read_content(self.pdf[number - 1])
                sampled_scans += _may_need_ocr(self.pdf[number - 1], contents[number])
                if not lost_content():  # damage is reported when the page's turn comes
                    self.ready[number] = contents[number]
        self.scans = sampled_scans * self.pdf.page_count / max(1, len(contents))
        profile = profile_of(contents)
        if profile.mono_fonts:
            self.ready.clear()
        return profile


def _may_need_ocr(page: pymupdf.Page, content: PageContent) -> bool:
    images = images_on(page, has_text=bool(content.pieces)) if scans.has_little_text(content) else []
    return bool(scans.why_unreadable(replace(content, images=images)))


opened = lru_cache(maxsize=1)(OpenFile)


@dataclass(frozen=True)
class PageBatch:
    file: PdfFile
    numbers: range  # from 1
    profile: DocumentProfile
    bookmarks: dict[int, list[Bookmark]] | None  # None where the document has no outline
    ocr_language: str


def read_batch(batch: PageBatch) -> list[PageResult]:
    file = opened(batch.file)
    with _without_cycle_collection():
        pages = [_read_or_plain_text(file, number, batch) for number in batch.numbers]
    pages[-1].is_repaired = file.pdf.is_repaired
    return pages


def _read_or_plain_text(file: OpenFile, number: int, batch: PageBatch) -> PageResult:
    lost_content()  # what was lost before this page
    try:
        page = _read_page(file, number, batch)
    except FAILURES:
        page = PageResult(number, problem="damaged, and could not be read: see the original file")
        with suppress(*FAILURES):
            texts = file.pdf[number - 1].get_text("blocks")
            page.blocks = [
                LayoutBlock(x0, y0, x1, y1, "paragraph", [(text, 0, "")])
                for x0, y0, x1, y1, text, *_ in texts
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


def _read_page(file: OpenFile, number: int, batch: PageBatch) -> PageResult:
    page, profile = file.pdf.load_page(number - 1), batch.profile
    content = file.ready.pop(number, None) or read_content(page, profile.mono_fonts)
    in_other_fonts = [
        piece for piece in content.pieces if piece.lead.font != profile.body.font and not piece.style & MONO
    ]
    if more := monospaced_fonts(in_other_fonts):  # those of a listing, in a font that the sample did not have
        content = read_content(page, profile.mono_fonts | more)
    content.images = images_on(page, has_text=bool(content.pieces))
    if sum(image.area for image in content.images) > content.box.area / 10:
        pymupdf.TOOLS.store_shrink(100)  # or every decoded image would stay in memory
    render = partial(render_area, page, content.images)
    place_fields(page, content)
    file.links.mark(page, content)
    bookmarks = None if batch.bookmarks is None else batch.bookmarks.get(number, [])
    layout = PageLayout(content, number, profile, bookmarks, render, partial(layout_model.find_regions, page))
    if cause := scans.why_unreadable(content):
        from archiver.converters.readers.pdf.ocr.reading import read_by_ocr  # numpy is slow to import

        if recognised := read_by_ocr(page, layout, cause, batch.ocr_language):
            return recognised
    return PageResult(number, layout.blocks())
