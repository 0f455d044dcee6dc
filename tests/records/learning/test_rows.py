import random

import pytest

from archiver import testing
from archiver.model.errors import UsageError
from archiver.records.learning.examples import checked_examples
from archiver.records.learning.learner import learn_fields

NAMES = "Teapot|Blue Mug|Jug|Tall Grey Vase|Bowl|Salt Dish|Plate|Oak Tray|Spoon|Wren Cup|Urn|Milk Pan".split(
    "|"
)
MAKERS = ["Heron Works", "Oak & Sons", "Marsh"]
MENU = "<nav><ul><li><a href=/>Home</a><li><a href=/about>About us</a></ul></nav>"


def grid(rows):
    return "".join(f"<div class=row>{''.join(rows[n : n + 3])}</div>" for n in range(0, len(rows), 3))


LAYOUTS = {
    "cards": (
        '<div class={parity}><h3><a href="{link}">{name}</a></h3><p>{maker}</p><b>${price}</b></div>',
        grid,
    ),
    "table": (
        '<tr class={parity}><td><a href="{link}">{name}</a><td>{maker}<td>{price}',
        lambda rows: f"<table><td>Open<td>daily</table><table><th>Name<th>By<th>Price{''.join(rows)}</table>",
    ),
    "bare list": (
        '<li><a href="{link}">{name}</a> by <i>{maker}</i>, price: {price}',
        lambda rows: f"<div><ul>{''.join(rows)}</ul></div>",
    ),
    "definitions": (
        '<dt><a href="{link}">{name}</a><dd><i>{maker}</i> <span class=cost>{price}</span>',
        lambda rows: f"<dl>{''.join(rows)}</dl>",
    ),
    "two table rows each": (
        '<tr class=item><td><a href="{link}">{name}</a><tr><td><i>{maker}</i> <b>{price}</b><tr>',
        lambda rows: f"<table>{''.join(rows)}</table>",
    ),
    "headings": (
        '<h2><a href="{link}">{name}</a></h2><p>Maker: {maker}</p><p>Price: {price}</p>',
        lambda rows: f"<main>{''.join(rows)}</main>",
    ),
}


def listing(layout, seed):
    rng = random.Random(seed)
    records = [
        {
            "name": name,
            "link": f"/p/{rng.randrange(9999)}",
            "maker": rng.choice(MAKERS),
            "price": f"{rng.uniform(1, 200):.2f}",
        }
        for name in rng.sample(NAMES, rng.randint(6, 12))
    ]
    row, frame = LAYOUTS[layout]
    rows = [row.format(parity=("odd", "even")[n % 2], **record) for n, record in enumerate(records)]
    aside = f"<aside><h2>Bestseller</h2><ul><li><a href=/best>{records[0]['name']}</a></ul></aside>"
    return f"<title>Shop</title>{MENU}{aside}{frame(rows)}", records


def learn(html, rows):
    return learn_fields(checked_examples({"p": rows}), {"p": testing.page(html).tree})


def read(learned, html):
    return list(testing.page(html).read(learned.fields, learned.each, learned.siblings))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_three_rows_give_every_row_of_this_page_and_the_next(layout, seed):
    html, records = listing(layout, seed)
    learned = learn(html, records[:3])
    assert (learned.failures, read(learned, html)) == ([], records)
    html, records = listing(layout, seed + 100)
    assert read(learned, html) == records


def test_a_row_may_lack_a_value_or_hold_a_list():
    html = (
        "<div class=item><h3>Jug</h3></div>"
        "<div class=item><h3>Mug</h3><s class=old>9</s><a class=tag>tea</a><a class=tag>clay</a></div>"
        "<div class=item><h3>Urn</h3><a class=tag>tin</a></div>"
    )
    rows = [{"name": "Jug", "old": None, "tags": []}, {"name": "Mug", "old": "9", "tags": ["tea", "clay"]}]
    learned = learn(html, rows)
    assert learned.recipe == (
        '[pages.row]\neach = ".item"\nfields.name = { css = "h3", optional = true }\n'
        'fields.old = { css = ".old", optional = true }\nfields.tags = { css = ".tag", many = true }\n'
    )
    assert read(learned, html) == [*rows, {"name": "Urn", "old": None, "tags": ["tin"]}]


def test_rows_that_cannot_be_found_are_explained():
    html = "<p>Jug 5, Mug 7</p>"
    assert learn(html, [{"name": "Jug"}, {"name": "Urn"}]).failures == [
        "cannot learn the rows: p does not hold 'Urn'; the nearest text is 'Jug 5, Mug 7'"
    ]
    assert learn(html, [{"name": "Jug"}, {"name": "Mug"}]).failures == [
        "cannot learn the rows: the values of each row do not stand together, apart from the other rows"
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"p": [{"name": "Jug"}]}, "at least two rows"),
        ({"p": [{"name": "Jug"}, {"name": None}]}, "at least one value"),
        ({"p": [{"name": "Jug"}, {"name": "Mug"}], "q": {"name": "Urn"}}, "each page to its rows"),
        ({"p": {"items": [{"name": "Jug"}]}}, "rows stand directly under their page"),
    ],
)
def test_faulty_rows_are_a_usage_error(given, cause):
    with pytest.raises(UsageError, match=cause):
        checked_examples(given)


def test_what_the_example_rows_share_by_chance_is_not_relied_on():
    rows = [("Jug", "price-cut", "5"), ("Mug", "price-cut", "7"), ("Urn", "", "9"), ("Cup", "", "3")]
    html = "".join(f"<p class=item><b>{name}</b> <i class='{mark}'>{price}</i>" for name, mark, price in rows)

    records = [{"name": name, "price": price} for name, _, price in rows]
    assert read(learn(html, records[:2]), html) == records
