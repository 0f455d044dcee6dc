import json

import pytest

from archiver import testing
from archiver.records.fields import Field
from archiver.records.learning.examples import checked_examples
from archiver.records.learning.learner import learn_fields


def page(name, price, authors, site="Shop"):
    graph = [
        {"@type": "Organization", "name": site},
        {
            "@type": ["https://schema.org/Book", "Product"],
            "isRelatedTo": {"@type": "Product", "name": "Another"},
            "name": name,
            "offers": [{"price": "PRICE", "available": True}],
            "author": [{"@id": f"#{author}"} for author in authors],
        },
        *({"@id": f"#{author}", "@type": "Person", "name": author} for author in authors),
        {"@type": "Person", "name": "The webmaster"},
    ]
    data = json.dumps({"@graph": graph}).replace('"PRICE"', price)
    return testing.page(
        f'<meta property="og:type" content="book"><meta property="og:image" content="/i/{len(name)}.jpg">'
        f'<script type="application/ld+json">{{</script><script type="application/ld+json">{data}</script>'
    )


@pytest.mark.parametrize(
    ("field", "value"),
    [
        (Field(json_ld="Product.name"), "Tea & Thé"),
        (Field(json_ld="Book.offers.price", type="float"), 1.204),
        (Field(json_ld="*.offers.available", type="bool"), True),
        (Field(json_ld="Book.author.name", many=True), ["Ann", "Bo"]),
        (Field(json_ld="Book.offers", many=True), None),
    ],
)
def test_a_path_gives_its_values(field, value):
    records = list(page("Tea &amp; Thé", "1.204", ["Ann", "Bo"]).read({"x": field}))
    assert records == ([{"x": value}] if value else [])


def test_values_that_only_json_ld_or_a_meta_tag_holds_are_learned():
    examples = {
        "a": {"name": 'Thé "vert"', "price": "24.50", "authors": ["Ann", "Bo"], "image": "/i/10.jpg"},
        "b": {"name": "Mugs", "price": "8", "authors": ["Cy"], "image": "/i/4.jpg"},
    }
    trees = {key: page(v["name"], v["price"], v["authors"]).tree for key, v in examples.items()}
    assert learn_fields(checked_examples(examples), trees).recipe == (
        "[pages.page]\n"
        'fields.name = { json_ld = "Book.name", optional = true }\n'
        'fields.price = { json_ld = "Book.offers.price", optional = true }\n'
        'fields.authors = { json_ld = "Book.author.name", many = true }\n'
        """fields.image = { css = "meta[property='og:image']", attr = "content", optional = true }\n"""
    )
