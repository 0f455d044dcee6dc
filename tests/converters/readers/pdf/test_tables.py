from pathlib import Path

import pytest

from archiver.converters.readers.pdf import layout_model
from archiver.converters.readers.pdf.backend import pymupdf
from tests.support.converting import markdown_of
from tests.support.pdfs import BOLD, MONO, PARAGRAPH, PROSE, REGULAR, Pdf
from tests.support.random_tables import RandomTable

FIXTURES = Path(__file__).parents[4] / "fixtures" / "pdf"
XS = [72, 160, 340, 420]
ROWS = [
    ["Bird", "Habitat", "Nests"],
    ["Heron", ["Slow water with tall trees close", "to the bank"], "12"],
    ["Egret", "", "7"],
    ["Bittern", "Reed beds", "1"],
]
HEADER = "| Bird | Habitat | Nests |\n| --- | --- | --- |\n"
BODY = """| Heron | Slow water with tall trees close to the bank | 12 |
| Egret |  | 7 |
| Bittern | Reed beds | 1 |
"""


def shade(pdf, ys):
    for top, bottom in zip(ys[::2], ys[1::2], strict=False):
        pdf.page.draw_rect((XS[0], top, XS[-1], bottom), color=None, fill=(0.9, 0.9, 0.9), overlay=False)


STYLES = {
    "ruled": lambda pdf, ys: pdf.rules(XS, ys),
    "ruled across": lambda pdf, ys: pdf.rules(XS, ys, down=False),
    "three rules": lambda pdf, ys: pdf.rules(XS, [ys[0], ys[1], ys[-1]], down=False),
    "ruled down": lambda pdf, ys: pdf.rules(XS, [ys[0], ys[1], ys[-1]]),
    "striped": shade,
    "bare": lambda pdf, ys: None,
}


@pytest.mark.parametrize("style", STYLES)
def test_a_table_is_read_however_it_is_ruled(style):
    pdf = Pdf().prose(150)
    STYLES[style](pdf, pdf.table(200, XS, ROWS))
    assert pdf.prose(320).markdown() == f"{PARAGRAPH}\n\n{HEADER}{BODY}\n{PARAGRAPH}\n"


@pytest.mark.parametrize("repeats_header", [True, False])
def test_a_table_goes_on_over_the_page(repeats_header):
    pdf = Pdf()
    pdf.rules(XS, pdf.table(680, XS, ROWS)).turn_page()
    edges = pdf.table(72, XS, ROWS) if repeats_header else pdf.table(72, XS, ROWS[1:], header=REGULAR)
    assert pdf.rules(XS, edges).markdown() == HEADER + BODY + BODY


def test_a_table_with_other_headings_on_the_next_page_is_another():
    pdf = Pdf()
    pdf.rules(XS, pdf.table(680, XS, ROWS)).turn_page()
    pdf.rules(XS, pdf.table(72, XS, [["Kind", "Habitat", "Nests"], *ROWS[1:]]))
    assert pdf.markdown() == f"{HEADER}{BODY}\n{HEADER.replace('Bird', 'Kind')}{BODY}"


def test_texts_that_nearly_touch_are_parted_by_the_rule_between_them():
    pdf = Pdf().line(211, "Bird").line(211, "Nests", x=104).line(227, "Heron").line(227, "12", x=104)
    expected = "| Bird | Nests |\n| --- | --- |\n| Heron | 12 |\n"
    assert pdf.rules([70, 102, 150], [200, 216, 232]).markdown() == expected


def test_aligned_code_is_not_a_table():
    pdf = Pdf().prose(150)
    for y, name in ((200, "a"), (212, "bb"), (224, "ccc")):
        pdf.line(y, name, font=MONO).line(y, "= 1", x=108, font=MONO).line(y, "# one", x=150, font=MONO)
    code = "a     = 1    # one\nbb    = 1    # one\nccc   = 1    # one"
    assert pdf.markdown() == f"{PARAGRAPH}\n\n```\n{code}\n```\n"


def test_a_table_of_contents_is_not_a_table():
    pdf = Pdf()
    pdf.table(200, [72, 400], [["Herons", "1"], ["Egrets", "5"], ["Bitterns", "12"]], header=REGULAR)
    assert pdf.markdown() == "Herons 1\n\nEgrets 5\n\nBitterns 12\n"


def test_a_heavy_rule_may_part_the_header_from_the_rows():
    pdf, xs = Pdf(), [72, 250, 450]
    rows = [["Bird", "Nests"], ["Heron", "4"], ["Coot", "12"], ["Swan", "2"]]
    ys = pdf.table(200, xs, rows, step=36, header="helv")
    pdf.page.draw_rect((xs[0], ys[1] - 12, xs[-1], ys[1] - 7.5), color=None, fill=(0, 0, 0))
    pdf.rules(xs, [y - 10 for y in ys[2:]], down=False)
    assert pdf.markdown() == "| Bird | Nests |\n| --- | --- |\n| Heron | 4 |\n| Coot | 12 |\n| Swan | 2 |\n"


