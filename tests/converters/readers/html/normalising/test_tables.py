import pytest

from tests.support.converting import markdown_of


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            '<table><tr><th>a<th>b<tr><th scope="row">c<td><tr><td>d<td>e',
            "| a | b |\n| --- | --- |\n| c |  |\n| d | e |",
        ),
        (
            "<table><tr><td><code>on|off</code></td><td>mode</td></table>",
            "|  |  |\n| --- | --- |\n| `on\\|off` | mode |",
        ),
        (
            '<table><tr><th>a<th>b<tr><td rowspan="2">tea<td>green<tr><td>black</table>',
            "| a | b |\n| --- | --- |\n| tea | green |\n| tea | black |",
        ),
        (
            '<table><tr><th>a<th>b<tr><td><p>pick</p><ul><li>fig<li>plum</ul><td><a href="x">y</a></table>',
            "| a | b |\n| --- | --- |\n| pick<br>• fig<br>• plum | [y](x) |",
        ),
        (
            "<table><thead><tr><td>a<td>b<tfoot><tr><td>sum<td>3<tbody><tr><td>1<td>2</table>",
            "| a | b |\n| --- | --- |\n| 1 | 2 |\n| sum | 3 |",
        ),
        (
            '<table><tr><td colspan="2"><h2>Members</h2><tr><td>int<td>size</table>',
            "## Members\n\n|  |  |\n| --- | --- |\n| int | size |",
        ),
    ],
)
def test_a_table_of_data_stays_a_table(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ("<table><tr><td>Menu<td><h2>Title</h2><p>Text</table>", "Menu\n\n## Title\n\nText"),
        ('<table role="presentation"><tr><td>1.<td>a<tr><td>2.<td>b</table>', "1\\. a\n\n2\\. b"),
        (
            "<table><tr><td><table><tr><th>a<th>b<tr><td>1<td>2</table></table>",
            "| a | b |\n| --- | --- |\n| 1 | 2 |",
        ),
    ],
)
def test_a_table_that_arranges_the_page_is_unwrapped(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"
