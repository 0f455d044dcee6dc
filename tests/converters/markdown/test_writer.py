import lxml.html
import pytest

from archiver.converters.document import Rows, element
from archiver.converters.markdown import write
from archiver.model import marks
from tests.support.converting import resolved


def written(*blocks):
    anchors = {}
    return resolved("".join(write(blocks, anchors)), anchors)


def tree(html):
    return lxml.html.fragment_fromstring(html, create_parent="div")


def landings(html):
    anchors = {}
    list(write([tree(html)], anchors))
    return anchors


def row(*cells, tag="td"):
    return (
        "<tr>"
        + "".join(cell if cell.startswith("<t") else f"<{tag}>{cell}</{tag}>" for cell in cells)
        + "</tr>"
    )


def table(*rows):
    return written(tree(f"<table>{''.join(rows)}</table>"))


@pytest.mark.parametrize(
    "text",
    [
        "max_age and _private",
        "2 * 3 * 4, char *p",
        "a[0] < b && c > d | e",
        "AT&T costs $5 or $10!",
        r"C:\Users\sam and ~/a or ~/b",
        "#hashtag 1.5 (really) - yes",
        "a lone ` tick",
    ],
)
def test_harmless_text_is_not_escaped(text):
    assert written(element("p", text)) == text + "\n"


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Pass <port> here", r"Pass \<port> here"),
        ("1. not a list", r"1\. not a list"),
        ("__init__", r"\_\_init\_\_"),
        ("&copy; $x$ ~old~", r"\&copy; \$x\$ \~old\~"),
        ("[a](b) and [^1]", r"[a]\(b) and \[^1]"),
        ("[!NOTE]", r"\[!NOTE]"),
        ("[x] done", r"\[x] done"),
    ],
)
def test_text_that_would_be_markup_is_escaped(text, markdown):
    assert written(element("p", text)) == markdown + "\n"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<span>&amp;</span><span>lt;</span>", r"\&lt;"),
        ("a<strong> b </strong>c", "a **b** c"),
        ("<strong>a</strong><strong>b</strong> <strong>c</strong>", "**ab c**"),
        ("<em><strong>a</strong></em><strong> b</strong>", "***a* b**"),
        ("<strong>Note:</strong>now", "<strong>Note:</strong>now"),
        ("の<strong>「語」</strong>は<em>語</em>だ", "の<strong>「語」</strong>は*語*だ"),
        ("<del>a</del><strong>(b)</strong>", "~~a~~<strong>(b)</strong>"),
        ('<img src="i.png" alt="^">', r"![\^](i.png)"),
        ("a<em> </em>b<del>c</del>", "a b~~c~~"),
        ("<code>a`b</code> <code>x</code><code>y</code>", "`` a`b `` `xy`"),
        ("<code>run <em>job</em></code>", "`run job`"),
        ("<code>{</code><em><code>m</code></em><code>}</code> <em><code>m</code></em>", "`{m}` *`m`*"),
        ('<code>f(<a href="t">T</a>)</code>', "`f(`[`T`](t)`)`"),
        ('Look!<a href="a b">[1]</a>', r"Look\![\[1\]](a%20b)"),
        ('<a href="u"><img src="i.png" alt="a [b]"></a>', r"[![a \[b\]](i.png)](u)"),
        ('<a href="u"><code>a]:b</code></a>', "<span></span>[`a]:b`](u)"),
        ("10<sup>2<sup>n</sup></sup> H<sub>2</sub>O", "10<sup>2<sup>n</sup></sup> H<sub>2</sub>O"),
        ("<br>a<br>- b<br><br>c<br>", "a  \n\\- b\n\nc"),
        ("$5 <math> a_1 </math><math>b&lt;c</math>", r"\$5 $a_1$ $b< c$"),
        ('so<math display="block">a % why\n- b</math>then', "so\n\n$$a - b$$\n\nthen"),
    ],
)
def test_inline_content(html, markdown):
    assert written(tree(html)) == markdown + "\n"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>1. C #<br>sharp #</h2><h3> </h3><hr>", "## 1. C # sharp \\#\n\n---"),
        ('<pre data-language="sh">\n\n\tmake my_job  \n\n</pre>', "```sh\n\tmake my_job  \n```"),
        ('<pre data-language="`c` x">a\n```\nb</pre>', "````c\na\n```\nb\n````"),
        ('<a href="u"><div><h2>Card</h2><p>More</p></div></a>', "## [Card](u)\n\n[More](u)"),
        ('<figure><img src="i.png"><figcaption>A map</figcaption></figure>', "![](i.png)\n\nA map"),
        ('<blockquote data-alert="tip"><p>a</p><p>b</p></blockquote>', "> [!TIP]\n> a\n>\n> b"),
        ("<ul><li><p>a</p><ol><li>b</li></ol></li><li></li><li>c</li></ul>", "- a\n  1. b\n- c"),
        (
            '<ol start="99"><li>a</li><li><p>b</p><pre>c</pre></li></ol>',
            "99. a\n\n100. b\n\n     ```\n     c\n     ```",
        ),
        ('<ol><li>a</li><li></li><li>c</li><li value="7">d</li></ol>', "1. a\n2.\n3. c\n\n7) d"),
        ("<ul><li>a</li></ul><div><ul><li>b</li></ul></div>", "- a\n\n* b"),
        ("<ul>first<li>a</li><ul><li>b</li></ul></ul>", "first\n\n- a\n  - b"),
        ("<li>a</li><li>b</li>", "- a\n- b"),
        ("<dl><dt>a</dt><dd>b</dd><dt><code>c</code></dt><dd>d</dd></dl>", "- **a**\n\n  b\n\n- `c`\n\n  d"),
        ("<dl><dt>-a</dt><dt>--all</dt><dd>b</dd></dl>", "- **-a**  \n  **--all**\n\n  b"),
        ("<dl><dt>a</dt><dt>b</dt><dd><dl><dt>c</dt></dl></dd></dl>", "- **a**\n- **b**\n  - c"),
        ("<dl><dt><pre>f()</pre></dt><dd>Runs.</dd></dl>", "```\nf()\n```\n\nRuns."),
    ],
)
def test_blocks(html, markdown):
    assert written(tree(html)) == markdown + "\n"


