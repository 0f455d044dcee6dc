import random

import pytest
from cssselect import HTMLTranslator

from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.parsing import parse

STEPS = [
    "div",
    "span",
    ".a",
    "div.b",
    ".a.b",
    "#x",
    "[title]",
    "[title*=o]",
    "span[title=one]",
    "[role=note]",
]
ATTRIBUTES = ["", "class=a", "class='b a'", "class=ab", "id=x", "title=one", "title=two class=b", "role=note"]


def test_the_index_finds_what_a_css_engine_finds():
    chance = random.Random(1)
    for _ in range(40):
        tags = (
            f"<{chance.choice(['div', 'span', '/div', '/span'])} {chance.choice(ATTRIBUTES)}>"
            for _ in range(60)
        )
        root = parse("".join(tags).encode())
        page = Index(root)
        for _ in range(15):
            chains = (chance.sample(STEPS, chance.randint(1, 3)) for _ in range(2))
            css = ", ".join(chance.choice([" ", " > "]).join(chain) for chain in chains)
            assert page.select(css) == root.xpath(HTMLTranslator().css_to_xpath(css)), css


def test_removed_elements_are_not_found():
    root = parse(b"<div><p id=x>a</p></div>")
    page = Index(root)
    root.find("body").clear()
    assert (page.select("p"), page.by_id("x")) == ([], None)


@pytest.mark.parametrize(
    "css", ["a[href^=/x]", "a:not(.b)", "li:first-child", "a + b", "a ~ b", "a>b", "a >", "*", "[a='b']"]
)
def test_css_that_the_index_does_not_know_is_refused(css):
    with pytest.raises(ValueError, match="does not support"):
        Index(parse(b"<a href=/y>a</a>")).select(css)
