import pytest
from ada_url import join_url

from archiver.model.page import Link
from tests.support.converting import draft_of, markdown_of

URL = "http://site.test/a/b/"


def links_of(page, url=URL):
    return draft_of(page, "html", url, full_page=True).links


def test_the_crawler_gets_every_link_of_the_page_once_and_in_order():
    page = """<link rel="next" href="2"><link rel="stylesheet" href="s.css">
        <meta http-equiv="Refresh" content="600; URL='later'">
        <nav><a href="../c#top"><img src="i.png"></a></nav><main><a href="../c"> The\n c </a>
        <a href="café.html">café</a><a href="f.bin" download>file</a><map><area href="/m" alt="map"></map>
        <iframe src="//other.test/frame"></iframe><a href="">no</a><a href="#x">no</a><a>no</a>
        <a href="mailto:a@site.test">no</a><a href="javascript:go()">no</a><a href="http://[">no</a></main>"""
    assert draft_of(page, "html", URL, select="main").links == [
        Link(f"{URL}2"),
        Link(f"{URL}later"),
        Link("http://site.test/a/c", "The c"),
        Link(f"{URL}caf%C3%A9.html", "café"),
        Link(f"{URL}f.bin", "file", download=True),
        Link("http://site.test/m", "map"),
        Link("http://other.test/frame"),
    ]


def test_the_crawler_gets_the_links_of_a_page_that_a_frame_carries():
    assert links_of('<iframe srcdoc="<a href=inner>in</a>"></iframe>') == [Link(f"{URL}inner", "in")]


def test_links_honour_the_base():
    assert links_of('<base href="/d/deep/"><a href="v.html">v</a>') == [
        Link("http://site.test/d/deep/v.html", "v")
    ]


def test_pages_of_one_folder_each_resolve_a_bare_query_against_themselves():
    page = '<a href="?p=2">query</a> <a href="http:?p=3">scheme</a> <a href="next">file</a>'
    for name in ("one", "two"):
        assert [link.url for link in links_of(page, f"{URL}{name}?from=/x/y")] == [
            f"{URL}{name}?p=2",
            f"{URL}{name}?p=3",
            f"{URL}next",
        ]


def test_a_frameset_links_to_its_frames():
    assert [link.url for link in links_of('<frameset><frame src="x"><frame src="y">')] == [
        f"{URL}x",
        f"{URL}y",
    ]


@pytest.mark.parametrize(
    ("href", "url", "markdown"),
    [
        ("../c#top", URL, "[go](http://site.test/a/c#top)"),
        ("#top", URL, "[go](#top)"),
        ("https://ann:secret@other.test/", URL, "[go](https://other.test/)"),
        ("x", "http://ann:secret@site.test/", "[go](http://site.test/x)"),
        ("mailto:ann@site.test", URL, "[go](mailto:ann@site.test)"),
        ("file:///etc/motd", URL, "go"),
        ("../c.html#top", "", "[go](../c.html#top)"),
        ("//ann:secret@other.test/", "", "[go](//other.test/)"),
        *(
            (href, url, "go")
            for href in (" Java\tScript:go()", "vbscript:go", "data:text/html,a", "asset:a.png", "#", "")
            for url in (URL, "")
        ),
    ],
)
def test_a_link_in_the_text_is_absolute_or_only_text(href, url, markdown):
    assert markdown_of(f'<a href="{href}">go</a>', "html", url, full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize("path", ["/", "/a", "/a/b/", "/a//b/c?d/e"])
@pytest.mark.parametrize(
    "href", ["../x", "../../x/../y?z/", "../../../../x", "..//x", "../", "/x", "//b.test/x"]
)
def test_a_link_from_an_outer_folder_leads_where_a_browser_would_go(path, href):
    url = f"https://example.com{path}"
    assert [link.url for link in draft_of(f'<a href="{href}">a</a>', "html", url).links] == [
        join_url(url, href)
    ]