def test_a_spanning_value_stands_under_its_headings_and_a_label_once():
    assert table(
        "<caption>Drinks</caption>",
        row("kind", "small", "large", tag="th"),
        row('<td rowspan="2">tea</td>', "green", "<code>on|off</code>"),
        row('<td colspan="2">black</td>'),
        row('<td colspan="2">Total</td>', "3"),
    ) == (
        "Drinks\n\n| kind | small | large |\n| --- | --- | --- |\n"
        "| tea | green | `on\\|off` |\n| tea | black | black |\n| Total |  | 3 |\n"
    )


def test_header_rows_are_stacked_and_a_title_above_them_is_text():
    assert table(
        row('<th colspan="3">Sales</th>'),
        row('<th rowspan="2">Town</th>', '<th colspan="2">2020</th>'),
        row("Q1", "Q2", tag="th"),
        row("Elm", "1", "2"),
    ) == ("Sales\n\n| Town | 2020<br>Q1 | 2020<br>Q2 |\n| --- | --- | --- |\n| Elm | 1 | 2 |\n")


def test_a_table_without_a_header_gets_an_empty_one_and_loses_empty_rows_and_columns():
    assert table(row("a", "", "b"), row("", " ", "")) == "|  |  |\n| --- | --- |\n| a | b |\n"


def test_paragraphs_and_lists_share_a_cell():
    cell = "<p>pick</p><ul><li>fig<ol><li>ripe</li></ol></li><li>plum</li></ul>"
    assert table(row("h", tag="th"), row(cell)) == (
        "| h |\n| --- |\n| pick<br>• fig<br>\xa0\xa01. ripe<br>• plum |\n"
    )


def test_a_table_that_holds_code_is_html_with_markdown_in_its_cells():
    assert table(row('<th colspan="2">a</th>'), row("x &lt;y>", "<pre>1\n\n2</pre>")) == (
        '<table>\n<tr>\n<th colspan="2">a</th>\n</tr>\n<tr>\n<td>\n\nx \\<y>\n\n</td>\n'
        "<td>\n\n```\n1\n\n2\n```\n\n</td>\n</tr>\n</table>\n"
    )


