from dataclasses import dataclass
from datetime import date
from typing import Annotated

import pytest

from archiver import testing
from archiver.model.errors import UsageError
from archiver.records.fields import Field
from archiver.records.page import Page


@dataclass
class Product:
    name: Annotated[str, "h2"]
    price: Annotated[float | None, ".price"]
    tags: Annotated[list[str], ".tag"]
    link: Annotated[str | None, Field("a", type="url")]
    added: Annotated[date, Field(label="Added")] | None
    stock: Annotated[int, ".stock"] = 0
    note: str = "none"


def test_a_dataclass_is_filled_from_each_match():
    page = testing.page("""
        <li><h2>Teapot</h2><p class=price>1.204,50 €</p><i class=tag>clay</i><a href=t>more</a>
            <p>Added: 5 May 2024</p><p class=stock>3 left</p>
        <li><h2>Mug</h2>""")
    assert page.select(Product, each="li") == [
        Product("Teapot", 1204.5, ["clay"], "https://example.test/t", date(2024, 5, 5), 3),
        Product("Mug", None, [], None, None),
    ]
    assert page.result.errors == []


def test_a_missing_or_doubtful_value_is_named():
    page = testing.page("<li><p>No name</p><li><h2>Mug</h2><p class=price>1,204</p>")
    assert page.select(Product, each="li") == [Product("Mug", None, [], None, None)]
    assert page.result.errors == [
        "record 1, field name: nothing matches, so the record is dropped",
        "record 2, field price: '1,204' can be read two ways: "
        'name the decimal mark with decimal = "." or ","',
    ]


def test_a_member_with_no_selector_is_named():
    @dataclass
    class Bare:
        name: str

    with pytest.raises(UsageError, match=r"Bare\.name: it needs a default, or a selector"):
        testing.page("").select(Bare)


def test_a_page_offers_its_soup_markdown_metadata_data_and_links():
    page = testing.page(
        """<html lang=en><title>Teapot</title>
        <script type="application/ld+json">{"@graph": [{"@type": "Product"}, {"@type": "Offer"}]}</script>
        <script type="application/ld+json">{broken</script>
        <main><h1>Teapot</h1><p>See <a href="mug#x">the mug</a> or
        <a href="mailto:a@example.test">ask</a>.</p>""",
        "/shop/teapot",
    )
    assert page.soup.h1.text == page.meta.title == "Teapot"
    assert page.markdown.startswith("# Teapot\n\nSee [the mug](https://example.test/shop/mug#x) or ")
    assert page.json_ld == [{"@type": "Product"}, {"@type": "Offer"}]
    assert page.links == ["https://example.test/shop/mug"]


def test_only_the_views_that_are_used_are_made_and_only_once():
    calls = []
    page = Page("https://example.test/", lambda: calls.append(1) or testing.page("<p>").tree, convert=None)
    assert (calls, page.links, page.json_ld, calls) == ([1], [], [], [1])


@pytest.mark.parametrize("links", ["a.next", "li", "li b", "?p=2", ["?p=2#top", "javascript:x()"]])
def test_following_takes_a_link_what_holds_it_what_it_holds_or_urls(links):
    page = testing.page("<a href=/other>x</a><li><a class=next href='?p=2'><b>Next</b></a>", "/list")
    page.follow(links, tag="listing")
    assert page.result.follows == [("https://example.test/list?p=2", "listing")]
