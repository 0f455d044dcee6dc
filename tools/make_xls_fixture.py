"""Make fixtures/harvest.xls. No Python library writes all its features, so this needs LibreOffice."""

import io
import tempfile
from datetime import datetime
from pathlib import Path

import libreoffice
import PIL.Image
from xlsxwriter import Workbook

FIXTURES = Path(__file__).parent.parent / "fixtures"


def fill(book: Workbook) -> None:
    book.set_properties({"title": "Harvest", "author": "Ada Sample", "created": datetime(2024, 5, 6)})
    sheet = book.add_worksheet("Fruit")
    sheet.merge_range("A1:E1", "The harvest")
    sheet.write_row("A2", ["fruit", "share", "code", "picked", "seeds"])
    sheet.write_url("A3", "https://example.org/fig", string="fig")
    for column, (value, code) in enumerate([(0.155, "0.0%"), (501, "00000"), (45366, "d mmm yyyy")], 1):
        sheet.write(2, column, value, book.add_format({"num_format": code}))
    sheet.write_rich_string("E3", "10", book.add_format({"font_script": 1}), "6")
    sheet.write_comment("B3", "Too few")
    sheet.write_url("A4", "internal:Old!A1", string="plum")
    sheet.insert_textbox("A8", "Picked by hand")
    picture = io.BytesIO()
    PIL.Image.new("RGB", (8, 8), "purple").save(picture, "png")
    sheet.insert_image("G1", "fig.png", {"image_data": picture})
    chart = book.add_chart({"type": "bar"})
    chart.add_series({"values": "=Fruit!$B$3:$B$4", "name": "=Fruit!$B$2"})
    chart.set_title({"name": "Shares"})
    sheet.insert_chart("A16", chart)
    sheet.set_footer("&LDraft&RPage &P")
    old = book.add_worksheet("Old")
    old.write("A1", "Nothing yet")
    old.hide()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "harvest.xlsx")
        with Workbook(source) as book:
            fill(book)
        libreoffice.convert(source, ["xls"], FIXTURES)


if __name__ == "__main__":
    main()
