"""The sample site's documents: one small one in each format. Everything in them is made up."""

import csv
import io
import tempfile
import zipfile
from datetime import date, datetime
from pathlib import Path

import docx
import libreoffice
import openpyxl
import pptx
import pymupdf
from docx.document import Document
from ebooklib import epub
from openpyxl.styles import Font
from pptx.presentation import Presentation
from pptx.util import Cm

AUTHOR = "Example Marsh Society"
WRITTEN = datetime(2024, 5, 17, 12)
COUNTS = [
    ["Bird", "Nests", "Fledged"],
    ["Grey heron", "24", "51"],
    ["Little egret", "9", "17"],
    ["Bittern", "2", "3"],
]
_README = """# Field kit

Each team carries:

- a telescope and a tally counter
- a copy of the [counting guide](../guide/counting.html)
"""
_TIDES = """High water at the old sluice

Saturday   06:42   4.1 m
Sunday     07:31   4.3 m

The boardwalk floods above 4.5 m.
"""
_NEWSLETTER = """Subject: Winter newsletter
MIME-Version: 1.0
Content-Type: multipart/related; type="text/html"; boundary="part"

--part
Content-Type: text/html; charset=utf-8

<title>Winter newsletter</title><h1>Winter newsletter</h1>
<p>The reeds are cut in January, a third of them each year.</p>
--part--
"""
_API = """openapi: 3.0.3
info:
  title: Counts by API
  version: "1"
paths:
  /counts:
    get:
      summary: List the counts of one year
      parameters:
        - name: year
          in: query
          description: The year of the survey.
          schema: {type: integer}
      responses:
        "200":
          description: One count for each kind of bird.
"""


def write_all(folder: Path) -> None:
    folder.mkdir(parents=True)
    _report(folder / "annual-report.pdf")
    _book(folder / "marsh-year.epub")
    _handbook().save(str(folder / "handbook.docx"))
    _talk().save(str(folder / "spring-talk.pptx"))
    _workbook("Survey results").save(folder / "survey.xlsx")
    (folder / "counts.csv").write_bytes(_counts_as_csv())
    (folder / "tides.txt").write_bytes(_TIDES.encode())
    (folder / "field-kit.md").write_bytes(_README.encode())
    (folder / "newsletter.mhtml").write_bytes(_NEWSLETTER.encode())
    (folder / "counts-api.yaml").write_bytes(_API.encode())
    with zipfile.ZipFile(folder / "raw-data.zip", "w") as archive:
        archive.writestr("counts.csv", _counts_as_csv())
    for name in ("marsh-year.epub", "handbook.docx", "spring-talk.pptx", "survey.xlsx", "raw-data.zip"):
        libreoffice.settle(folder / name)
    _through_libreoffice(folder)


