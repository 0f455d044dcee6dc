import random
from datetime import date

import pytest

from archiver.records.values import read_bool, read_date, read_float, read_int


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("$1,204.50", 1204.5),
        ("1.204,50 €", 1204.5),
        ("1 204,50 zł", 1204.5),
        ("CHF 1'204.50", 1204.5),
        ("₹1,23,456.00", 123456),
        ("Rs.499", 499),
        ("1,234,567", 1234567),
        ("12,5", 12.5),
        ("0.125", 0.125),
        ("1234.567", 1234.567),
        ("1 204,500", 1204.5),
        ("$.99", 0.99),
        ("-$5", -5),
        ("$-5", -5),
        ("−3.5 °C", -3.5),
        ("SKU-12", 12),
        ("499,-", 499),
        ("It costs 12.", 12),
        ("1.5e3", 1500),
        ("１２", 12),
    ],
)
def test_a_number_is_read_as_it_is_written(text, number):
    assert read_float(text) == number


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,204", "two ways"),
        ("1.204", "two ways"),
        ("4.5 out of 5", "several numbers"),
        ("10-20", "several numbers"),
        ("1.2k", "shortened"),
        ("1.2.3", "not a number"),
        ("1,2,345.6", "not a number"),
        ("Call us", "not a number"),
        ("1e999", "too large"),
    ],
)
def test_a_doubtful_number_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_float(text)


def test_a_named_decimal_mark_settles_the_doubt_and_is_held_to():
    assert (read_float("1,204", ","), read_float("1,204", ".")) == (1.204, 1204)
    with pytest.raises(ValueError, match="decimal mark"):
        read_float("12.50", ",")


def test_a_whole_number_has_no_decimal_mark_to_mistake():
    assert [read_int(text) for text in ("1,204", "1.204", "(22 left)", "12.00")] == [1204, 1204, 22, 12]
    with pytest.raises(ValueError, match="whole"):
        read_int("12.5")


def test_any_amount_is_read_back_in_any_convention():
    chance = random.Random(1)
    for _ in range(500):
        amount = chance.randrange(-(10**9), 10**9) // 10 ** chance.randrange(8) / 100
        group, mark = chance.choice([",.", ".,", " ,", "'."])
        assert read_float(f"{amount:,.2f} €".translate({ord(","): group, ord("."): mark})) == amount


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-25T10:00:00+02:00",
        "2024/3/25",
        "2024年3月25日",
        "25.03.2024",
        "25/03/2024",
        "03/25/2024",
        "Posted on Monday, March 25th, 2024",
        "25 Mar. 2024",
        "25-MAR-2024",
    ],
)
def test_a_date_is_read_as_it_is_written(text):
    assert read_date(text) == date(2024, 3, 25)


def test_a_date_that_reads_two_ways_needs_its_format():
    with pytest.raises(ValueError, match="two ways"):
        read_date("03/04/2024")
    assert read_date("03/04/2024", "%d/%m/%Y") == date(2024, 4, 3)


@pytest.mark.parametrize("text", ["yesterday", "2024-13-01", "March 2024"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(ValueError, match="not a date"):
        read_date(text)


def test_only_plain_yes_and_no_are_truth_values():
    assert (read_bool("Yes"), read_bool("no")) == (True, False)
    with pytest.raises(ValueError, match="neither"):
        read_bool("Out of stock")
