import pytest

from tests.support.converting import draft_of, markdown_of


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            '<img src="data:image/gif;base64,R0lGODlhAQABAAAAACw=" data-src="map.png" alt="Map">',
            "![Map](map.png)",
        ),
        ('<img srcset="s.png 480w, w_9,h_9/l.png 1200w,m.png 800w">', "![](w_9,h_9/l.png)"),
        ('<img width="1" height="1" data-src="a.png">', "![](a.png)"),
        ('<img src="a.png" data-src="a_{width}.png">', "![](a.png)"),
        ('<img src="a.png" srcset="b.png 2x">', "![](a.png)"),
        ('<picture><source srcset="a.webp"><img alt="A"></picture>', "![A](a.webp)"),
        ('<p><img src="blank.gif" data-src="a.png"><noscript><img src="a.png"></noscript>', "![](a.png)"),
        ('<figure><img src="a.png"><figcaption>A heron</figcaption></figure>', "![](a.png)\n\nA heron"),
        ('<object data="a.svg" type="image/svg+xml">Plan</object>', "![Plan](a.svg)"),
    ],
)
def test_an_image_has_its_true_source(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ('a<img src="count.gif" width="1" height="1"><img src="spacer.gif">', "a"),
        ('a<svg><title>Icon</title><path d="M0 0"/></svg>', "a"),
        (
            '<img class="emoji" src="1f426.png" alt="🐦"> <img alt="lost">'
            ' <img src="javascript:a" alt="odd">',
            "🐦 lost odd",
        ),
        (
            'a<iframe src="count.html" width="0"></iframe>'
            '<iframe src="b.html" style="display:none"></iframe>',
            "a",
        ),
    ],
)
def test_what_is_no_picture_is_left_out(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ('<video controls><source src="a.mp4">No video here.</video>', "[Video](a.mp4)"),
        ('<audio src="a.ogg" title="Call"></audio>', "[Call](a.ogg)"),
        ('<iframe src="https://films.test/1"></iframe>', "[Embedded page](https://films.test/1)"),
        ('<object data="a.pdf"></object>', "[Embedded file](a.pdf)"),
    ],
)
def test_players_and_frames_become_links(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


def test_a_data_image_becomes_an_asset():
    draft = draft_of('<img alt="A" src="data:image/png;base64,aGVy%0Ab24=">', "html", full_page=True)
    assert [(name[-4:], blob.read()) for name, blob in draft.assets.items()] == [(".png", b"heron")]
    assert draft.images == []


def test_a_drawing_with_words_becomes_an_image_file_without_its_scripts():
    page = '<svg viewBox="0 0 9 9"><style>*{}</style><script>go()</script><text>Nest</text></svg>'
    ((name, blob),) = draft_of(page, "html", full_page=True).assets.items()
    assert markdown_of(page, "html", full_page=True) == f"![Nest](asset:{name})\n"
    assert blob.read() == (
        b'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        b' viewBox="0 0 9 9"><style>*{}</style><g/><text>Nest</text></svg>'
    )


def test_a_frame_that_carries_its_page_is_read_in_place():
    page = '<p>a</p><iframe srcdoc="b <b>&amp;lt;é</b><script>c()</script>"></iframe>d'
    assert markdown_of(page, "html", full_page=True) == "a\n\nb **\\<é**\n\nd\n"
