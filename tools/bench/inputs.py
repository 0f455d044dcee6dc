"""Files to measure on: Debian's manuals, and seeded documents."""

import csv
import datetime
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from tools.bench import pages
from tools.bench.commands import Missing

FIXTURES = Path(__file__).parents[2] / "fixtures/site"
_DEBIAN = {
    "debian-reference-en": "/usr/share/debian-reference/debian-reference.en.pdf",
    "postgresql-doc-15": "/usr/share/doc/postgresql-doc-15/html",
    "python3.11-doc": "/usr/share/doc/python3.11/html/library",
}
_HEADER = "id day item colour count price share town size note".split()


def new_path(name: str) -> Path:
    return Path(tempfile.mkdtemp(), name)


def written(name: str, text: str) -> Path:
    (path := new_path(name)).write_text(text, encoding="utf-8")
    return path


def debian(package: str) -> Path:
    if not (path := Path(_DEBIAN[package])).exists():
        raise Missing(f"{package} is missing: apt-get install {package}")
    return path


def manual(package: str, quick: bool) -> tuple[Path, int]:
    """A folder of web pages, and their number."""
    folder = _small_site(12) if quick else debian(package)
    return folder, len(list(folder.glob("*.html")))


def _small_site(size: int) -> Path:
    (folder := new_path("site")).mkdir()
    for number in range(size):
        (folder / pages.file_name(number)).write_text(pages.article(number, size), encoding="utf-8")
    return folder


def _rows(count: int) -> Iterator[list]:
    random = Random(0)
    for number in range(count):
        day = datetime.date(2020, 1, 1) + datetime.timedelta(random.randrange(2000))
        item, colour, town = (pages.words(random, length) for length in (3, 1, 1))
        figures = random.randrange(1000), random.randrange(100_000) / 100, random.randrange(1000) / 1000
        yield [
            number,
            day,
            item,
            colour,
            *figures,
            town,
            number % 50,
            f"{pages.words(random, 5)}, {pages.MARK}",
        ]


def large_csv(rows: int) -> Path:
    with (path := new_path("large.csv")).open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(_HEADER)
        table.writerows(_rows(rows))
    return path


def large_xlsx(rows: int) -> Path:
    from xlsxwriter import Workbook  # unlike openpyxl's streaming writer, it lays a file out as Excel does

    with Workbook(path := new_path("large.xlsx"), {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([_HEADER, *_rows(rows)]):
            sheet.write_row(number, 0, row)
    return path


def large_docx(paragraphs: int) -> Path:
    """With a heading and a table for every 40 paragraphs."""
    from docx import Document

    document, random = Document(), Random(0)
    for number in range(paragraphs):
        if number % 40 == 0:
            document.add_heading(pages.words(random, 4).title())
            for row in document.add_table(10, 4).rows:
                for cell in row.cells:
                    cell.text = pages.words(random, 2)
        paragraph = document.add_paragraph()
        paragraph.add_run(pages.words(random, 2)).bold = True
        paragraph.add_run(f" {pages.paragraph(random)}")
    document.save(path := new_path("large.docx"))
    return path


def large_pptx(slides: int) -> Path:
    from pptx import Presentation

    deck, random = Presentation(), Random(0)
    for _ in range(slides):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = pages.words(random, 4).title()
        slide.placeholders[1].text = "\n".join(pages.words(random, 8) for _ in range(5)) + f" {pages.MARK}"
        slide.notes_slide.notes_text_frame.text = pages.words(random, 40)
    deck.save(path := new_path("large.pptx"))
    return path


def repeated_pdf(source: Path, times: int) -> Path:
    import pymupdf

    with pymupdf.open(source) as original, pymupdf.open() as long:
        outline = []
        for _ in range(times):
            outline += [[level, title, page + len(long)] for level, title, page in original.get_toc()]
            long.insert_pdf(original)
        long.set_toc(outline)
        long.save(path := new_path("long.pdf"))
    return path


def pdf_text(source: Path) -> list[str]:
    import pymupdf

    with pymupdf.open(source) as document:
        return [page.get_text() for page in document]
