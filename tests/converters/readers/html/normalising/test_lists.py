import pytest

from tests.support.converting import markdown_of


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ('<ol><li>x<ol type="a"><li>y<li><p>z</ol></ol>', "1. x\n   - a. y\n   - b. z"),
        ('<ol type="I" start="4"><li>x<li value="9">y<li>z</ol>', "- IV. x\n- IX. y\n- X. z"),
        ('<ol style="list-style-type: lower-roman" reversed><li>x<li>y</ol>', "- ii. x\n- i. y"),
        ('<ol class="upperalpha simple"><li><pre>x</pre></ol>', "- A.\n\n  ```\n  x\n  ```"),
        ('<ol start="-1"><li>x<li>y</ol>', "- -1. x\n- 0\\. y"),
        ('<ol type="a" style="list-style: decimal"><li>x</ol>', "1. x"),
        ('<ol type="1" start="7" class="a"><li>x</ol>', "7. x"),
    ],
)
def test_each_item_keeps_the_label_that_a_browser_shows(page, markdown):
    assert markdown_of(page, "html", full_page=True) == markdown + "\n"
