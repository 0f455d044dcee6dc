import random

import pytest

from archiver.converters.readers.html.content.additions import with_additions
from archiver.converters.readers.html.content.boxes import split_boxes
from archiver.converters.readers.html.content.fill_gaps import fill_gaps
from archiver.converters.readers.html.content.plain import PlainPage
from archiver.converters.readers.html.content.pruning import prune
from archiver.converters.readers.html.parsing import parse
from tests.support.web_pages import all_words, framed, links, paragraph, pruned, words_in

TABLE = "<table><tr><th>Bank</th><th>Nests</th></tr><tr><td><div>North</div></td><td>12</td></tr></table>"
FIGURE = "<figure><img src=nest.png><figcaption>A nest</figcaption></figure>"


def article(*parts):
    return (
        f'<div class="post"><h1>Counting herons</h1><div class="entry-content">{"".join(parts)}</div></div>'
    )


def boxes_of(page):
    return split_boxes(parse(page.encode()).find("body"))


def words_with_additions(page):
    boxes = boxes_of(f"<meta charset=utf-8>{page}")
    prune(boxes, with_additions(boxes, [box.is_prose or box.tag == "h1" for box in boxes]))
    return words_in(boxes[0].element)


def test_a_notice_in_another_language_goes_and_a_byline_stays():
    text = "<p>アオサギは湿原の端で単独で狩りをし、一時間近くもじっと立っていることができます。</p>" * 20
    content = f"<h1>サギ</h1><p>著者：見本花子</p>{text}"
    notice = "<div><p>当サイトではクッキーを使用しています。</p><button>同意する</button></div>"
    assert words_in(pruned(framed(f"<div>{content}{notice}</div>", "サギ"))) == all_words(content)


def test_an_article_keeps_all_its_parts_and_loses_its_frame():
    content = article(
        paragraph(0), "<h2>Method</h2>", FIGURE, paragraph(1), TABLE, "<pre>count --all</pre>",
        links("Tide tables", "Maps"), "<p><img src=map.png></p>", paragraph(2), paragraph(3),
    )  # fmt: skip
    assert not PlainPage(boxes_of(framed(content))).is_plain()
    body = pruned(framed(content))
    assert words_in(body) == all_words(content)
    assert body.xpath("//img/@src") == ["nest.png", "map.png"]


def test_a_very_long_article_is_kept_to_its_end():
    sections = (
        f"<div class=part><h2>Week {n}</h2>{paragraph(n)}{paragraph(n + 1)}</div>" for n in range(400)
    )
    content = article(*sections)
    assert words_in(pruned(framed(content))) == all_words(content)


def test_a_thread_keeps_every_post():
    posts = "".join(
        f'<div class="message"><div class="message-user"><a class="username" href="/{n}">birder{n}</a></div>'
        f'<div class="message-body">{paragraph(n)}</div></div>'
        for n in range(30)
    )
    body = pruned(framed(f'<div class="thread"><h1>Counting herons</h1>{posts}</div>'))
    assert [words_in(p) for p in body.iter("p")] == [all_words(paragraph(n)) for n in range(30)]


def test_a_listing_keeps_every_item():
    names = [f"Field glasses model {n}" for n in range(24)]
    cards = "".join(
        f'<li class="product-card"><h2 class="product-title"><a href="/p/{n}">{name}</a></h2>'
        f'<div class="price">${40 + n}.00</div></li>'
        for n, name in enumerate(names)
    )
    body = pruned(framed(f'<h1>Field glasses</h1><ul class="product-grid">{cards}</ul>', "Field glasses"))
    assert [heading.findtext("a") for heading in body.iter("h2")] == names


