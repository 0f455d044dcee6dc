import random

import pytest

from archiver import testing
from archiver.records import tree
from archiver.records.learning.example_page import ExamplePage
from archiver.records.learning.examples import checked_examples
from archiver.records.learning.learner import learn_fields
from archiver.records.learning.steps import css, steps_for

WORDS = ["Blue Heron", "Oak", "Tall Grey Willow", "Salt Marsh", "Wren"]


def learn(cases, name="x", avoid=()):
    """Learn from pairs of a page's HTML and its value."""
    examples = checked_examples({f"p{n}": {name: value} for n, (_, value) in enumerate(cases, 1)})
    trees = {f"p{n}": testing.page(html).tree for n, (html, _) in enumerate(cases, 1)}
    return learn_fields(examples, trees, avoid)


def read(learned, html):
    assert learned.failures == []
    (field,) = learned.fields.values()
    return next(testing.page(html).read({"x": field}), {"x": None})["x"]


@pytest.mark.parametrize(
    ("template", "rule"),
    [
        ("<title>{v}</title><nav><b id=c>{v}</b></nav><h1>{v}</h1>", 'css = "h1"'),
        ("<p hidden id=a>{v}</p><p class=name>{v}</p>", 'css = ".name"'),
        ("<p>{o}</p><p id=ember{n}417 class='css-1x9z name'>{v}</p>", 'css = ".name"'),
        ("<h1>{v} <small>{o}</small></h1>", 'css = "h1", own = true'),
        (
            "<meta property=og:title content='{v}'>",
            """css = "meta[property='og:title']", attr = "content\"""",
        ),
        ("<table><tr><td>Size</td><td>{o}</td><tr><td>Maker</td><td>{v}</td></table>", 'label = "Maker"'),
        ("<p>Size: {n}<br>Maker: {v}<br>Town: {o}</p>", 'label = "Maker"'),
        ("<address>{o}<br>{v}<br>{n}</address>", 'css = "address", line = 2'),
        ("<title>{v} | Shop</title>", """css = "title", pattern = '^(.+?) \\| Shop$'"""),
        ("<h1>{o} — {v}</h1>", 'css = "h1", pattern = " — (.+)"'),
        ("<p class=by>Made by {v} in {o}</p>", 'css = ".by", pattern = "^Made by (.+?) in "'),
        ("<ul id=facts><li>{o}<li>{v}<li>{n}<li>{n}</ul>", 'css = "#facts li:nth-of-type(2)"'),
        ("<p>{o}</p><h1>{n}</h1><p>{v}</p><p>{o}</p>", 'css = "h1 + p"'),
    ],
)
def test_the_plainest_rule_is_learned_and_holds_on_other_pages(template, rule):
    cases = [
        (template.format(v=v, o=["Fig", "Ripe Plum", "Yew"][n % 3], n=n), v) for n, v in enumerate(WORDS)
    ]
    learned = learn(cases[:3])
    assert learned.recipe == f"[pages.page]\nfields.x = {{ {rule}, optional = true }}\n"
    assert [read(learned, html) for html, _ in cases] == WORDS


@pytest.mark.parametrize(
    "page",
    [
        lambda items: f"<a>Home</a><ul id=tags>{''.join(f'<li><a>{item}</a>' for item in items)}</ul>",
        lambda items: f"<a>Home</a><h2>Tags</h2><p>{', '.join(f'<a>{item}</a>' for item in items)}</p>",
        lambda items: f"<p>Tags: {', '.join(items)}</p>",
        lambda items: "".join(f"<h2>{item}<a>¶</a></h2>" for item in items),
        lambda items: (
            "<a href=/all>All</a>" + "".join(f"<a href='/tag/{len(item)}'>{item}</a>" for item in items)
        ),
    ],
)
def test_a_list_is_learned_at_any_length(page):
    learned = learn([(page(items), items) for items in (WORDS[:2], WORDS[2:3], WORDS[3:])])
    assert read(learned, page(WORDS)) == WORDS


def test_lists_of_one_item_teach_the_item_not_its_wrapper():
    learned = learn([(f"<p id=makers>Makers: <a>{word}</a></p>", [word]) for word in WORDS[:2]])
    assert read(learned, "<p id=makers>Makers: <a>A</a> and <a>B</a></p>") == ["A", "B"]


def test_a_number_in_a_sentence_may_grow_a_separator():
    learned = learn(
        [("<p id=n>Showing 12 of 87 pots</p>", "87"), ("<p id=n>Showing 9 of 140 pots</p>", "140")]
    )
    assert read(learned, "<p id=n>Showing 24 of 1,204 pots</p>") == "1,204"


