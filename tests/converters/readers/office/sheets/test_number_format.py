import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from archiver.converters.readers.office.sheets.number_format import display

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.155, "0.0%", "15.5%"),
        (501, "00000", "00501"),
        (0.1 + 0.2, "General", "0.3"),
        (4e-7, "General", "0.0000004"),
        (1e21, "General", "1E+21"),
        (-3, "", "-3"),
        (12, "@", "12"),
        (2.675, "0.00", "2.68"),
        (-0.004, "0.00", "0.00"),
        (0.5, "#.##", ".5"),
        (5, "0,000", "0,005"),
        (1234567, '0.0,,"M"', "1.2M"),
        (-1234.5, "$#,##0.00", "-$1,234.50"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (0, ACCOUNTING, "$-"),
        (-7.5, "#,##0.00 [$€-407];[Red]-#,##0.00 [$€-407]", "-7.50 €"),
        (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (1234567, "[<=9999999]###-####;(###) ###-####", "123-4567"),
        (3, '0 "days; 100%"', "3 days; 100%"),
        (2, 'General" kg"', "2 kg"),
        (0, "0;-0;", ""),
        (12345, "0.00E+00", "1.23E+04"),
        (0.00099999, "0.0E+0", "1.0E-3"),
        (12345, "##0.0E+0", "12.3E+3"),
        (2.5, "# ?/?", "2 1/2"),
        (0.3, "# ?/8", "2/8"),
        (3, "# ?/?", "3"),
        (2.5, "?/?", "5/2"),
        (45000.75, "yyyy-mm-dd hh:mm", "2023-03-15 18:00"),
        (45000, "dddd, mmmm d, yyyy", "Wednesday, March 15, 2023"),
        (45000, "[$-409]d\\-mmm\\-yy;@", "15-Mar-23"),
        (45000, 'yyyy"年"m"月"d"日"', "2023年3月15日"),
        (1, "yyyy-mm-dd", "1900-01-01"),
        (0.26042, "h:mm AM/PM", "6:15 AM"),
        (0.000712, "mm:ss.00", "01:01.52"),
        (1.1043403, "[h]:mm:ss", "26:30:15"),
        (-0.5, "[h]:mm", "-12:00"),
        (1e9, "yyyy", "1000000000"),
        ("note", '0;0;0;"« "@" »"', "« note »"),
        ("007", "0.00", "007"),
        (True, "0", "TRUE"),
        (float("nan"), "0", "#NUM!"),
    ],
)
def test_a_value_is_shown_as_its_format_says(value, code, shown):
    assert display(value, code) == shown


def test_every_day_is_right_in_both_epochs():
    for days in random.Random(1).sample(range(61, 80_000), 200):
        assert display(days, "yyyy-mm-dd") == str(date(1899, 12, 30) + timedelta(days))
        assert display(days, "yyyy-mm-dd", date1904=True) == str(date(1904, 1, 1) + timedelta(days))


def test_an_amount_in_cents_keeps_its_digits():
    draw = random.Random(2)
    for _ in range(500):
        amount = Decimal(draw.randrange(-(10**12), 10**12)).scaleb(-2)
        assert display(float(amount), "#,##0.00") == f"{amount:,}"


def test_any_code_gives_some_text():
    draw = random.Random(3)
    pieces = [*'0#?.,%/;@"\\_*[] -:{}ymdhsebgn1', "E+", "[h]", "[>5]", "AM/PM", "General", "[$€-1]"]
    for _ in range(4000):
        code = "".join(draw.choices(pieces, k=draw.randrange(9)))
        value = draw.choice([0, -1.5, 0.25, 45000.5, 1e308, -1e-308, "text"])
        assert isinstance(display(value, code), str), code