def _through_libreoffice(folder: Path) -> None:
    notices = {
        "minutes.odt": ("Minutes of the spring meeting", "We agreed to:", ["Mend the hide", "Buy waders"]),
        "welcome.rtf": ("Welcome letter", "As a member you may:", ["Borrow a telescope", "Join a count"]),
        "rules.doc": ("Rules of the hide", "Visitors are asked to:", ["Speak softly", "Close the shutters"]),
    }
    talks = {
        "owl-walk.odp": ("An evening owl walk", ["Meet at dusk by the gate", "Bring a red torch"]),
        "first-count.ppt": ("Our first count", ["Six volunteers", "Eleven nests"]),
    }
    originals = {
        **{name: (_notice(*notice), "docx") for name, notice in notices.items()},
        **{name: (_slides(*talk), "pptx") for name, talk in talks.items()},
        "ringing.ods": (_workbook("Ringing totals"), "xlsx"),
        "old-survey.xls": (_workbook("Earlier results"), "xlsx"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, (original, extension) in originals.items():
            stem, wanted = name.split(".")
            original.save(str(path := Path(scratch, f"{stem}.{extension}")))
            libreoffice.convert(path, [wanted], folder)


def _counts_as_csv() -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(COUNTS)
    return text.getvalue().encode()


def _describe(file: Document | Presentation, title: str) -> None:
    properties = file.core_properties
    properties.title, properties.author, properties.last_modified_by = title, AUTHOR, AUTHOR
    properties.created, properties.modified, properties.comments = WRITTEN, WRITTEN, ""


def _notice(title: str, introduction: str, points: list[str]) -> Document:
    document = docx.Document()
    used = {"Normal", "Heading 1", "Heading 2", "List Number", "Table Grid", "Normal Table"}
    for style in list(document.styles):  # the template's others would be most of the file
        if style.name not in used:
            style.delete()
    _describe(document, title)
    document.add_heading(title, 1)
    document.add_paragraph(introduction)
    for point in points:
        document.add_paragraph(point, "List Number")
    return document


def _handbook() -> Document:
    steps = ["Check the tide", "Sign the visitors' book", "Count from the hide, twice"]
    document = _notice("Volunteer handbook", "On the day of a count:", steps)
    document.add_heading("Last year's results", 2)
    paragraph = document.add_paragraph("The reed bed covers 0.4 km")
    paragraph.add_run("2").font.superscript = True
    paragraph.add_run(" and held ")
    paragraph.add_run("35 nests").bold = True
    paragraph.add_run(".")
    table = document.add_table(len(COUNTS), len(COUNTS[0]), "Table Grid")
    for row, values in zip(table.rows, COUNTS, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    return document


def _slides(title: str, points: list[str]) -> Presentation:
    deck = pptx.Presentation()
    for layout in list(deck.slide_layouts):  # each would become a master of its own
        if layout.name != "Title and Content":
            deck.slide_layouts.remove(layout)
    _describe(deck, title)
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    slide.shapes.title.text = title
    slide.placeholders[1].text = "\n".join(points)
    return deck


def _talk() -> Presentation:
    deck = _slides("Spring on the marsh", ["Herons are back by February", "Bitterns boom from March"])
    deck.slides[0].notes_slide.notes_text_frame.text = "Play the recording of the bittern here."
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    slide.shapes.title.text = "Nests this year"
    table = slide.shapes.add_table(len(COUNTS), len(COUNTS[0]), Cm(2), Cm(5), Cm(20), Cm(6)).table
    for row, values in zip(table.rows, COUNTS, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    return deck


def _workbook(title: str) -> openpyxl.Workbook:
    book = openpyxl.Workbook()
    book.properties.title, book.properties.creator, book.properties.created = title, AUTHOR, WRITTEN
    sheet = book.worksheets[0]
    sheet.title = title
    sheet.append(["Bird", "Counted on", "Nests", "Share"])
    total = sum(int(nests) for _, nests, _ in COUNTS[1:])
    for day, (bird, nests, _) in enumerate(COUNTS[1:], 12):
        sheet.append([bird, date(2024, 4, day), int(nests), int(nests) / total])
        sheet.cell(sheet.max_row, 4).number_format = "0.0%"
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = 14
    return book


def _report(path: Path) -> None:
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 96), "Annual report", fontname="hebo", fontsize=24)
    summary = (
        "It was a wet spring, and a good one. The new sluice kept the reed bed flooded until June, "
        "and bitterns nested on the marsh for the first time since the society was founded."
    )
    page.insert_textbox((72, 116, 520, 180), summary, fontsize=11)
    page.insert_text((72, 200), "Breeding birds", fontname="hebo", fontsize=16)
    for down, row in enumerate(COUNTS):
        for across, value in enumerate(row):
            cell = pymupdf.Rect(0, 0, 130, 24) + (72 + 130 * across, 216 + 24 * down) * 2
            page.draw_rect(cell, width=0.5)
            page.insert_text((cell.x0 + 6, cell.y1 - 8), value, fontname="helv" if down else "hebo")
    document.set_metadata({"title": "Annual report", "author": AUTHOR, "creationDate": f"D:{WRITTEN:%Y%m%d}"})
    document.save(path, garbage=4, deflate=True, no_new_id=True)


def _book(path: Path) -> None:
    book = epub.EpubBook()
    book.set_identifier("marsh-year")
    book.set_title("A year on the marsh")
    book.set_language("en")
    book.add_author(AUTHOR)
    texts = {
        "Spring": 'The herons mend their nests, which are empty again by <a href="autumn.xhtml">autumn</a>.',
        "Autumn": "The reeds turn gold, and the first geese arrive on a <em>north</em> wind.",
    }
    book.toc = [
        epub.EpubHtml(
            title=title, file_name=f"{title.lower()}.xhtml", content=f"<h1>{title}</h1><p>{text}</p>"
        )
        for title, text in texts.items()
    ]
    for item in [*book.toc, epub.EpubNcx(), epub.EpubNav()]:
        book.add_item(item)
    book.spine = book.toc
    epub.write_epub(path, book, {"mtime": WRITTEN})
