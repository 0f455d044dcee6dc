import random
import re

import pytest

from archiver.converters.readers.pdf.backend import pymupdf
from tests.support.pdfs import BOLD, ITALIC, MONO, PARAGRAPH, PROSE, REGULAR, Pdf

LEFT = [
    "The left column starts at the top and",
    "runs down the page until its space is",
    "used up, and then the sentence is to",
]
RIGHT = ["be continued in the right column, where", "it comes to its end after a few words."]


def test_lines_join_into_paragraphs_which_part_at_a_gap():
    assert Pdf().prose(200).prose(250).markdown() == f"{PARAGRAPH}\n\n{PARAGRAPH}\n"


def test_an_indent_starts_a_paragraph():
    pdf = Pdf().prose(200).line(236, PROSE[0], x=90).lines(248, *PROSE[1:])
    assert pdf.markdown() == f"{PARAGRAPH}\n\n{PARAGRAPH}\n"


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("volun-", "teers", "volunteers"),
        ("self-", "taught", "self-taught"),
        ("river-", "valley", "river-valley"),
    ],
)
def test_hyphenation_is_undone_and_compounds_keep_their_hyphen(end, start, word):
    opening = "All of the people who took part in the count of that cold year were known as"
    pdf = Pdf().prose(200).lines(250, f"{opening} {end}", f"{start} folk.")
    assert pdf.markdown() == f"{PARAGRAPH}\n\n{opening} {word} folk.\n"


@pytest.mark.parametrize("right_first", [False, True])
def test_columns_are_read_in_turn_however_they_are_drawn(right_first):
    pdf = Pdf().line(150, "A title that spans both of the columns", size=22, font=BOLD)
    for x, texts in sorted([(72, LEFT), (300, RIGHT)], reverse=right_first):
        pdf.lines(200, *texts, x=x)
    assert pdf.markdown() == f"# A title that spans both of the columns\n\n{' '.join(LEFT + RIGHT)}\n"


def test_a_paragraph_runs_on_past_headers_footers_and_watermarks():
    pdf = Pdf()
    for number in range(1, 5):
        pdf.line(40, "Annual report of the Marsh Society").line(800, f"Marsh Society, sheet {number}")
        pdf.page.insert_text(
            (200, 500), "DRAFT", fontsize=60, morph=(pymupdf.Point(200, 500), pymupdf.Matrix(45))
        )
        pdf.lines(300, *(PROSE[:2] if number % 2 else PROSE[2:])).turn_page()
    header, footer = "Annual report of the Marsh Society", "Marsh Society"
    assert pdf.markdown() == f"{header}\n\n{PARAGRAPH}\n\n{footer}\n\n{PARAGRAPH}\n"


def test_a_line_at_the_top_that_differs_from_page_to_page_is_kept():
    pdf, numbers = Pdf(), (4711, 20, 935, 77)
    for number in numbers:
        pdf.line(50, f"Invoice {number}.").prose(300).turn_page()
    assert pdf.markdown() == "\n".join(f"Invoice {number}.\n\n{PARAGRAPH}\n" for number in numbers)


@pytest.mark.parametrize(("drawn", "shown"), [(0, 90), (90, 0), (90, 90), (180, 0), (270, 180)])
def test_a_rotated_page_is_read_upright(drawn, shown):
    upright, pdf = Pdf().line(170, "Counts", size=18, font=BOLD).prose(200), Pdf()
    pdf.page.show_pdf_page(pdf.page.rect, upright.file, rotate=drawn)
    pdf.page.set_rotation(shown)
    assert pdf.markdown() == f"# Counts\n\n{PARAGRAPH}\n"


def test_emphasis_code_and_scripts_are_kept():
    parts = [
        "A ",
        ("big", BOLD),
        " and ",
        ("slow", ITALIC),
        " bird, ",
        ("max_age", MONO),
        " 10",
        ("6", REGULAR, 7, 4),
    ]
    assert Pdf().line(200, *parts).markdown() == "A **big** and *slow* bird, `max_age` 10<sup>6</sup>\n"


def test_an_underscore_that_is_drawn_as_a_rule_is_restored():
    pdf = Pdf().line(200, "max").line(200, "age", x=96)
    pdf.page.draw_line((91.5, 200), (95.5, 200), width=0.3)
    assert pdf.markdown() == "max_age\n"