@pytest.mark.parametrize("seed", range(40))
def test_every_number_of_a_report_stands_under_its_headings(seed):
    table = RandomTable(seed)
    assert table.pdf().markdown().replace("\\$", "$") == f"{PARAGRAPH}\n\n{table.markdown}\n{PARAGRAPH}\n"


NUMBERS = [["Bird", "Nests", "Eggs"], ["Heron", "12", "40"], ["Egret", "7", "21"], ["Coot", "30", "95"]]
COUNTS = (
    "| Bird | Nests | Eggs |\n| --- | --- | --- |\n"
    "| Heron | 12 | 40 |\n| Egret | 7 | 21 |\n| Coot | 30 | 95 |\n"
)


def test_row_names_may_stand_outside_the_grid():
    pdf = Pdf()
    assert pdf.rules(XS[1:], pdf.table(200, XS, NUMBERS)).markdown() == COUNTS


def test_headings_may_stand_above_the_grid():
    pdf = Pdf()
    assert pdf.rules(XS, pdf.table(200, XS, NUMBERS)[1:]).markdown() == COUNTS


def test_a_caption_and_a_source_inside_the_frame_are_not_rows():
    pdf = Pdf().line(195, "Table 1: Broods", x=76).line(276, "Source: our count", x=76)
    pdf.rules(XS, pdf.table(200, XS, NUMBERS)).rules([XS[0], XS[-1]], [184, 280])
    assert pdf.markdown() == f"Table 1: Broods\n\n{COUNTS}\nSource: our count\n"


def test_a_label_centred_on_several_rows_belongs_to_each():
    pdf, xs = Pdf().line(235, "Marsh", x=76).line(275, "River", x=76), [72, 160, 250, 340]
    rows = [["", "Heron", "12"], ["", "Egret", "7"], ["", "Coot", "30"], ["", "Swan", "2"], ["", "Rail", "5"]]
    ys = pdf.table(200, xs, [["Place", "Bird", "Nests"], *rows])
    places = ["Marsh"] * 2 + ["River"] * 3
    body = "".join(f"| {place} | {row[1]} | {row[2]} |\n" for place, row in zip(places, rows, strict=True))
    pdf.rules(xs, [ys[0], ys[1], ys[-1]], down=False)
    assert pdf.markdown() == f"| Place | Bird | Nests |\n| --- | --- | --- |\n{body}"


def test_a_column_that_is_empty_on_the_next_page_keeps_its_place():
    pdf = Pdf()
    pdf.rules(XS, pdf.table(680, XS, NUMBERS)).turn_page().line(66, "Table 1 (continued)")
    pdf.rules(XS, pdf.table(72, XS, [["Swan", "", "6"], ["Rail", "", "8"]], header=REGULAR))
    assert pdf.markdown() == COUNTS + "| Swan |  | 6 |\n| Rail |  | 8 |\n"


def test_plain_headings_on_the_next_page_start_another_table():
    pdf = Pdf()
    pdf.rules(XS, pdf.table(680, XS, NUMBERS)).turn_page()
    pdf.rules(XS, pdf.table(72, XS, [["Bird", "Pairs", "Young"], *NUMBERS[1:]], header=REGULAR))
    assert pdf.markdown() == f"{COUNTS}\n{COUNTS.replace('Nests | Eggs', 'Pairs | Young')}"


def test_a_typewritten_table_is_read_by_its_spaces():
    pdf = Pdf().lines(120, *(line[:70] for line in PROSE * 3), font=MONO)
    typed = [
        "                    Nests found",
        "                 -----------------",
        "Bird               2023       2024",
        "----------------------------------",
        "Heron.........    1,204      1,310",
        "Egret.........       77",
        "Coot..........      310        295",
        "----------------------------------",
    ]
    assert pdf.lines(280, *typed, font=MONO).markdown().split("\n\n")[-1].splitlines() == [
        "| Bird | Nests found<br>2023 | Nests found<br>2024 |",
        "| --- | --- | --- |",
        "| Heron | 1,204 | 1,310 |",
        "| Egret | 77 |  |",
        "| Coot | 310 | 295 |",
    ]


