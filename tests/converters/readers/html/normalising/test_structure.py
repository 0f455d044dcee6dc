import pytest

from tests.support.converting import markdown_of


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ("Pass &lt;port&gt; here", "Pass \\<port> here"),
        (
            "<b>a</b> <i>b</i> <s>c</s> <kbd>d</kbd> <u>e</u> <q>f</q> 10<sup>2</sup>",
            "**a** *b* ~~c~~ `d` e “f” 10<sup>2</sup>",
        ),
        ("<ruby>鷺<rp>(</rp><rt>さぎ</rt><rp>)</rp></ruby>", "鷺(さぎ)"),
        ('<b style="font-weight:normal">a <span style="font-weight:700">b</span></b>', "a **b**"),
        ("<section>a</section><address>b</address><x-card>c</x-card><x-card>d</x-card>", "a\n\nb\n\nc\n\nd"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n\n1) b"),
        ('<div role="heading" aria-level="3">A</div>', "### A"),
        ("<dl><div><dt>Heron<dd>A bird</div></dl>", "- **Heron**\n\n  A bird"),
        ('<ul class="blockList"><li class="blockList"><h3>A</h3>b</ul>', "### A\n\nb"),
        (
            '<div><span class="a">Kayak</span><span class="b">$90</span></div><p><span>'
            'Java</span><span class="b">Script',
            "Kayak $90\n\nJavaScript",
        ),
        ('<a href="x"><div><h3>A</h3><p>b</p></div></a>', "### [A](x)\n\nb"),
        ("<h2>A<p>b</p><pre>c</pre>", "## A\n\nb\n\n```\nc\n```"),
    ],
)
def test_each_tag_becomes_its_nearest_markdown(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ('<a href="#s7">go</a><h2 id="s7">Limits</h2>', "[go](#limits)\n\n## Limits"),
        (
            '<a href="#s">go</a><section id="s"><span id="t"></span><h2>Limits</h2></section>',
            "[go](#limits)\n\n## Limits",
        ),
        ('<a href="#n">go</a><p><a name="n" id="other"></a>Here', '[go](#n)\n\n<a id="n"></a>Here'),
        (
            '<a href="#n">go</a><h2><a id="n" class="anchor" href="#n"><svg></svg></a>A</h2>',
            "[go](#a)\n\n## A",
        ),
    ],
)
def test_links_land_on_ids_and_names(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ('<p style="white-space: pre-line">a\nb <b>c\nd</b>\ne</p>', "a  \nb **c**  \n**d**  \ne"),
        ('<p style="white-space: nowrap">a\nb</p>', "a b"),
        ('<div style="font-family: monospace; white-space: pre">a  b\n  c</div>', "```\na  b\n  c\n```"),
        ('<div style="white-space: pre-wrap"><pre>a\n b</pre></div>', "```\na\n b\n```"),
    ],
)
def test_line_ends_that_a_style_shows_are_kept(page, markdown):
    assert markdown_of(page, "html", full_page=True) == markdown + "\n"
