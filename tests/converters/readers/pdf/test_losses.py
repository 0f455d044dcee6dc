"""What a page shows is kept, and what it does not show is not."""

import pytest

from archiver.converters.readers.pdf.backend import pymupdf
from tests.support.pdfs import BOLD, MONO, PARAGRAPH, PROSE, Pdf

WHITE, BLACK, NAVY, YELLOW = (1, 1, 1), (0, 0, 0), (0, 0, 0.5), (1, 1, 0)
FEE = "The fee is ten pounds."


def write(pdf, text=FEE, at=(72, 300), **options):
    pdf.page.insert_text(at, text, fontsize=10, **options)


def paint(pdf, color, area=(70, 288, 300, 305), **options):
    pdf.page.draw_rect(area, color=None, fill=color, **options)


def scan_under(pdf):
    pdf.page.insert_image((70, 288, 300, 305), pixmap=Pdf().prose(20).page.get_pixmap(clip=(70, 8, 300, 25)))


def highlight(pdf):
    pdf.page.add_highlight_annot(pymupdf.Rect(70, 288, 300, 305))


HIDDEN = {
    "invisible": lambda pdf: write(pdf, render_mode=3),
    "transparent": lambda pdf: write(pdf, fill_opacity=0),
    "white": lambda pdf: write(pdf, color=WHITE),
    "in the colour of its ground": lambda pdf: (paint(pdf, NAVY), write(pdf, color=NAVY)),
    "painted over": lambda pdf: (write(pdf), paint(pdf, WHITE)),
    "blacked out": lambda pdf: (write(pdf), paint(pdf, BLACK)),
}
SHOWN = {
    "white on a dark fill": lambda pdf: (paint(pdf, NAVY), write(pdf, color=WHITE)),
    "under a transparent fill": lambda pdf: (write(pdf), paint(pdf, YELLOW, fill_opacity=0.4)),
    "highlighted": lambda pdf: (write(pdf), highlight(pdf)),
    "the text layer of a picture": lambda pdf: (scan_under(pdf), write(pdf, render_mode=3)),
    "with an invisible copy": lambda pdf: (write(pdf), write(pdf, FEE.upper(), render_mode=3)),
}


@pytest.mark.parametrize("kind", HIDDEN)
@pytest.mark.parametrize("rotation", [0, 90])
def test_text_that_the_page_does_not_show_is_left_out(kind, rotation):
    pdf = Pdf().prose(200)
    HIDDEN[kind](pdf)
    pdf.page.set_rotation(rotation)
    assert pdf.markdown() == f"{PARAGRAPH}\n"


@pytest.mark.parametrize("kind", SHOWN)
def test_text_that_only_seems_hidden_is_kept(kind):
    pdf = Pdf().prose(200)
    SHOWN[kind](pdf)
    texts = [line for line in pdf.markdown().splitlines() if line and not line.startswith("!")]
    assert texts == [PARAGRAPH, FEE]


def test_a_corrected_word_takes_the_place_of_the_old_one():
    pdf = Pdf().line(300, FEE)
    [old] = pdf.page.search_for("ten")
    paint(pdf, WHITE, old)
    assert pdf.line(300, "six", x=old.x0).markdown() == "The fee is six pounds.\n"


def square(page, x):
    page.draw_rect((x, 291, x + 9, 300), width=0.7)


def four_rules(page, x):
    for area in (
        (x, 291, x + 9, 291.5),
        (x, 299.5, x + 9, 300),
        (x, 291, x + 0.5, 300),
        (x + 8.5, 291, x + 9, 300),
    ):
        page.draw_rect(area, color=None, fill=BLACK)


def circle(page, x):
    page.draw_circle((x + 4.5, 295.5), 4.5, width=0.7)


MARKS = {
    "cross": lambda page, x: [page.draw_line((x, y), (x + 9, 591 - y), width=0.5) for y in (291, 300)],
    "tick": lambda page, x: page.draw_polyline([(x + 2, 296), (x + 4, 299), (x + 10, 289)]),
    "dot": lambda page, x: page.draw_circle((x + 4.5, 295.5), 2, color=None, fill=BLACK),
    "letter": lambda page, x: page.insert_text((x + 1.5, 299), "X", fontsize=9),
}


@pytest.mark.parametrize("box", [square, four_rules, circle])
@pytest.mark.parametrize("mark", MARKS)
def test_drawn_boxes_say_which_is_ticked(box, mark):
    pdf = Pdf().line(300, "Is the boat insured?")
    for x, label in ((170, "Yes"), (220, "No")):
        box(pdf.page, x)
        pdf.line(300, label, x=x + 13)
    MARKS[mark](pdf.page, 220)
    assert pdf.markdown().split() == "Is the boat insured? ☐ Yes ☑ No".split()


def test_the_key_of_a_chart_is_no_tick_box():
    pdf = Pdf().line(300, "Herons", x=185)
    pdf.page.draw_rect((170, 291, 179, 300), fill=NAVY)
    assert pdf.markdown() == "Herons\n"


