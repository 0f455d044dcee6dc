import pytest

from archiver.model.spreadsheet import text_cell


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", "  =1", "＝1"])
def test_what_could_be_a_formula_stays_text(text):
    assert text_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "tea", "1-2", "a=b"])
def test_other_text_is_left_alone(text):
    assert text_cell(text) == text
