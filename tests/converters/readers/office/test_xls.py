import re
from pathlib import Path

import pytest

from archiver.model.errors import ConversionError
from tests.support.containers import ole_file
from tests.support.converting import draft_of, markdown_of

HARVEST = (Path(__file__).parents[4] / "fixtures" / "harvest.xls").read_bytes()
SHEET_START = b"\x09\x08\x10\x00\x00\x06\x10\x00"
CODE_PAGE_RECORD, PASSWORD_RECORD = b"\x42\x00\x02\x00\xb0\x04", b"\x2f\x00\x02\x00\x00\x00"


def test_a_workbook_shows_all_that_excel_shows():
    assert re.sub(r"\([^(]*\.png\)", "(file)", markdown_of(HARVEST, "xls")) == (
        "## Fruit\n\nThe harvest\n\n"
        "| fruit | share | code | picked | seeds |\n"
        "| --- | --- | --- | --- | --- |\n"
        "| [fig](https://example.org/fig) | 15.5%[^1] | 00501 | 15 Mar 2024 | 10<sup>6</sup> |\n"
        "| [plum](#old-hidden) |  |  |  |  |\n\n"
        "Shares\n\nPicked by hand\n\n![](file)\n\n"
        "## Old (hidden)\n\n| Nothing yet |\n| --- |\n\n"
        "---\n\nDraft\n\n[^1]: Comment: Too few\n"
    )


def test_the_properties_and_the_picture_are_kept():
    draft = draft_of(HARVEST, "xls")
    assert (draft.metadata.title, draft.metadata.author) == ("Harvest", "Ada Sample")
    assert [picture.read(4) for picture in draft.assets.values()] == [b"\x89PNG"]
    assert draft.warnings == []


def test_a_damaged_sheet_is_named_and_the_others_are_kept():
    draft = draft_of(HARVEST.replace(SHEET_START, bytes(8), 1), "xls")
    assert b"Nothing yet" in draft.text.read()
    assert draft.warnings == ['sheet "Fruit" could not be read: some records are damaged or cut off']


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (HARVEST.replace(CODE_PAGE_RECORD, PASSWORD_RECORD, 1), "encrypted"),
        (HARVEST[:2000], "truncated"),
        (ole_file("Other"), "holds no workbook"),
    ],
    ids=["encrypted", "truncated", "foreign"],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(ConversionError, match=cause):
        markdown_of(data, "xls")
