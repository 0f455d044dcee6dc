import random
import re

import pytest

from archiver.converters.document import Source
from archiver.converters.grid import Cell, lay_out
from archiver.converters.markdown import write
from archiver.converters.readers.office.flow import layout
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.metadata import from_properties
from archiver.converters.readers.office.flow.model import Marker, Paragraph, Run, RunStyle, Table, plain
from archiver.converters.readers.office.flow.numbering import Counter, Level, spelled
from archiver.converters.readers.office.flow.slides import Frame, Shape, grouped
from archiver.converters.readers.office.flow.tables import Piece, header_height, merged
from archiver.model.blob import Blob
from archiver.model.page import Metadata
from tests.support.converting import resolved

COURIER = RunStyle(font="Courier New")


def markdown(*items):
    return "".join(write(layout.lay_out(items), {}))


@pytest.mark.parametrize(
    ("number", "style", "expected"),
    [
        (1994, "upperRoman", "MCMXCIV"),
        (28, "lowerLetter", "bb"),
        (12, "ordinal", "12th"),
        (22, "ordinal", "22nd"),
        (7, "decimalZero", "07"),
        (21, "chineseCounting", "二十一"),
        (3, "decimalEnclosedCircle", "③"),
        (0, "lowerRoman", "0"),
        (10**9, "lowerLetter", "1000000000"),
    ],
)
def test_numbers_are_spelled_in_their_style(number, style, expected):
    assert spelled(number, style) == expected


def test_a_level_restarts_unless_it_is_told_not_to():
    levels = {0: Level("upperRoman", "%1"), 1: Level("decimal", "%1.%2", restarts_after=0, all_decimal=True)}
    counter = Counter()
    assert [counter.label(levels, depth) for depth in (1, 0, 1)] == ["1.1", "II", "2.2"]


def test_monospace_lines_are_one_code_block_with_their_blank_lines():
    lines = plain("if x:", look=COURIER), plain(""), plain("\ty", look=COURIER)
    assert (
        markdown(plain("Ordinary words."), *lines, plain("")) == "Ordinary words.\n\n```\nif x:\n\n\ty\n```\n"
    )


def test_a_typewritten_document_is_not_code():
    assert (
        markdown(plain("Dear Ada,", look=COURIER), plain("it rains.", look=COURIER))
        == "Dear Ada,\n\nit rains.\n"
    )


def test_an_indented_paragraph_stays_in_its_item_and_typed_bullets_make_a_list():
    item = Paragraph([Run("step")], marker=Marker(1, 0, "1."), indent=36)
    assert markdown(
        item, Paragraph([Run("why")], indent=36), plain("out"), plain("•\tfig"), plain("• plum")
    ) == ("1. step\n\n   why\n\nout\n\n- fig\n- plum\n")


@pytest.mark.parametrize(
    ("first_row", "expected"),
    [
        ([plain("Bird"), plain("2024")], 1),
        ([plain("Heron"), plain("12.50")], 0),
        ([plain("Name", look=RunStyle(bold=True)), plain("Ada")], 0),
    ],
)
def test_the_first_row_is_the_header_unless_it_looks_like_data(first_row, expected):
    rows = [first_row, [plain("a"), plain("b")]]
    assert header_height(Table([[Cell([item]) for item in row] for row in rows])) == expected


def test_stand_ins_for_a_title_and_a_date_are_not_metadata():
    found = from_properties(
        "PowerPoint Presentation", " Ada\nExample ", ("1601-01-01T00:00:00", "2024-05-17T09:00:00Z")
    )
    assert found == Metadata(author="Ada Example", date="2024-05-17")


@pytest.mark.parametrize("seed", range(20))
def test_any_paragraphs_keep_all_their_words_in_order(seed):
    chance = random.Random(seed)
    words = iter(range(1000))

    def paragraph():
        looks = (
            RunStyle(*(chance.random() < 0.3 for _ in range(3)), font=chance.choice(["", "Menlo"]))
            for _ in range(2)
        )
        marker = Marker(
            chance.randrange(2), chance.randrange(4), chance.choice(["", "1.", "a)"]), chance.random() < 0.2
        )
        role = chance.choice(["", "", "", "quote", "code", "h2", "title"])
        runs = [Run(f"w{next(words)} ", look) for look in looks]
        return Paragraph(runs, role, chance.choice([marker, None]), chance.choice([0, 18, 36]))

    assert re.findall(r"w(\d+)", markdown(*(paragraph() for _ in range(40)))) == [
        str(word) for word in range(80)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_any_merged_cell_stays_in_its_column(seed):
    chance = random.Random(seed)
    joins = [[chance.choice(["", "", "above"]) for _ in range(4)] for _ in range(5)]
    grid = lay_out(
        merged(
            [Piece([(top, left)], joins=join) for left, join in enumerate(row)]
            for top, row in enumerate(joins)
        )
    )
    assert all((top, left) in grid[top][left].value for top in range(5) for left in range(4))


@pytest.mark.parametrize("seed", range(20))
def test_any_shapes_are_each_read_once(seed):
    chance = random.Random(seed)
    corners = [(chance.randrange(9), chance.randrange(9)) for _ in range(12)]
    frames = [Frame(x, y, x + chance.randrange(4), y + chance.randrange(4)) for x, y in corners]
    shapes = [Shape([plain(f"s{number}")], frame) for number, frame in enumerate(frames)]
    assert sorted(markdown(*grouped(shapes).items).split()) == sorted(f"s{number}" for number in range(12))


def test_margins_that_differ_only_in_their_pictures_are_each_kept_once():
    builder = DocumentBuilder(Source(Blob()))
    for name in ("logo.png", "seal.png", "logo.png"):
        builder.add_margin([Paragraph([builder.linked_image(name)])])
    text = "".join(write(builder.finish([]).blocks, {}))
    assert resolved(text, {}) == "![](logo.png)\n\n![](seal.png)\n"


def test_a_struck_line_of_code_stays_struck():
    line = plain("x = 1", look=RunStyle(strike=True, code=True))
    assert markdown(line) == "~~`x = 1`~~\n"