def test_a_drop_cap_rejoins_its_word():
    pdf = Pdf().line(212, "T", size=30).lines(200, PROSE[0][1:], PROSE[1], x=92).line(224, PROSE[2])
    assert pdf.markdown() == PARAGRAPH + "\n"


def test_japanese_lines_join_without_a_space():
    lines = ["川沿いで春から初霜までサギを数えて巣をすべて記録し", "ました。"]
    assert Pdf().lines(200, *lines, font="japan").markdown() == "".join(lines) + "\n"


def test_headings_get_levels_from_their_type_and_numbering():
    pdf = Pdf().line(100, "Chapter 2", size=16, font=BOLD).line(130, "Herons", size=20, font=BOLD).prose(160)
    for y, title in ((230, "2.1 Nests"), (310, "2.1.1 Eggs"), (390, "2.2 Food")):
        pdf.line(y, title, size=12, font=BOLD).prose(y + 20)
    titles = ("# Chapter 2 Herons", "## 2.1 Nests", "### 2.1.1 Eggs", "## 2.2 Food")
    assert pdf.markdown() == "\n".join(f"{title}\n\n{PARAGRAPH}\n" for title in titles)


def test_the_outline_names_headings_that_their_type_does_not():
    pdf = Pdf().line(150, "1 Herons").prose(180).line(250, "Nests").prose(280)
    pdf.file.set_toc([[1, "Herons", 1], [2, "Nests", 1]])
    assert pdf.markdown() == f"# 1 Herons\n\n{PARAGRAPH}\n\n## Nests\n\n{PARAGRAPH}\n"


def test_lists_nest_and_keep_their_numbers():
    pdf = Pdf().line(200, "9. Walk").lines(214, "- slowly", "- quietly", x=90).line(240, "10. Count", x=67)
    assert pdf.markdown() == "9. Walk\n   - slowly\n   - quietly\n10. Count\n"


def test_a_listing_keeps_its_indentation_across_pages():
    pdf = Pdf().prose(600).line(700, "def count():", font=MONO).line(712, "if nest:", x=96, font=MONO)
    pdf.turn_page().line(100, "return  1", x=120, font=MONO).line(124, "count()", font=MONO).prose(160)
    code = "def count():\n    if nest:\n        return  1\n\ncount()"
    assert pdf.markdown() == f"{PARAGRAPH}\n\n```\n{code}\n```\n\n{PARAGRAPH}\n"


def test_a_term_in_code_type_is_not_a_listing():
    pdf = Pdf().line(200, "--verbose", font=MONO).lines(214, *PROSE, x=100)
    assert pdf.markdown() == f"`--verbose`\n\n{PARAGRAPH}\n"


def test_a_footnote_is_tied_to_its_mark():
    pdf = Pdf().prose(200).line(250, "Herons nest here.", ("3", REGULAR, 7, 4))
    pdf.line(720, ("3", REGULAR, 6, 3), " At high tide.", size=8)
    assert pdf.markdown() == f"{PARAGRAPH}\n\nHerons nest here.[^1]\n\n[^1]: At high tide.\n"


def test_a_framed_warning_is_an_alert():
    pdf = Pdf().line(200, "Warning", font=BOLD).line(212, "Mind the mud.").prose(250)
    pdf.rules([70, 500], [188, 220], down=False)
    assert pdf.markdown() == f"> [!WARNING]\n> Mind the mud.\n\n{PARAGRAPH}\n"


@pytest.mark.parametrize("seed", range(20))
def test_no_word_is_lost_or_repeated_wherever_it_stands(seed):
    draw, pdf, words = random.Random(seed), Pdf(), []
    xs = [60, 170, 280, 390, 500]
    for y in range(150, 690, draw.choice([14, 18, 30])):
        for x in draw.sample(xs, draw.randint(0, 4)) if seed % 2 else xs[: draw.randint(1, 4)]:
            words.append(f"w{len(words)}w")
            pdf.line(
                y, words[-1], x=x, size=draw.choice([8, 10, 10, 13]), font=draw.choice([REGULAR, BOLD, MONO])
            )
        if draw.random() < 0.3:
            pdf.rules([x - 5 for x in xs], [y - 11, y + 3], down=seed % 3 == 0)
    lines = pdf.markdown().splitlines()
    in_tables = set(re.findall(r"w\d+w", " ".join(line for line in lines if line.startswith("|"))))
    elsewhere = re.findall(r"w\d+w", " ".join(line for line in lines if not line.startswith("|")))
    assert sorted([*in_tables, *elsewhere]) == sorted(words)  # a cell that spans is repeated in each slot


