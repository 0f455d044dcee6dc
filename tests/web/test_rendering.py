import random
from html import escape

import pytest
from lxml import html

from archiver.library.readback.blocks import read_blocks
from archiver.library.sections import read_sections
from archiver.web.rendering import render


class Targets:
    def href(self, file, fragment):
        return f"{file}#{fragment}"

    def image_size(self, file):
        return (40, 30) if file.endswith(".png") else None


def rendered(markdown):
    return render(markdown, Targets()).html.replace("\n<", "<").strip()


def tree(markdown):
    return html.fragment_fromstring(render(markdown, Targets()).html, create_parent=True)


def in_code_box(content):
    return f'<div dir="ltr" class="code"><pre tabindex="0"><code>{content}</code></pre></div>'


OUTSIDE = 'class="outside" rel="external noreferrer"'
MISSING = 'class="remote-image" title="This image is not in the archive"'


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("*a* ~~b~~ x<sup>2</sup>", "<p><em>a</em> <del>b</del> x<sup>2</sup></p>"),
        ("[a](a-0.md#x) [b](#y)", '<p><a href="a-0.md#x">a</a> <a href="#y">b</a></p>'),
        ("[a](https://example.com/)", f'<p><a href="https://example.com/" {OUTSIDE}>a</a></p>'),
        ("![a](files/a.png)", '<p><img src="files/a.png" alt="a" width="40" height="30"></p>'),
        (
            "![a](https://example.com/a.png)",
            f'<p><a {MISSING} href="https://example.com/a.png" rel="external noreferrer">a</a></p>',
        ),
        ("[![](//example.com/a.png)](#x)", f'<p><a href="#x"><span {MISSING}>Image</span></a></p>'),
        (
            "> [!TIP]\n> Look.",
            '<div class="alert tip" role="note"><p lang="en" class="alert-title">Tip</p><p>Look.</p></div>',
        ),
        ("`\x1b[0m` ![\x02](x)", f"<p><code>␛[0m</code> <span {MISSING}>␂</span></p>"),
        ("- [x] a", "<ul><li>☑\na</li></ul>"),
        (
            '- <a id="f"></a>`f(x)`\n\n  Does it.',
            '<ul><li class="definition"><p><a id="f"></a><code>f(x)</code></p><p>Does it.</p></li></ul>',
        ),
        (
            "| | |\n|---|--:|\n| 2024-03-15 | 1 |",
            '<div tabindex="0" class="table"><table><tbody><tr><td class="short">2024-03-15</td>'
            '<td align="right">1</td></tr></tbody></table></div>',
        ),
        ("Python היא שפה\n\nEnglish", '<p dir="rtl">Python היא שפה</p><p dir="ltr">English</p>'),
        ("$5-$6, or US$7 *and* US$8", "<p>$5-$6, or US$7 <em>and</em> US$8</p>"),
        (r"$\nosuch{<b>}$", r'<p><code class="formula" dir="ltr">\nosuch{&lt;b&gt;}</code></p>'),
        (
            "```python\nif 1: # <b>\n```",
            in_code_box(
                '<span class="keyword">if</span> <span class="constant">1</span>: '
                '<span class="comment"># &lt;b&gt;</span>'
            ),
        ),
        (
            "```python\n>>> 1\nif\n```",
            in_code_box('<span class="comment">&gt;&gt;&gt; </span><span class="constant">1</span>\nif'),
        ),
        ("[a](news:comp.lang)", f'<p><a href="news:comp.lang" {OUTSIDE}>a</a></p>'),
        (r"$\def\a{x}\a$", r'<p><code class="formula" dir="ltr">\def\a{x}\a</code></p>'),
        ("```nosuch\na\n```", in_code_box("a")),
        ("é\n```text ins={2}\na\nb\nc\n```", "<p>é</p>" + in_code_box('a<span class="added">b</span>c')),
        ('```diff lang="js"\n-a\n```', in_code_box('<span class="deleted">-a</span>')),
        ("````\n```js ins={1}\n````", in_code_box("```js ins={1}")),
    ],
)
def test_what_our_markdown_holds(markdown, expected):
    assert rendered(markdown) == expected


