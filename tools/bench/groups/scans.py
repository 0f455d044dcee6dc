"""Scanned PDFs"""

from pathlib import Path

from tools.bench import commands, inputs
from tools.bench.report import Report
from tools.bench.timing import prints

_PARAGRAPH = (
    "The harbour office opens at nine and closes when the last ferry has left the quay. Visitors who arrive"
    " by boat must report to the warden before they go ashore. Mooring fees are due on the first day of each"
    " month, and may be paid at the counter. Fresh water is drawn from the tap beside the slipway."
)
_PARAGRAPHS = 7  # about 2,000 characters a page


def measure(report: Report, quick: bool) -> None:
    commands.require("rapidocr")
    for pages in (1,) if quick else (1, 4, 40):
        path = _scan(inputs.new_path("scan.pdf"), pages)
        tools = commands.converters(path)
        tools["archiver, 1 worker"] = commands.archiver("convert", path, "--workers", "1")
        report.compare(f"pages: {pages}", prints("slipway", pages * _PARAGRAPHS), tools)


def _scan(path: Path, pages: int) -> Path:
    """Grey and slightly crooked, at 200 dots to the inch."""
    import pymupdf

    typed, scan = pymupdf.open().new_page(), pymupdf.open()
    typed.insert_textbox((72, 100, 520, 770), "\n\n".join([_PARAGRAPH] * _PARAGRAPHS), fontname="tiro")
    picture = typed.get_pixmap(matrix=pymupdf.Matrix(2.8, 2.8).prerotate(0.5), colorspace="gray")
    for _ in range(pages):
        page = scan.new_page(width=picture.width / 2.8, height=picture.height / 2.8)
        page.insert_image(page.rect, stream=picture.tobytes("jpg", jpg_quality=70))
    scan.save(path)
    return path
