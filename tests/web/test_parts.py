import pytest
from lxml import html

from archiver.library.readback.blocks import read_blocks
from archiver.web.parts import Parts
from archiver.web.rendering import render
from tests.support.reading import Visitor, file_of, link, texts, write_clone
from tests.web.test_rendering import Targets

VALUES = [f"v{number}" for number in range(60)]


def shown(markdown):
    parts = Parts(read_blocks(markdown.splitlines(keepends=True)), size=100)
    assert len(parts) > 2
    numbers = range(1, len(parts) + 1)
    pages = (render(parts.markdown(number), Targets(), parts.slugs_before(number)) for number in numbers)
    return [html.fragment_fromstring(page.html, create_parent=True) for page in pages]


@pytest.mark.parametrize(
    ("opening", "each", "closing", "selector"),
    [
        ("| h |\n|---|\n", "| {} |\n", "", "thead + tbody td"),
        ("- a\n\n  | h |\n  |---|\n", "  | {} |\n", "", "li thead + tbody td"),
        ("<table>\n", "<tr>\n<td>\n\n*{}*\n\n</td>\n</tr>\n", "</table>\n", "td em"),
        ("````text\n", "{}\n", "````\n", "pre"),
        ("10. a\n    - b\n", "      - {}\n", "", "ol ul ul li"),
        ("> a\n>\n", "> - {}\n", "", "blockquote li"),
        ("", "*{}*\n", "", "p em"),
    ],
)
def test_each_value_stands_once_and_in_its_structure(opening, each, closing, selector):
    pages = shown(opening + "".join(map(each.format, VALUES)) + closing)
    assert " ".join(text for page in pages for text in texts(page, selector)).split() == VALUES


def test_a_part_has_its_own_footnotes():
    references = "".join(f"Text[^{number}]\n\n" for number in range(1, 61))
    pages = shown(references + "".join(f"[^{number}]: Note\n\n    {number}\n\n" for number in range(1, 61)))
    for page in pages:
        assert texts(page, ".footnotes li") == [f"Note {number}↑" for number in texts(page, "a.note")]
    assert sum(len(texts(page, "a.note")) for page in pages) == 60


def test_repeated_headings_are_numbered_across_parts():
    ids = [id for page in shown("## Same\n\nText.\n\n" * 30) for id in page.xpath("h2/@id")]
    assert ids == ["same", *(f"same-{number}" for number in range(1, 30))]


def test_links_land_in_the_right_part(tmp_path):
    rows = f"| {'cell ' * 200} |\n" * 2100
    large = f"[down](#end)\n\n| h |\n|---|\n{rows}\n## End\n\nzebra\n"
    pages = {"a": f"[across]({file_of('large')}#end)", "large": large}
    visitor = Visitor(write_clone(tmp_path / "site", pages))
    first = visitor.open(f"/site/{file_of('large')}")
    assert len(first.cssselect("td")) < 200 and not first.cssselect("#end")
    assert texts(visitor.follow(first, "Next part"), "th") == ["h"]
    found = visitor.open("/search?q=zebra").cssselect(".results a")[0].get("href")
    for href in (link(first, "down"), link(first, "End"), link(visitor.open("/"), "across"), found):
        assert href.endswith("#end") and texts(visitor.open(href), "#end") == ["End"]
    visitor.open(f"/site/{file_of('large')}?part=99", 404)


def test_a_search_result_leads_to_the_part_with_its_row(tmp_path):
    rows = "".join(f"| {row} | {'zebra' if row == 900 else 'heron'} {'cell ' * 50}|\n" for row in range(1000))
    visitor = Visitor(write_clone(tmp_path / "site", {"sheet": f"| n | h |\n|---|---|\n{rows}"}, "csv"))
    assert "900" not in texts(visitor.open("/"), "td")
    assert "900" in texts(visitor.open(visitor.open("/search?q=zebra").xpath("//ol//@href")[0]), "td")