def test_a_value_only_in_json_ld_is_learned():
    page = '<script type="application/ld+json">{{"name": "{}", "sku": "{}", "x": 1}}</script>'.format
    assert (
        read(learn([(page("Pot", "A-x"), "A-x"), (page("Mug", "Bee"), "Bee")]), page("Cup", "C 3")) == "C 3"
    )


def test_an_absence_rules_out_selectors_that_would_find_something_there():
    advert = "<aside><b class=price>1</b></aside>"
    learned = learn([(f"<main><b class=price>9</b></main>{advert}", "9"), (f"<main></main>{advert}", None)])
    assert read(learned, f"<main><p>Sold out</p></main>{advert}") is None


def test_a_label_is_tied_to_its_table_where_other_tables_repeat_its_neighbours():
    def page(since, other=""):
        own = since and f"<tr><th>Since:<td>{since}"
        return (
            f"<table class=module><tr><th>Status:<td>a{own}</table><table><tr><th>Status:<td>b{other}</table>"
        )

    learned = learn([(page("1.2"), "1.2"), (page("3.0"), "3.0")])
    assert read(learned, page("", "<tr><th>Since:<td>9.9")) is None


def test_an_accent_typed_apart_from_its_letter_is_found():
    assert read(learn([("<h1>Café</h1>", "Cafe\u0301")]), "<h1>Tea</h1>") == "Tea"


def test_the_fields_name_decides_between_two_places_with_the_same_values():
    page = "<p id=maker>{}</p><p><b>Seller:</b> {}</p>".format
    learned = learn([(page(word, word), word) for word in WORDS[:2]], name="seller")
    assert read(learned, page("Oak", "Wren")) == "Wren"


def test_two_layouts_give_two_selectors():
    cases = [("<b id=sale>5</b><b>0</b>", "5"), ("<i>0</i><i id=list>7</i>", "7"), ("<b id=sale>6</b>", "6")]
    assert read(learn(cases), "<i>1</i><i id=list>8</i>") == "8"


def test_avoided_selectors_are_not_used():
    cases = [(f"<p>1</p><p id=first class=second>{word}</p>", word) for word in WORDS[:2]]
    assert learn(cases, avoid=["#"]).fields["x"].css == ".second"
    assert learn(cases, avoid=["."]).failures == [
        "cannot learn x: no allowed selector finds just its values in p1, p2"
    ]


@pytest.mark.parametrize(
    ("cases", "failure"),
    [
        ([("<p>Mug<p>Tea pots", "Teapoy")], "p1 does not hold 'Teapoy'; the nearest text is 'Tea pots'"),
        ([("<p>Mug", None)], "no page has a value for it"),
        ([("<h1>Mug", "Mug"), ("<h1>Cup", None)], "the rule that fits the other examples finds 'Cup' in p2"),
    ],
)
def test_a_field_that_cannot_be_learned_is_named_with_its_page(cases, failure):
    assert learn(cases).failures == [f"cannot learn x: {failure}"]


def random_html(chance, depth=0):
    if depth > 4 or (depth and chance.random() < 0.25):
        return "{}"
    tag, name = chance.choice(["div", "span", "b"]), chance.choice(["", "", "class=a", "class='a b'", "id=c"])
    return "".join(
        f"<{tag} {name}>{random_html(chance, depth + 1)}</{tag}>" for _ in range(chance.randint(1, 3))
    )


@pytest.mark.parametrize("seed", range(15))
def test_what_is_learned_is_right_on_its_examples_in_any_tree(seed):
    chance = random.Random(seed)
    template = random_html(chance)
    slot = chance.randrange(count := template.count("{}"))
    pages = [[f"w{page}x{n}" for n in range(count)] for page in range(3)]
    cases = [(template.format(*words), words[slot]) for words in pages]
    learned = learn(cases[:2])
    assert [read(learned, html) for html, _ in cases] == [value for _, value in cases]


@pytest.mark.parametrize("seed", range(15))
def test_the_quick_selection_agrees_with_real_css(seed):
    chance = random.Random(seed)
    root = testing.page(random_html(chance)).tree
    page, steps = ExamplePage("", root), [step for element in root.iter() for step, _ in steps_for(element)]
    for _ in range(40):
        path = tuple(
            (chance.choice(" >+") if n else "", chance.choice(steps)) for n in range(chance.randint(1, 3))
        )
        assert page.select(path) == tree.select(root, css(path))
