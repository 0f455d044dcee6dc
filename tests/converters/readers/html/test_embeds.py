import pytest

from tests.support.converting import draft_of, markdown_of

URL = "https://example.com/docs/page.html"


def masked(address, key):
    return bytes([key, *(byte ^ key for byte in address.encode())]).hex()


@pytest.mark.parametrize("key", [0, 0x2B, 0xFF])
def test_a_masked_address_reads_the_same_whatever_its_key(key):
    path, hidden = "/cdn-cgi/l/email-protection", "[email&#160;protected]"
    page = (
        f'<p><a href="{path}#{masked("zoë@example.com?subject=a&amp;cc=b", key)}">'
        f'<span data-cfemail="{masked("zoë@example.com", key)}">{hidden}</span></a></p>'
        f'<pre>npm i <a href="{path}" data-cfemail="{masked("tide@2.1.0", key)}">{hidden}</a></pre>'
    )
    assert markdown_of(page, "html", URL, full_page=True) == (
        "[zoë@example.com](mailto:zo%C3%AB@example.com?subject=a&cc=b)\n\n```\nnpm i tide@2.1.0\n```\n"
    )
    assert draft_of(page, "html", URL).links == []


def test_a_damaged_mask_keeps_its_text():
    page = '<a href="/cdn-cgi/l/email-protection#zz" data-cfemail="1">mail</a>'
    assert markdown_of(page, "html", URL, full_page=True) == "mail\n"


@pytest.mark.parametrize(
    ("page", "file"),
    [
        ('<object data="a.pdf#page=2"></object>', "docs/a.pdf"),
        ('<object data="get?id=1" type="application/pdf"><p>No viewer.</p></object>', "docs/get?id=1"),
        ('<object data="a.pdf"><embed src="a.pdf"></object>', "docs/a.pdf"),
        ('<object data="a.pdf"><a href="a.pdf">Download</a></object>', "docs/a.pdf"),
        ('<embed src="/a.PDF">', "a.PDF"),
        ('<iframe data-src="a.pdf"></iframe>', "docs/a.pdf"),
        ('<iframe src="../pdfjs/web/viewer.html?file=%2Fa.pdf#zoom=50"></iframe>', "a.pdf"),
        ('<iframe src="../pdfjs/web/viewer.html?file=../../files/7"></iframe>', "files/7"),
        ('<iframe src="//docs.test/gview?url=https://example.com/a.docx&embedded=true"></iframe>', "a.docx"),
    ],
)
def test_an_embedded_document_is_linked_once_and_crawled(page, file):
    draft = draft_of(page, "html", URL, full_page=True)
    assert [link.url for link in draft.links] == [f"https://example.com/{file}"]
    assert markdown_of(page, "html", URL, full_page=True).count(f"](https://example.com/{file}") == 1
