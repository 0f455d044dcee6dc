import pytest

from tests.support.converting import markdown_of

TEXT = "# Café notes\n\n    *indented* <b>\n\tmax_age = 3\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_kept_exactly_however_it_was_saved(encoding, line_end):
    assert markdown_of(TEXT.replace("\n", line_end).encode(encoding), "txt") == f"```\n{TEXT}```\n"


def test_a_charset_that_the_text_mentions_is_only_text():
    text = '<meta charset="shift_jis"> café'
    assert markdown_of(text, "txt") == f"```\n{text}\n```\n"


def test_blank_text_gives_nothing():
    assert markdown_of(" \n\n", "txt") == ""


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_wide_text_needs_no_byte_order_mark(encoding):
    assert markdown_of("café 鷺\r\n".encode(encoding), "txt") == "```\ncafé 鷺\n```\n"


def test_one_stray_zero_does_not_make_text_wide():
    assert markdown_of(b"a\0heron stands", "txt") == "```\na heron stands\n```\n"


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("txt", "```\ntest,result\nnests,ok\n```\n"),
        ("csv", "| test | result |\n| --- | --- |\n| nests | ok |\n"),
    ],
)
def test_colour_codes_leave_nothing_behind(format, expected):
    assert markdown_of("test,result\nnests,\x1b[1;32mok\x1b[0m\n", format) == expected
