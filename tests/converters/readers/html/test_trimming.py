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


def test_a_users_selector_still_sees_the_highlighting():
    assert markdown_of(CODE, "html", select="pre", drop=".gp") == "```\n run\nif\n```\n"


@pytest.mark.parametrize("link", ['<a href="a/?b&amp;c" class="link">', "<a class=link href='a/?b&amp;c'>"])
def test_the_links_of_a_menu_are_still_crawled(link):
    draft = draft_of(material(link), "html", URL)
    assert [(link.url, link.text) for link in draft.links] == [(f"{URL}a/?b&c", "Tides")]
    assert draft.text.read() == b"Text\n"