@pytest.mark.parametrize(
    "content",
    [
        f"{paragraph(1)}<p>Short.</p>{links('Maps')}{FIGURE}{paragraph(2)}",
        f"<div><h1>Herons</h1></div><h2>Nests</h2><h3>Sites</h3>{paragraph(1)}",
        f"<dl><dt>Nests<dd>{paragraph(1)}<div><ul><li>Reeds<li>Trees</ul></div></dl>",
        f"<ol><li><div>{paragraph(1)}</div><li><div>Go home.</div></ol>",
        f"<table><tr><th>Notes</th></tr><tr><td><div>{paragraph(1)}</div></td></tr></table>",
        f"{paragraph(1)}<div><div><pre>count --all</pre></div></div>",
        f"{paragraph(1)}<div><img src=nest.png><p>A nest</p></div>{paragraph(2)}",
    ],
)
def test_the_holes_around_chosen_prose_are_closed(content):
    boxes = boxes_of(f"<div>Log in</div><div>{content}</div><div>Imprint</div>")
    prune(boxes, fill_gaps(boxes, [box.is_prose for box in boxes]))
    assert words_in(boxes[0].element) == all_words(content)


def random_markup(chance, counter, depth=0):
    tag = chance.choice("div div section nav ul li p pre a span h1 h2 table td figure x-card button".split())
    name = chance.choice(["", "menu", "content", "footer", "post", "sidebar"]) + chance.choice("abcdefgh ")
    inner = [
        random_markup(chance, counter, depth + 1) for _ in range(chance.randrange(4) if depth < 4 else 0)
    ]
    text = " ".join(f"w{next(counter)}" for _ in range(chance.choice([0, 0, 2, 20])))
    return f'<{tag} class="{name}" href="/x"> {text} {"".join(inner)} </{tag}>'


@pytest.mark.parametrize("seed", range(40))
def test_any_page_keeps_some_words_in_order_and_cuts_no_paragraph_or_code(seed):
    chance, counter = random.Random(seed), iter(range(10**6))
    page = "<p>w</p>" + "".join(random_markup(chance, counter) for _ in range(chance.choice([2, 40])))
    kept = words_in(pruned(page))
    kept_set = set(kept)
    assert kept
    assert kept == [word for word in all_words(page) if word in kept_set]
    for whole in parse(page.encode()).iter("p", "pre"):
        assert len({word in kept_set for word in words_in(whole)}) <= 1


def test_the_deepest_page_that_parses_is_pruned():
    content = "<div>" * 900 + article(paragraph(1), paragraph(2)) + "</div>" * 900
    assert " ".join(all_words(content)) in " ".join(words_in(pruned(framed(content))))


def test_a_grid_stays_though_only_its_introduction_was_chosen():
    cards = "".join(f"<div><h3><a href=/{n}>Glasses {n}</a></h3><p>{n},00 €</p></div>" for n in range(8))
    content = f"<h1>Field glasses</h1>{paragraph(1)}<div>{cards}</div>"
    assert words_with_additions(content) == all_words(content)


def test_the_cards_below_a_products_price_are_other_products():
    cards = "".join(f"<div><h3><a href=/{n}>Glasses {n}</a></h3><p>${n}</p></div>" for n in range(8))
    product = f"<h1>Field glasses</h1><p>$40</p>{paragraph(1)}"
    boxes = boxes_of(f"{product}<div>{cards}</div>")
    prune(boxes, with_additions(boxes, [box.index <= 3 for box in boxes]))
    assert words_in(boxes[0].element) == all_words(product)


def test_specifications_stay_without_their_forms():
    opening = f"<h1>Field glasses</h1><p>By Ada Sample</p>{paragraph(1)}"
    entries = "<div>Field of view</div><div>140 m</div>" * 3
    page = f"{opening}<div class=tech-specs>{entries}<form><p>Write your own</p></form></div><p>Imprint</p>"
    assert words_with_additions(page) == all_words(opening + entries)


def test_a_long_list_of_short_items_is_no_long_text():
    countries = "".join(f"<li>Country number {n}" for n in range(200))
    boxes = boxes_of(
        f"<div><div>{paragraph(0)}</div><div><ul>{countries}</ul></div><div>{paragraph(1)}</div></div>"
    )
    kept = fill_gaps(boxes, [box.tag == "p" for box in boxes])
    assert [box.tag for box in boxes if kept[box.index] and box.text] == ["p", "p"]
