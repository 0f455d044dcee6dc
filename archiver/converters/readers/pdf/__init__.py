"""PDF. A sample of pages gives the document's fonts and margins; then each page is laid out by
itself (`content`, `tables`, `layout`), and the pages are joined into one text (`flow`, `tree`).
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from archiver.converters.document import Document, Source
from archiver.converters.readers.pdf.anchors import LinkTargets
from archiver.converters.readers.pdf.attachments import attachment_blocks
from archiver.converters.readers.pdf.blocks import PageResult
from archiver.converters.readers.pdf.content.forms import check_xfa
from archiver.converters.readers.pdf.flow import flow, without_overlays
from archiver.converters.readers.pdf.metadata import metadata_of
from archiver.converters.readers.pdf.ocr.running import without_repeats
from archiver.converters.readers.pdf.outline import bookmarks_by_page
from archiver.converters.readers.pdf.pages import PageBatch, PdfFile, opened, read_batch
from archiver.converters.readers.pdf.profile import DocumentProfile
from archiver.converters.readers.pdf.tree import ElementBuilder

_LONGEST_BATCH, _SHORTEST_BATCH = 16, 2  # pages
_PAGES_WORTH_SPREADING, _SCANS_WORTH_SPREADING = 100, 3
_MOST_IN_ONE_TASK = 150  # pages: scans that the sample missed must still fit a task's time limit
_REPAIRED = "the PDF is damaged and was repaired, so parts may be missing"


def read(source: Source, depth: int = 0) -> Document:
    """`depth` counts the PDFs that this one is attached to."""
    file = PdfFile(source.body, source.url)
    document, profile = Document(metadata=metadata_of(opened(file).pdf)), opened(file).profile()
    document.warnings += check_xfa(opened(file).pdf)
    tree = ElementBuilder(lambda picture: document.add_image(picture.data, picture.extension, source))
    pages = _with_link_targets(without_overlays(without_repeats(_pages(file, profile, source))), document)
    attached = attachment_blocks(opened(file).pdf, source, document, read, depth)
    document.blocks = chain(tree.elements(flow(pages, profile.words)), attached)
    return document


def _pages(file: PdfFile, profile: DocumentProfile, source: Source) -> Iterator[PageResult]:
    pdf = opened(file).pdf
    count, bookmarks = pdf.page_count, bookmarks_by_page(pdf)
    batches, is_scanned = [], opened(file).scans >= _SCANS_WORTH_SPREADING
    for numbers in _batch_numbers(count, 1 if is_scanned else _SHORTEST_BATCH):
        own = {number: bookmarks[number] for number in numbers if number in bookmarks} if bookmarks else None
        batches.append(PageBatch(file, numbers, profile, own, source.options.ocr_language))
    spread = source.map if count >= _PAGES_WORTH_SPREADING else map
    if is_scanned or count > _MOST_IN_ONE_TASK:
        spread = source.slow_map
    if spread is not map and not pdf.stream:
        pdf.close()  # forked workers would share the handle, and its place in the file
        opened.cache_clear()
    try:
        for pages in spread(read_batch, batches):
            yield from pages
    finally:
        opened.cache_clear()


def _batch_numbers(count: int, shortest: int) -> Iterator[range]:
    """Batches shrink toward the end, so that the workers finish together."""
    left = range(1, count + 1)
    while left:
        size = max(shortest, min(len(left) // 4, _LONGEST_BATCH))
        yield left[:size]
        left = left[size:]


def _with_link_targets(pages: Iterable[PageResult], document: Document) -> Iterator[PageResult]:
    """The pages with their links resolved. Their problems, and a title if it has none, go to the document."""
    anchors = LinkTargets()
    problems = defaultdict(list)
    for page in pages:
        if page.is_repaired and _REPAIRED not in document.warnings:
            document.warnings.append(_REPAIRED)
        document.signals.is_recognised |= page.is_recognised
        document.signals.lacks_ocr |= page.lacks_ocr
        if page.problem:
            problems[page.problem].append(page.number)
        if page.number == 1 and not document.metadata.title:
            document.metadata.title = _title(page)
        anchors.place(page)
        yield page
    document.warnings += [f"{_page_list(numbers)}: {problem}" for problem, numbers in problems.items()]


def _title(page: PageResult) -> str:
    headings = [block for block in page.blocks if block.kind == "heading"]
    return " ".join(max(headings, key=lambda block: block.size).text.split()) if headings else ""


def _page_list(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(numbers) > 1)} {ranges}"