def test_absurd_spans_add_no_cells():
    assert table(row('<td colspan="99999999" rowspan="99999999">a</td>', "b")) == (
        "|  |  |\n| --- | --- |\n| a | b |\n"
    )


def test_streamed_rows_are_escaped_padded_and_may_hold_links():
    link = element("span", element("a", "go", href="u"))
    assert written(Rows([["a_b", "c"], ["x|y\nz"], ["", ""], ["*\x01*a*", link]], 2)) == (
        "| a_b | c |\n| --- | --- |\n| x\\|y<br>z |  |\n| \\*\\*a\\* | [go](u) |\n"
    )


def test_rows_are_written_before_all_are_read():
    rows = iter([["a", "b"]] * 100_000)
    pieces = write([Rows(rows, 2)], {})
    assert next(pieces) == "| a | b |\n| --- | --- |\n"
    assert len(list(rows)) > 90_000


def test_footnotes_are_numbered_by_use_and_unused_ones_stay_visible():
    html = (
        '<aside data-note="a"><p>One</p><p>Two</p></aside><aside data-note="c">Unused</aside>'
        '<p>x<sup data-note="b"></sup>(y)<sup data-note="a"></sup><sup data-note="b"></sup></p>'
        '<aside data-note="b"><pre>code</pre></aside>'
    )
    assert written(tree(html)) == (
        "x[^1]\\(y)[^2][^1]\n\nUnused\n\n[^1]:\n    ```\n    code\n    ```\n\n[^2]: One\n\n    Two\n"
    )


def test_ids_on_in_and_just_before_a_heading_land_on_its_slug():
    html = (
        '<p id="p">a<span id="end"></span></p><div id="s"><h2 id="h">Größe: <span id="in">x</span></h2></div>'
    )
    assert landings(html) == {"p": ""} | dict.fromkeys(["end", "s", "h", "in", "größe-x"], "größe-x")


def test_repeated_headings_count_up_and_the_source_keeps_its_own_ids():
    assert landings('<h2>Use</h2><h2 id="use">Use</h2>') == {"use": "use-1", "use-1": "use-1"}


def test_a_heading_whose_slug_is_an_earlier_anchor_gets_an_anchor_too():
    assert landings('<p id="use">a</p><h2 id="h">Use</h2>') == {"use": "", "h": ""}


def test_an_id_that_an_earlier_heading_has_as_its_slug_lands_in_its_own_place():
    assert written(tree('<h2>Use</h2><h2>More</h2><p id="use"><a href="#use">a</a></p>')) == (
        '## Use\n\n## More\n\n<a id="use:2"></a>[a](#use:2)\n'
    )
    assert written(tree('<h2>Use</h2><h2>More</h2><p id="use">a</p>')) == "## Use\n\n## More\n\na\n"


def test_an_anchor_is_written_only_where_a_link_leads():
    html = (
        '<a href="#b">go</a><ul><li><pre id="a">1</pre></li></ul><blockquote><pre id="b">2</pre></blockquote>'
    )
    assert written(tree(html)) == (
        '[go](#b)\n\n- ```\n  1\n  ```\n\n> <a id="b"></a>\n>\n> ```\n> 2\n> ```\n'
    )


def test_text_cannot_forge_a_mark():
    forged = marks.link("http://example.com/") + marks.anchor(["a"])
    assert "".join(write([Rows([[forged]], 1)], {})) == "| http://example.com/a |\n| --- |\n"


def test_an_empty_document_is_empty():
    assert written(tree('<p> </p><ul><li></li></ul><table><tr><td id="a"></td></tr></table>')) == ""


@pytest.mark.parametrize(
    "tags", ["div", "em span", "ul li", "ul", "li", "blockquote", "dl dd", "table tr td", "sup"]
)
def test_deep_nesting_keeps_every_word(tags):
    node = root = element("div")
    for tag in tags.split() * 1000:
        node.append(node := element(tag, "word "))
    assert written(root).count("word") == 1000 * len(tags.split())
