import csv
import io
import random

import pytest

from tests.support.converting import markdown_of

CLEAN = "name,town,price\nAda,Zürich,1.50\nBo,São Paulo,007\n"
TABLE = "| name | town | price |\n| --- | --- | --- |\n| Ada | Zürich | 1.50 |\n| Bo | São Paulo | 007 |\n"


def converted(data):
    return markdown_of(data, "csv")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", ",,\n"),
        "\n,,\n" + CLEAN.replace("\nBo", "\n,,\nBo") + "\n\n",
        "".join(f",{line.replace(',', ',,', 1)}\n" for line in CLEAN.splitlines()),
        "sep=;\n" + CLEAN.replace(",", ";"),
        '\ufeff"sep=:"\r\n' + CLEAN.replace(",", ":"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
    ],
)
def test_every_way_of_saving_gives_the_same_table(saved):
    assert converted(saved) == TABLE


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("東京都の天気は晴れです", "shift_jis"), ("Москва, столица России", "cp1251")],
)
def test_other_code_pages_are_recognised(text, encoding):
    assert converted(f"a;b\n{text};1\n".encode(encoding)) == f"| a | b |\n| --- | --- |\n| {text} | 1 |\n"


def test_the_code_page_is_judged_by_letters_that_come_late():
    data = "a,b\n" + "filler filler filler,1\n" * 4000 + "crème brûlée à la carte,2\n"
    assert converted(data.encode("cp1252")).endswith("| crème brûlée à la carte | 2 |\n")


def test_a_charset_named_in_a_cell_is_only_a_value():
    assert converted("a,b\n<meta charset=koi8-r>,é\n").endswith("| \\<meta charset=koi8-r> | é |\n")


def test_decimal_commas_do_not_part_cells():
    assert converted("a;b\n1,5;2,5\n3,0;4\n") == "| a | b |\n| --- | --- |\n| 1,5 | 2,5 |\n| 3,0 | 4 |\n"
    assert converted("price\n1,5\n2,25\n") == "| price |\n| --- |\n| 1,5 |\n| 2,25 |\n"


def test_quoted_cells_hold_delimiters_quotes_and_line_breaks():
    assert (
        converted('a,b\n"x, ""y""","one\r\ntwo"\n') == '| a | b |\n| --- | --- |\n| x, "y" | one<br>two |\n'
    )


def test_a_stray_quotation_mark_stays_and_swallows_nothing():
    assert converted('a,b\n"Big" Bo,"x, y"\n"open,2\n5" nail,3\n') == (
        '| a | b |\n| --- | --- |\n| "Big" Bo | x, y |\n| "open | 2 |\n| 5" nail | 3 |\n'
    )


def test_ragged_rows_keep_every_value():
    assert converted("a,b\nx\nx,y,z\n") == "| a | b |  |\n| --- | --- | --- |\n| x |  |  |\n| x | y | z |\n"


def test_an_empty_file_is_an_empty_page():
    assert converted("") == ""


def test_what_a_csv_writer_wrote_comes_back_cell_for_cell():
    draw = random.Random(1)
    words = ["fig", "1,5", "a;b", 'say "x"', "007", "é"]
    for _ in range(100):
        width = draw.randint(2, 5)
        rows = [list("abcde"[:width])] + [draw.choices(words, k=width) for _ in range(draw.randint(1, 9))]
        file = io.StringIO()
        csv.writer(file, delimiter=draw.choice(",;\t|")).writerows(rows)
        rows.insert(1, ["---"] * width)
        assert converted(file.getvalue()) == "".join(f"| {' | '.join(row)} |\n" for row in rows)


def test_one_column_may_hold_other_delimiters():
    assert converted("tag\nfig\nx;y\nplum\n") == "| tag |\n| --- |\n| fig |\n| x;y |\n| plum |\n"
