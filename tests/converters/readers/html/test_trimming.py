import pytest

from archiver.converters.readers.html.trimming import trim
from tests.support.converting import draft_of, markdown_of

URL = "https://example.com/docs/"
CODE = (
    '<p>Call <code><span class="pre">a</span> <span class="pre">&lt;b&gt;</span></code>.</p>'
    '<pre><span class="ln">1</span><span class="gp">$ </span><span style="color:red">run</span>\n'
    '<span class="line"><span class="token keyword">if</span></span></pre><p><span class="c1">End</span></p>'
)


def material(link):
    menu = f'<nav><label>Guide</label><a href="#top">Top</a>{link}\n <span>Tides </span></a></nav>'
    return (
        f'<main class="md-main"><div class="md-sidebar md-sidebar--primary">{menu}</div>'
        '<div class="md-content"><article class="md-content__inner">Text</article></div></main>'
    )


def test_only_highlighting_is_cut():
    assert trim(CODE) == (
        '<p>Call <code>a &lt;b&gt;</code>.</p><pre><span class="ln">1</span>$ run\n'
        '<span class="line">if</span></pre><p><span class="c1">End</span></p>'
    )
    assert markdown_of(CODE, "html") == markdown_of(CODE, "html", full_page=True)


def test_a_sphinx_page_reads_the_same_without_its_attributes_and_own_contents():
    contents = '<ul><li><a class="reference internal" href="#run">Run</a></li></ul>'
    name = '<code class="xref py py-func docutils literal notranslate"><span class="pre">run()</span></code>'
    page = (
        f'<div class="document"><div role="main"><h1>Tides<a class="headerlink" href="#t">¶</a></h1>'
        f'{contents}<dl><dt class="sig py" id="run"><span class="name">run</span>(<em class="p">a</em>)</dt>'
        f'<dd><a class="reference internal" href="b.html" title="B">{name}</a></dd></dl></div>'
        f'<div class="sphinxsidebar">{contents}<a href="c.html">C</a></div></div>'
    )
    assert trim(page) == (
        '<div class="document"><div role="main"><h1>Tides</h1><ul><li><a href="#run">Run</a></li></ul>'
        '<dl><dt class="sig py" id="run">run(a)</dt><dd><a href="b.html"><code>run()</code></a></dd></dl>'
        '</div><div class="sphinxsidebar"><ul></ul><a href="c.html">C</a></div></div>'
    )
    assert markdown_of(page, "html") == markdown_of(page, "html", select="[role=main]")


def test_a_users_selector_still_sees_the_highlighting():
    assert markdown_of(CODE, "html", select="pre", drop=".gp") == "```\n run\nif\n```\n"


@pytest.mark.parametrize("link", ['<a href="a/?b&amp;c" class="link">', "<a class=link href='a/?b&amp;c'>"])
def test_the_links_of_a_menu_are_still_crawled(link):
    draft = draft_of(material(link), "html", URL)
    assert [(link.url, link.text) for link in draft.links] == [(f"{URL}a/?b&c", "Tides")]
    assert draft.text.read() == b"Text\n"
