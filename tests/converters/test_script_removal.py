import random

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from archiver.model.scripts import svg_without_scripts
from tests.support.converting import draft_of, markdown_of

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"{}>{}</svg>'


def test_an_svg_file_without_scripts_keeps_its_bytes():
    body = '<a x:href="/a"><image href="data:image/png;base64,AA=="/></a>'
    data = f'<?xml version="1.0"?>\n<!DOCTYPE svg [<!ENTITY a "b">]>{SVG.format("", body)}\n'.encode()
    assert svg_without_scripts(data) == data


@pytest.mark.parametrize(
    ("svg", "kept"),
    [
        (SVG.format(' onload="run()"', "<text>a</text>"), "<text>a</text>"),
        (SVG.format("", "<script>run()</script>a"), "<g/>a"),
        (SVG.format("", '<a x:href=" java&#9;script:run()">a</a>'), "<a>a</a>"),
        (SVG.format("", '<set attributeName="href" to="javascript:run()"/>'), '<set attributeName="href"/>'),
        (SVG.format("", '<animate values="#a;javascript:run()"/>'), "<animate/>"),
        ('<!DOCTYPE svg [<!ATTLIST svg onload CDATA "run()">]>' + SVG.format("", "a"), "a"),
        ('<!DOCTYPE svg [<!ENTITY s "<script>run()</script>">]>' + SVG.format("", "&s;"), "<g/>"),
        ('<?xml-stylesheet type="text/xsl" href="#a"?>' + SVG.format("", "a"), "a"),
        (SVG.format("", "a<script>run()</script>")[:-6], "a<g/>"),
    ],
)
def test_scripts_are_removed_from_an_svg_file(svg, kept):
    assert svg_without_scripts(svg.encode()).decode() == SVG.format("", kept)


@pytest.mark.parametrize(
    "page",
    [
        '<svg onload="run()"><a href="javascript:run()"><text onclick="run()">Nest</text></a></svg>',
        """<img alt=Nest src='data:image/svg+xml,<svg onload="run()"><text>Nest</text></svg>'>""",
    ],
)
def test_a_drawing_in_a_page_is_saved_without_scripts(page):
    (drawing,) = draft_of(page, "html", full_page=True).assets.values()
    assert b"Nest" in drawing.read()
    assert b"run" not in drawing.read()


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ("a\n\n<script>\nrun()\n</script>\n\nb", "a\n\n\n\nb"),
        ('<img src="a.png" onerror="run()" alt="A">', '<img src="a.png" alt="A">'),
        ('> a <b\n> onclick="run()">b</b>', "> a <b>b</b>"),
        ("[go](javascript:run(1)) [b](b.md)", "[go](#) [b](b.md)"),
        ("[go][r]\n\n[r]: JAVA&#83;CRIPT:run()", "[go][r]\n\n[r]: #"),
        ("<javascript:run()>", "\\<javascript:run()>"),
        ('<iframe src="v.html" title="Film"></iframe>', '<a href="v.html">Film</a>'),
        ("| a |\n| - |\n| <i onclick=run()>b</i> |", "| a |\n| - |\n| <i>b</i> |"),
    ],
)
def test_scripts_are_removed_from_markdown(source, markdown):
    assert markdown_of(source, "md") == f"{markdown}\n"


def test_scripts_shown_as_code_and_harmless_html_stay():
    text = "`<script>a</script>` <kbd class=k>b</kbd>\n\n```\n<script>[c](javascript:d)\n```\n\n<hr a>\n"
    assert markdown_of(text, "md") == text


PIECES = [
    *(
        "<script>",
        "</script>",
        "<scr",
        "ipt>",
        "<img src=x",
        " onerror=run()",
        ">",
        "<div>",
        "<a href=",
        '"',
        "'",
    ),
    *(
        "javascript:run()",
        "[a](",
        ")",
        "[a]",
        "[a]: ",
        "\n",
        "\n\n",
        "> ",
        "- ",
        "    ",
        "`",
        "```",
        "<!--",
        "-->",
    ),
    *("<", "\\", "\x01", "<svg/onload=run()", "<iframe srcdoc=x", "<style>", "|", "<textarea>"),
]


def test_random_markdown_shows_no_script_in_a_viewer():
    viewer, chance = MarkdownIt("commonmark").enable("table"), random.Random(1)
    viewer.validateLink = lambda url: True
    for _ in range(400):
        source = "".join(chance.choices(PIECES, k=12))
        for node in LexborHTMLParser(viewer.render(markdown_of(source, "md"))).css("*"):
            assert node.tag not in ("script", "iframe"), source
            for name, value in node.attributes.items():
                assert not name.startswith("on"), source
                assert name != "href" or not (value or "").startswith("javascript:"), source
