import anydoc
import pytest

from archiver.model.errors import ConversionError
from tests.support.converting import draft_of, markdown_of
from tests.support.office import PNG, PNG_SRC

START = (
    r"{\rtf1\ansi\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset128 MS Mincho;}"
    r"{\f3\fcharset204 Arial;}{\f4{\*\panose 0207}Courier New;}}"
)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            r"10\super 6\nosupersub  and H{\sub 2}O, x{\up6 2}",
            "10<sup>6</sup> and H<sub>2</sub>O, x<sup>2</sup>",
        ),
        (r"a{\v  hidden}{\deleted  gone{\footnote too}} \v b\plain c", "a c"),
        (r"{\f2 \'93\'fa\'96\{} {\f3 \'f6\'e0}", "日本 ца"),
        (r"\u-10179?\u-8704? \uc0\u55357\uc1\u56832\'3f", "😀 😀"),
        (r"{\upr{a?}{\*\ud{a\u26085?}}}", "a日"),
        (r'{\f1 a} {\field{\*\fldinst SYMBOL 179 \\f "Symbol"}{\fldrslt\f1}}', "α ≥"),
        (r"Ordinary words around {\f4 max_age}", "Ordinary words around `max_age`"),
        (r'{\field{\*\fldinst HYPERLINK "javascript:go()"}{\fldrslt go}}', "go"),
        (r"{\fs36 Large}\par Ordinary words.", "# Large\n\nOrdinary words."),
        (r"{\pntext\f1 \'b7\tab}{\*\pn\pnlvlblt\pnf1{\pntxtb\'b7}}one\par", "- one"),
        (r"{\footer Marsh {\field{\*\fldinst PAGE}{\fldrslt 3}}\par}text", "text\n\n---\n\nMarsh"),
        (r"{\pict\pngblip\bin28 " + PNG.decode("latin-1") + "} after", f"![]({PNG_SRC}) after"),
        (r"a{\shp{\*\shpinst{\sp{\sn pib}{\sv{\pict\pngblip " + PNG.hex() + "}}}}}", f"a\n\n![]({PNG_SRC})"),
        (r"a{\shp{\*\shpinst{\shptxt box\par}}{\shprslt{\*\do{\dptxbxtext box}}}}b", "ab\n\nbox"),
        (r"one brace} too many\par", "one brace too many"),
    ],
)
def test_text_is_as_a_word_processor_shows_it(body, expected):
    assert markdown_of((START + body + "}").encode("latin-1"), "rtf") == expected + "\n"


def test_a_file_that_declares_utf8_is_read_so():
    assert markdown_of(r"{\rtf1\ansi\ansicpg65001 é 😀 \'e6\'97\'a5}", "rtf") == "é 😀 日\n"


def test_a_nested_table_keeps_its_rows_and_its_place():
    row = (
        r"\pard\intbl\itap2 %s\nestcell %s\nestcell{\*\nesttableprops\trowd\nestrow}{\nonesttables again\par}"
    )
    outer = (
        r"\trowd\cellx9\pard\intbl before\par"
        + row % ("a", "b")
        + row % ("c", "d")
        + r"\pard\intbl after\cell\row"
    )
    assert (
        markdown_of(START + outer + "}", "rtf") == "before\n\n| a | b |\n| --- | --- |\n| c | d |\n\nafter\n"
    )


def test_a_list_in_a_cell_keeps_its_numbers():
    item = r"{\listtext %d.\tab}\pard\intbl\ls1 %s"
    table = r"\trowd\cellx9" + item % (1, r"fig\par") + item % (2, r"plum\cell\row")
    assert markdown_of(START + table + "}", "rtf") == "1. fig\n2. plum\n"


def test_a_truncated_file_keeps_its_text_and_says_so():
    data = START + r"whole\par {\b half"
    assert markdown_of(data, "rtf") == "whole\n\n**half**\n"
    assert draft_of(data, "rtf").warnings == ["the file is truncated: its end is missing"]


def test_the_text_of_a_file_that_cannot_be_parsed_is_rescued(monkeypatch):
    def refuse(data, format):
        raise anydoc.MalformedError("no structure")

    monkeypatch.setattr(anydoc, "to_document", refuse)
    data = START + r"{\b one}\par two \u-10179?\u-8704?}"
    assert markdown_of(data, "rtf") == "one\n\ntwo 😀\n"
    assert draft_of(data, "rtf").warnings == [
        "only its text could be read, not its structure: the file is damaged or truncated: no structure"
    ]
    with pytest.raises(ConversionError, match="no structure"):
        draft_of(START + "}", "rtf")


def test_the_text_of_a_file_that_nests_without_end_is_rescued():
    data = START + r"{\footnote a" * 400 + "}" * 400 + "body}"
    assert markdown_of(data, "rtf") == "body\n"
    assert draft_of(data, "rtf").warnings == [
        "only its text could be read, not its structure: the file is damaged: it nests too deeply"
    ]
