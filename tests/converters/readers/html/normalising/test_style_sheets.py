import pytest

from tests.support.converting import markdown_of


@pytest.mark.parametrize(
    ("sheet", "body", "markdown"),
    [
        (".a, span.b { font-weight: BOLD }", '<span class="b">x</span>', "**x**"),
        (".a{font-weight:700}.b{font-weight:400}", '<span class="b a">x</span>', "x"),
        ("span.a{font-weight:700}.a{font-weight:400}", '<span class="a">x</span>', "**x**"),
        (".a{font-weight:700}", '<span class="a" style="font-weight:normal">x</span>', "x"),
        (".a{text-decoration-line:line-through}", '<p class="a">x</p>', "~~x~~"),
        ("@media print{.b{color:red}.a{font-weight:700}}", '<span class="a">x</span>', "x"),
        ("/* .a{font-weight:700} */.a:hover,p .a,b.a{font-style:italic}", '<span class="a">x</span>', "x"),
        (".a{font-weight:700}", '<code><span class="a">x</span></code>', "`x`"),
        ("}}.a{font-style:italic}{", '<span class="a">x</span>', "*x*"),
    ],
)
def test_a_style_block_marks_text_as_a_browser_would(sheet, body, markdown):
    assert markdown_of(f"<style>{sheet}</style>{body}", "html", full_page=True) == f"{markdown}\n"
