from datetime import date

import pytest

from archiver import testing
from archiver.records.fields import Field


def value(html, **keys):
    records = list(testing.page(html, "/shop/a").read({"x": Field(**keys)}))
    return records[0]["x"] if records else None


@pytest.mark.parametrize(
    ("html", "keys", "expected"),
    [
        ("<p></p><p> one\n <b>two</b>s</p><p>three</p>", {}, "one twos"),
        ("<p>one<br>two<script>x()</script></p>", {}, "one two"),
        ("<p>one <small>two</small></p>", {"own": True}, "one"),
        ("<p>one<br>two<br>three</p>", {"line": 2}, "two"),
        ("<p>one<br>two<br>three</p>", {"line": -1}, "three"),
        ("<p>one</p>", {"line": 2}, None),
        ("<p>a, b</p><p>c</p>", {"split": ",", "many": True}, ["a", "b", "c"]),
        ("<p>a<br>b</p>", {"split": "\n", "many": True}, ["a", "b"]),
        ("<p>none</p><p>Ref. A1, A2</p>", {"pattern": r"A(\d)"}, "1"),
        ("<p>A1, A2</p>", {"pattern": r"A(\d)", "many": True, "type": "int"}, [1, 2]),
        ("<p>a</p><p data-id=' 7 '>b</p>", {"attr": "data-id"}, "7"),
        ("<p><a href='../b#c'>b</a></p>", {"type": "url"}, "https://example.test/b#c"),
        ("<base href='/x/'><p><img src='i.png'></p>", {"type": "url"}, "https://example.test/x/i.png"),
        ("<p>Out of stock</p>", {"pattern": "^In stock", "type": "bool"}, False),
        ("<time datetime='2024-03-04'>today</time>", {"css": "time", "type": "date"}, date(2024, 3, 4)),
        ("<meta name='sku' content='A1'>", {"css": "[name=sku]"}, "A1"),
        ("<pre>if a:\n    b</pre>", {"css": "pre"}, "if a:\n    b"),
    ],
)
def test_a_field_reads_the_first_match_that_has_a_value(html, keys, expected):
    assert value(html, **{"css": "p"} | keys) == expected


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><th>Size</th><td>S</td></tr><tr><th>Colour:</th><td>deep <b>red</b></td></tr></table>",
        "<table><tr><td>Size</td><td>S</td><td>Colour</td><td>:</td><td>deep red</td><td>x</td></table>",
        "<table><thead><tr><th>Size</th><th>Colour</th><tbody><tr><td>S</td><td>deep red</td></table>",
        "<table><tr><td>Colour</td><td>&nbsp;</td><td>deep red</td></table>",
        "<table><tr><th colspan=2>Size</th><th>Colour</th><tr><td>1</td><td>2</td><td>deep red</td></table>",
        "<dl><dt>COLOUR</dt><dd>deep red</dd><dt>Size</dt><dd>S</dd></dl>",
        "<p><b>Colour</b>: deep <i>red</i> <b>Size:</b> S</p>",
        "<p><span>Colour:</span> <span>deep red</span> <span>Size:</span> <span>S</span></p>",
        "<p>Size: S<br>Colours : deep red<br>Weight: 1</p>",
        "<h2>Colour<a href='#c'>¶</a></h2><p>deep red</p><p>More.</p>",
        "<p>Colourful things</p><div><div><span>Colour(s)</span></div><div>deep red</div></div>",
    ],
)
def test_a_label_finds_the_text_beside_it(html):
    assert value(html, label="Colour") == "deep red"


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><th>Colour</th><td></td></tr><tr><th>Size</th><td>S</td></tr></table>",
        "<table><tr><td>Colour</td><td></td><td>Size</td><td>S</td></tr></table>",
        "<dl><dt>Colour</dt><dd></dd><dt>Size</dt><dd>S</dd></dl>",
        "<ul><li><b>Colour:</b></li><li><b>Size:</b> S</li></ul>",
        "<p>Colour:<br>Size: S</p>",
        "<h2>Colour</h2><h2>Size</h2><p>S</p>",
    ],
)
def test_a_label_with_no_value_does_not_take_the_next_one(html):
    assert value(html, label="Colour") is None


def test_a_selector_searches_only_what_its_label_labels():
    html = "<a>no</a><h2>See also</h2><a>one</a><h3>More</h3><p><a>two</a></p><h2>Notes</h2><a>no</a>"
    assert value(html, label="See also", css="a", many=True) == ["one", "two"]


def test_a_link_beside_a_label_gives_its_url():
    assert value("<p>Site: <a href='/s'>ours</a></p>", label="Site", type="url") == "https://example.test/s"