@pytest.mark.parametrize("is_sideways", [False, True])
def test_the_layout_model_finds_a_bare_table_that_is_drawn_by_columns(is_sideways, monkeypatch):
    table = RandomTable(1)
    table.rules, table.by_columns, table.has_leaders = "none", True, False
    pdf, expected = table.pdf(), table.markdown
    if is_sideways:
        upright, pdf = pdf.file, Pdf()
        pdf.page.show_pdf_page(pdf.page.rect, upright, rotate=90)
    assert expected in pdf.markdown().replace("\\$", "$")
    monkeypatch.setattr(layout_model, "find_regions", lambda page: [])
    assert expected not in pdf.markdown().replace("\\$", "$")


@pytest.mark.parametrize("name", ["survey-tagged", "survey-untagged", "report"])
def test_the_layout_model_is_not_asked_about_clear_pages(name, monkeypatch):
    monkeypatch.setattr(layout_model, "find_regions", lambda page: pytest.fail("the model was asked"))
    assert "| --- |" in markdown_of((FIXTURES / f"{name}.pdf").read_bytes(), "pdf")


def test_a_framed_and_shaded_listing_is_not_a_table():
    pdf = Pdf().prose(130)
    for y, name, size in ((200, "a.txt", " 12"), (212, "bb.txt", "345"), (224, "c.txt", "  6")):
        pdf.page.draw_rect((72.3, y - 9, 500, y + 3), color=None, fill=(0.9, 0.9, 0.9))
        pdf.line(y, name, font=MONO).line(y, size, x=132, font=MONO)
    pdf.rules([67, 505], [189, 229])
    assert pdf.markdown() == f"{PARAGRAPH}\n\n```\na.txt      12\nbb.txt    345\nc.txt       6\n```\n"


def test_a_highlight_within_a_ruled_cell_makes_no_column():
    pdf = Pdf()
    pdf.page.draw_rect((348, 216, 380, 232), color=None, fill=(0.9, 0.9, 0.5))
    pdf.table(200, XS, [row[:2] for row in NUMBERS])
    for y, row, x in zip((211, 227, 243, 259), NUMBERS, (344, 350, 390, 344), strict=True):
        pdf.line(y, row[2], x=x)
    assert pdf.rules(XS, range(200, 265, 16)).markdown() == COUNTS


def test_cells_may_be_aligned_at_the_bottom():
    pdf, long = Pdf(), ["Ask at the front desk before", "noon"]
    rows = [
        ["Bird", "Permit", "Fee"],
        ["Heron", long, "None"],
        ["Coot", "None", long],
        ["Swan", long, "None"],
    ]
    for y, row in zip((200, 230, 260, 290), rows, strict=True):
        for x, cell in zip((72, 160, 320), row, strict=True):
            pdf.lines(y - 12, *cell, x=x) if cell is long else pdf.line(y, cell, x=x)
    assert pdf.rules([70, 460], [188, 205, 296], down=False).markdown() == (
        "| Bird | Permit | Fee |\n| --- | --- | --- |\n| Heron | ASK | None |\n| Coot | None | ASK |\n"
        "| Swan | ASK | None |\n"
    ).replace("ASK", " ".join(long))


def test_the_first_row_is_no_heading_where_the_stripes_start_under_it():
    pdf = Pdf()
    shade(pdf, pdf.table(200, XS, NUMBERS + NUMBERS[1:])[2:])
    assert pdf.markdown() == COUNTS + COUNTS.split("\n", 2)[2]


def test_the_last_label_of_a_bare_table_may_wrap():
    pdf = Pdf()
    pdf.table(200, XS, NUMBERS)
    assert pdf.line(271, "and moorhen", x=76).markdown() == COUNTS.replace("Coot", "Coot and moorhen")


def test_a_text_that_runs_into_the_next_cell_is_cut_where_that_starts():
    pdf, xs = Pdf(), [72, 72 + pymupdf.get_text_length("Moorhen", fontsize=10), 200]
    ys = pdf.table(200, xs, [["Bird", "Home"], ["Coot", "pond"], ["Swan", "lake"], ["Moorhen", "ditch"]])
    assert pdf.rules(xs, ys).markdown() == (
        "| Bird | Home |\n| --- | --- |\n| Coot | pond |\n| Swan | lake |\n| Moorhen | ditch |\n"
    )


def test_a_heading_between_two_ruled_listings_is_no_row():
    pdf = Pdf().prose(100).line(160, "ls", font=MONO).rules([67, 505], [150, 165], down=False)
    pdf.line(190, "2.1", font=BOLD).line(190, "Copies", x=100, font=BOLD).line(205, "Then run this.")
    pdf.line(225, "cp a", font=MONO).line(225, "b", x=108, font=MONO).rules([67, 505], [215, 230], down=False)
    assert pdf.markdown() == (
        f"{PARAGRAPH}\n\n```\nls\n```\n\n# 2.1 Copies\n\nThen run this.\n\n```\ncp a  b\n```\n"
    )