def pages_headed(*headers):
    pdf = Pdf()
    for number, header in enumerate(headers, 1):
        pdf.line(50, header).line(300, f"Entry {'ABCDEFGH'[number - 1]}.").line(800, str(number), x=290)
        pdf.turn_page()
    return pdf.markdown().split("\n\n")


def test_a_header_stands_once_without_its_page_number():
    found = pages_headed(*(f"Account 55-018822, March 2024, page {n} of 3" for n in (1, 2, 3)))
    assert found == ["Account 55-018822, March 2024", "Entry A.", "Entry B.", "Entry C.\n"]


def test_a_header_stands_again_where_it_changes():
    found = pages_headed("Ada Example", "Ada Example", "Bo Sample", "Bo Sample")
    assert found == ["Ada Example", "Entry A.", "Entry B.", "Bo Sample", "Entry C.", "Entry D.\n"]


def test_a_heading_that_counts_with_the_pages_is_kept_on_each():
    pdf, numbers = Pdf(), (1001, 1002, 1003)
    for number in numbers:
        pdf.line(50, f"Invoice {number}", size=12, font=BOLD).prose(300).turn_page()
    assert pdf.markdown() == "\n".join(f"# Invoice {number}\n\n{PARAGRAPH}\n" for number in numbers)


def test_a_header_that_repeats_a_heading_is_left_out():
    pdf = Pdf().line(150, "2 Herons", size=18, font=BOLD)
    for number in (1, 2, 3):
        pdf.line(50, "Chapter 2. Herons").line(50, str(number), x=500).prose(300).turn_page()
    assert pdf.markdown() == "\n\n".join(["# 2 Herons", *[PARAGRAPH] * 3]) + "\n"


@pytest.mark.parametrize(
    ("end", "start", "expected"),
    [
        ("n-", "heptane", "n-heptane"),
        ("www.yard.example/hull-", "cleaning", "www.yard.example/hull-cleaning"),
        ("harbour-", "office@yard.example", "harbour-office@yard.example"),
        ("long-", "standing", "long-standing"),
        ("pre-", "and post-war", "pre- and post-war"),
        ("two-", "or three-year", "two- or three-year"),
        ("18-", "to 24-year-old", "18- to 24-year-old"),
        ("Ein-", "und Ausgang", "Ein- und Ausgang"),
        ("hon-", "or bound", "honor bound"),
    ],
)
def test_true_and_suspended_hyphens_survive_a_line_break(end, start, expected):
    opening = "All of the people who took part in the count of that cold year were known as"
    assert (
        Pdf().lines(250, f"{opening} {end}", f"{start} folk.").markdown() == f"{opening} {expected} folk.\n"
    )


def test_a_document_that_breaks_no_words_keeps_every_hyphen():
    pdf = Pdf().lines(
        150,
        *PROSE[1:2] * 45,
        "and from all the old stone towers that stand along the eastern nest-",
        "boxes.",
    )
    assert pdf.markdown().endswith("nest-boxes.\n")


@pytest.mark.parametrize(("x", "step"), [(45, 1), (480, 1), (45, 5)])
def test_margin_line_numbers_stay_out_of_sentences(x, step):
    pdf, lines = Pdf(), [*PROSE[:1], *PROSE[1:2] * 23, *PROSE[2:]]
    for number, line in enumerate(lines, 1):
        if number % step == 0:
            pdf.line(140 + 20 * number, str(number), x=x)
        pdf.line(140 + 20 * number, line)
    assert pdf.markdown() == " ".join(lines) + "\n"


def test_the_line_numbers_of_a_typed_transcript_are_left_out():
    lines = [
        "The witness said that she had seen the boat",
        *["and that it lay by the wall for many days"] * 6,
    ]
    typed = [f"{number}   {line}" for number, line in enumerate(lines, 1)]
    assert Pdf().lines(200, *typed, font=MONO).markdown() == " ".join(lines) + "\n"


def test_the_numbers_of_a_ranking_are_kept():
    pdf, names = Pdf(), ["Heron", "Egret", "Bittern", "Coot", "Swan"] * 5
    pdf.table(150, [72, 110], [[str(number), name] for number, name in enumerate(names, 1)], header="helv")
    words = [word for word in pdf.markdown().split() if word.isalnum()]
    assert words == [word for number, name in enumerate(names, 1) for word in (str(number), name)]


@pytest.mark.parametrize("spaces", [("", " "), (" ", ""), ("", "   ")])
def test_a_right_to_left_line_with_spaces_at_its_ends_is_whole(spaces):
    pdf, font, text, x = Pdf(), pymupdf.Font(script=5), "ועדת הנמל נפגשת בכל יום ראשון", 500
    writer = pymupdf.TextWriter(pdf.page.rect)
    for letter in text.join(spaces):
        x -= font.text_length(letter, 12)
        writer.append((x, 200), letter, font, 12)
    writer.write_text(pdf.page)
    assert pdf.markdown() == f"{text}\n"
