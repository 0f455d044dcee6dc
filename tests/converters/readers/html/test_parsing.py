import pytest
from lxml import etree

from archiver.converters.readers.html.parsing import body_of, parse
from archiver.model import limits
from archiver.model.errors import ConversionError
from tests.support.converting import markdown_of


def tree_of(data, content_type=""):
    body = body_of(parse(data.encode() if isinstance(data, str) else data, content_type))
    return etree.tostring(body, encoding=str).removeprefix("<body>").removesuffix("</body>")


@pytest.mark.parametrize(
    ("data", "content_type", "text"),
    [
        ('<meta charset="shift_jis"><p>日本語'.encode("shift_jis"), "", "日本語"),
        (b'<meta charset="iso-8859-1"><p>\x80', "", "€"),
        ('<?xml version="1.0" encoding="UTF-8"?><html><body><p>é', "", "é"),
        ('<meta charset="utf-8"><p>да'.encode("cp1251"), "text/html; charset=windows-1251", "да"),
        ("<p>é".encode("utf-16"), "", "é"),
    ],
)
def test_bytes_are_decoded_as_a_browser_would(data, content_type, text):
    assert tree_of(data, content_type) == f"<p>{text}</p>"


@pytest.mark.parametrize(
    ("page", "tree"),
    [
        ("<p>a</p></body></html><p>b", "<p>a</p><p>b</p>"),
        ("<title>t</title><main>a</main>", "<main>a</main>"),
        ("<h2>a</h1>b", "<h2>a</h2>b"),
        ("<h1><p>a</p>b</h1>", "<h1><p>a</p>b</h1>"),
        ('<b><p>a</p></b><script>"<p>"</script>', '<b><p>a</p></b><script>"&lt;p&gt;"</script>'),
        ("<pre><ul><li>a</ul></pre>", "<pre><ul><li>a</li></ul></pre>"),
        ("a<wbr>b<wbr>c", "a<wbr/>b<wbr/>c"),
        ("a\x01b&#2;c\ufffe<!-- d -->", "a b c "),
        ('<title/><script src="a.js"/><p>a', "<p>a</p>"),
        ("<a href=/docs/>a</a>", '<a href="/docs/">a</a>'),
    ],
)
def test_the_tree_is_the_browsers(page, tree):
    assert tree_of(page) == tree


def test_xhtml_has_empty_tags_and_cdata():
    page = '<p><a id="x"/>a<br/><![CDATA[<b>]]></p>'
    assert tree_of(page, "application/xhtml+xml") == '<p><a id="x"/>a<br/>&lt;b&gt;</p>'


def test_nesting_up_to_the_limit_loses_nothing():
    page = "<div>" * limits.HTML_DEPTH + "deep" + "</div>" * limits.HTML_DEPTH + "after"
    assert markdown_of(page, "html", full_page=True) == "deep\n\nafter\n"


@pytest.mark.parametrize("depth", [limits.HTML_DEPTH + 1, 3_000, 300_000])
def test_deeper_nesting_is_refused(depth):
    with pytest.raises(ConversionError, match="nested more than 1,000 deep") as refusal:
        parse(b"<div>" * depth + b"a" + b"</div>" * depth)
    assert refusal.value.kind == "too_large"


def test_thousands_of_unclosed_tags_are_not_depth():
    assert len(body_of(parse(b"<p><span>a" * 7_000))) == 7_000


def test_a_frameset_shows_its_frames_and_its_fallback():
    page = '<frameset><frame src="menu.html" name="Menu"><frame src="a.html"><noframes><p>Old <b>site</b>'
    assert (
        markdown_of(page, "html", full_page=True)
        == "- [Menu](menu.html)\n- [a.html](a.html)\n\nOld **site**\n"
    )