def test_authors_and_dates_under_a_title_are_not_headings():
    pdf = Pdf().line(100, "Nests of the river valley", x=180, size=22)
    pdf.line(135, "Ada Sample and Bo Example", x=210, size=14).line(165, "Marsh Society", x=255, size=14)
    pdf.line(210, "Method", size=14, font=BOLD).prose(230).prose(280)
    front = "# Nests of the river valley\n\nAda Sample and Bo Example\n\nMarsh Society"
    assert pdf.markdown() == f"{front}\n\n## Method\n\n{PARAGRAPH}\n\n{PARAGRAPH}\n"


def test_a_bold_numbered_line_over_its_first_subsection_is_a_heading():
    pdf = Pdf().prose(150).line(210, "3. Results", font=BOLD).line(235, "3.1. Herons", font=BOLD).prose(252)
    assert pdf.markdown() == f"{PARAGRAPH}\n\n# 3. Results\n\n## 3.1. Herons\n\n{PARAGRAPH}\n"


def test_a_slide_that_is_uncovered_in_steps_is_written_once():
    pdf = Pdf()
    for steps in (1, 2):
        pdf.line(200, "Findings", size=22, font=BOLD)
        for step in range(steps):
            pdf.prose(240 + 60 * step)
        pdf.turn_page()
    assert pdf.markdown() == f"# Findings\n\n{PARAGRAPH}\n\n{PARAGRAPH}\n"


def test_a_listing_loses_its_line_numbers():
    pdf, code = Pdf().prose(150), ["for nest in nests:", "    count(nest)", "report()"]
    for index, text in enumerate(code):
        pdf.line(210 + 12 * index, str(index + 1), x=58, size=6).line(210 + 12 * index, text, font=MONO)
    assert pdf.markdown() == f"{PARAGRAPH}\n\n```\n" + "\n".join(code) + "\n```\n"


def test_the_parts_of_a_displayed_formula_stay_on_one_line():
    pdf = Pdf().prose(150).line(220, "y ", ("=", "symb"), x=250)
    pdf.line(213, "10", x=270).line(227, "21", x=270).line(220, ("+", "symb"), " z", x=286).prose(260)
    assert pdf.markdown() == f"{PARAGRAPH}\n\ny = 10 21 + z\n\n{PARAGRAPH}\n"


def test_terms_with_a_common_tab_stop_each_start_a_paragraph():
    pdf = Pdf().prose(150)
    meanings = {"-n": PROSE[0][:70], "-r": PROSE[1][:70]}
    for index, (term, meaning) in enumerate(meanings.items()):
        pdf.line(210 + 12 * index, term, font=MONO).line(210 + 12 * index, meaning, x=115)
    entries = [f"`{term}` {meaning.strip()}" for term, meaning in meanings.items()]
    assert pdf.markdown() == "\n\n".join([PARAGRAPH, *entries]) + "\n"


def test_words_that_are_placed_with_spaces_keep_all_their_letters():
    pdf = (
        Pdf().prose(150).line(220, " " * 40 + "First" + " " * 50 + "Middle" + " " * 50 + "Last", font="tiro")
    )
    assert pdf.markdown().split() == [*PARAGRAPH.split(), "First", "Middle", "Last"]


def test_terms_that_share_a_definition_each_keep_their_line():
    pdf = Pdf().prose(150).lines(210, "--nests", "--eggs", font=MONO).lines(234, *PROSE, x=110)
    assert pdf.markdown() == f"{PARAGRAPH}\n\n`--nests`  \n`--eggs`\n\n{PARAGRAPH}\n"


def test_an_item_that_is_all_code_stays_an_item():
    pdf = Pdf().prose(130)
    for y, name in ((200, "nest.tar.gz"), (220, "nest.dsc")):
        pdf.page.insert_htmlbox((72, y, 300, y + 20), f"– <code>{name}</code>", css="* {font-size: 10px}")
    assert pdf.markdown() == f"{PARAGRAPH}\n\n- `nest.tar.gz`\n- `nest.dsc`\n"
