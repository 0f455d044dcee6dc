import random
import re

import pytest

from archiver.converters.document import Rows
from archiver.converters.readers.office.sheets.layout import lay_out


def laid_out(text):
    """Each paragraph as its text, and each table as its rows, header first."""
    blocks = lay_out(line.split(",") for line in text.split("\n"))
    return [
        [",".join(row) for row in block.rows] if isinstance(block, Rows) else block.text for block in blocks
    ]


@pytest.mark.parametrize(
    ("sheet", "blocks"),
    [
        pytest.param(
            "Harvest\n,in tonnes\n\nfruit,n\nfig,1\n\nSource: a guess",
            ["Harvest", "in tonnes", ["fruit,n", "fig,1"], "Source: a guess"],
            id="titles and notes are text",
        ),
        pytest.param(
            "Printed:,today\nfruit,a,b,c\nfig,1,2,3",
            ["Printed: today", ["fruit,a,b,c", "fig,1,2,3"]],
            id="a title may have two cells",
        ),
        pytest.param(
            "fruit,n\nfig,1\n\nTools\ntool,price\nsaw,9",
            [["fruit,n", "fig,1"], "Tools", ["tool,price", "saw,9"]],
            id="a second header starts a second table",
        ),
        pytest.param(
            "name,town\nAda,Bern\nBo,Rome\n\nword,kind,use\nfig,noun,often",
            [["name,town", "Ada,Bern", "Bo,Rome"], ["word,kind,use", "fig,noun,often"]],
            id="so does a new shape",
        ),
        pytest.param(
            "Name,Town\nAda,Bern\n\nFruit,Colour\nfig,green",
            [["Name,Town", "Ada,Bern"], ["Fruit,Colour", "fig,green"]],
            id="and a row that has the capitals of a header",
        ),
        pytest.param(
            "Name,Note\nAda,fine\n\nBo,Late\nCy,fine",
            [["Name,Note", "Ada,fine", "Bo,Late", "Cy,fine"]],
            id="but not one that has them in some columns",
        ),
        pytest.param(
            "name,town\nAda,Bern\n\nWords\nword,kind\nfig,noun",
            [["name,town", "Ada,Bern"], "Words", ["word,kind", "fig,noun"]],
            id="and so does a title",
        ),
        pytest.param(
            "word,kind\nFruit\nfig,noun\n\nTools\nsaw,verb\naxe,noun",
            [["word,kind", "Fruit,", "fig,noun", "Tools,", "saw,verb", "axe,noun"]],
            id="unless the table has sections",
        ),
        pytest.param(
            "fruit,n\n\nfig,1\n\nStone fruit\nplum,n/a\nsloe,2\n\n,3",
            [["fruit,n", "fig,1", "Stone fruit,", "plum,n/a", "sloe,2", ",3"]],
            id="gaps, sections and totals stay in their table",
        ),
        pytest.param(
            "fruit,n,,tool,price\nfig,1,,saw,9\nplum,2\nsloe,3",
            [["fruit,n", "fig,1", "plum,2", "sloe,3"], ["tool,price", "saw,9"]],
            id="tables stand side by side",
        ),
        pytest.param(
            "fruit,n,,low,high\nfig,1,,2,3\nplum,2",
            [["fruit,n,low,high", "fig,1,2,3", "plum,2,,"]],
            id="an empty column may be only a spacer",
        ),
        pytest.param(
            "Loan,1000\nRate,5%", [[",", "Loan,1000", "Rate,5%"]], id="a row of data is not made a header"
        ),
        pytest.param(
            "fruit,2023,2024\nfig,10,12", [["fruit,2023,2024", "fig,10,12"]], id="years are a header"
        ),
        pytest.param(
            ",North,,South,\nfruit,low,high,low,high\nfig,1,2,3,4",
            [["fruit,North low,North high,South low,South high", "fig,1,2,3,4"]],
            id="each column is named with its group",
        ),
        pytest.param("Readings\nvolts\n1\n2", ["Readings", ["volts", "1", "2"]], id="one column is a table"),
    ],
)
def test_a_sheet_is_parted_as_a_reader_would(sheet, blocks):
    assert laid_out(sheet) == blocks


def numbered(count):
    return [f"row {number},{number}" for number in range(count)]


@pytest.mark.parametrize("count", [1965, 1969, 1998, 1999, 2218, 2219, 4000])
def test_what_follows_a_long_table_is_laid_out_too(count):
    table = ["name,n", *numbered(count)]
    assert laid_out("\n".join([*table, "", "Tools", "tool,price", "saw,9", "", "The end"])) == [
        table,
        "Tools",
        ["tool,price", "saw,9"],
        "The end",
    ]


def test_gaps_do_not_part_a_long_table():
    table = ["name,n", *numbered(3000)]
    assert laid_out("\n\n".join(table)) == [table]


def test_a_column_that_begins_late_goes_on_under_the_same_header():
    first, second = laid_out("\n".join(["name,n", *numbered(3000), "last,1,remark"]))
    assert (second[0], second[-1]) == ("name,n,", "last,1,remark")
    assert [row.rstrip(",") for row in first[1:] + second[1:-1]] == numbered(3000)


def test_no_value_is_ever_lost():
    draw = random.Random(1)
    for height in [*range(1, 30)] * 10 + [2500] * 3:
        density, names = draw.random(), (f"{draw.choice(['w', ''])}{n}" for n in range(10**6))
        lines = [
            ",".join(next(names) if draw.random() < density else "" for _ in range(draw.randrange(7)))
            for _ in range(height)
        ]
        sheet = "\n".join(lines)
        assert set(re.findall(r"\w+", str(laid_out(sheet)))) == set(re.findall(r"\w+", sheet))


def test_empty_columns_stay_out_of_a_long_table():
    table = ["name,n", *numbered(3000)]
    assert laid_out("\n".join(f",{row.replace(',', ',,')}," for row in table)) == [table]