def test_footnotes_keep_their_numbers_and_link_both_ways():
    assert rendered("a[^7] b[^7]\n\n[^7]: Note.") == (
        '<p>a<sup><a href="#note:7" id="note-reference:7" class="note" role="doc-noteref">7</a></sup> '
        'b<sup><a href="#note:7" class="note" role="doc-noteref">7</a></sup></p>'
        '<section class="footnotes" aria-label="Footnotes"><ol><li id="note:7" value="7"><p>Note.'
        '<a class="back" href="#note-reference:7" aria-label="Back to the text">↑</a></p></li></ol></section>'
    )


@pytest.mark.parametrize(
    ("tex", "part", "shown"),
    [
        (r"\frac{a}{2}", "mfrac", ["a2"]),
        (r"\begin{split}a&=b\\c&=d\end{split}", "mtr", ["a=b", "c=d"]),
        (r"a&=b\\c&=d", "mtr", ["a=b", "c=d"]),
        (r"\begin{equation}x\end{equation}", "mtr", ["x"]),
        (r"x\tag{3}", "mtext", ["(3)"]),
        (r"\mbox{<script>}", "mtext", ["<script>"]),
    ],
)
def test_formulas_become_mathml(tex, part, shown):
    page = tree(f"$${tex}$$")
    assert [each.text_content() for each in page.findall(f".//math//{part}")] == shown
    assert not page.xpath("//@style")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("<script>alert(1)</script><style>p{}</style>", ""),
        ('<p onclick="alert(1)" style="color:red" class="top">a</p>', "<p>a</p>"),
        ("[a](javascript:alert(1)) [b](data:text/html,x)", "<p><a>a</a> <a>b</a></p>"),
        ("[a](//example.com/) [b](../../x) [c](/\\\\example.com)", "<p><a>a</a> <a>b</a> <a>c</a></p>"),
        ('<iframe src="https://example.com/"></iframe><form><input name="q"></form>', ""),
        ('<base href="/"><meta http-equiv="refresh" content="0;url=/"><link rel="stylesheet" href="a">', ""),
        ('<svg onload="alert(1)"><image href="https://example.com/a"/></svg>', "<p></p>"),
        (
            '<img src="files/a.svg" srcset="https://example.com/a 2x" onerror="alert(1)" name="forms">',
            '<img src="files/a.svg">',
        ),
        ("</div></article></main><p>a</p>", "<p>a</p>"),
        ('```"><script>\na\n```', in_code_box("a")),
    ],
)
def test_nothing_of_a_site_runs_loads_or_styles(markdown, expected):
    assert rendered(markdown) == expected


def test_headings_have_the_anchors_that_search_leads_to():
    words = "A a 1 -1 `__x__` *É* [l](#a) ![i](https://example.com/i) 数 &amp; $x$".split()
    for seed in range(50):
        choose = random.Random(seed).choices
        markdown = (
            "".join(f"## h {' '.join(choose(words, k=seed % 3))}[^1]\n\n" for _ in range(8)) + "[^1]: n\n"
        )
        sections = read_sections(read_blocks(markdown.splitlines(keepends=True)))
        assert tree(markdown).xpath("h2/@id") == [section.anchor for section, _ in sections]


@pytest.mark.parametrize("language", ["python", "pycon", "console", "yaml", "html", "robotframework", "raw"])
def test_highlighted_code_is_exact(language):
    for seed in range(10):
        pieces = ["\n", "\t", "  ", ">>> ", "$ ", "def", '"', "<a>", "&lt;", "é", "#", "x: 1"]
        code = "".join(random.Random(seed).choices(pieces, k=40)) + "\n"
        assert tree(f"```{language}\n{code}```").find(".//pre").text_content() == code


@pytest.mark.parametrize("deep", [">" * 3000, "<div>" * 3000, "# " + "<span>" * 1500])
def test_a_page_that_nests_too_deeply_is_shown_as_its_source(deep):
    markdown = f"{deep} a\n\nThe end."
    assert tree(markdown).findtext(".//pre") == markdown


def test_any_mix_of_markup_renders():
    pieces = "<table>|<tr>|<td>|</div>|<pre>|<h2 id=a>|<sup>|# |\n\n|[^1]|[^1]: |$|$1|> |- |```|a".split("|")
    pieces += ["&#1;", "\x0b", "\ufffe", "א", "![\x02](x)", escape("<script>")]
    pieces += [
        f'<div class="{name}">' for name in ("footnote-definition", "footnote-reference", "math math-inline")
    ]
    for seed in range(400):
        markdown = "".join(random.Random(seed).choices(pieces, k=25))
        assert "<script" not in render(markdown, Targets()).html
