import json
import random
import re

import pytest

from archiver.converters.conversion import convert
from archiver.converters.document import Source
from archiver.converters.readers.html.content.template.learning import learn_template
from archiver.model.blob import Blob
from archiver.model.settings import ConvertOptions
from archiver.model.template import SiteTemplate
from tests.support.converting import markdown_of, resolved
from tests.support.templated import ADDRESS, PROMOTION, markdown, sentence, templated, text
from tests.support.web_pages import links

MENU = "<a href=/>Home</a> | <a href=/news>News</a> | <a href=/shop>Shop</a>"


def learned(pages, previous=None):
    return learn_template({str(n): Source(Blob(page.encode())) for n, page in enumerate(pages)}, previous)


def draft(page, template, key="other", **options):
    source = Source(Blob(page.encode()), options=ConvertOptions(**options), template=template.for_page(key))
    return convert(source, "html")


def shown(page, template, key="other", **options):
    result = draft(page, template, key, **options)
    return resolved(result.text.read().decode(), result.anchors)


@pytest.fixture(scope="module")
def template():
    return learned(map(templated, range(8)))


def pager(n):
    return f"<a href=/{n - 1}>Back</a> <a href=/>Contents</a> <a href=/{n + 1}>Forward to visit {n + 1}</a>"


FRAMES = {
    "classes": templated,
    "bare boxes": lambda n, content: f"<div>{MENU}</div><div>{content}</div><div>{ADDRESS}</div>",
    "no boxes": lambda n, content: f"<p>{MENU}</p>{content}<p>{pager(n)}</p><hr><p>{ADDRESS}</p>",
    "a table": lambda n, content: (
        f"<table><tr><td>{PROMOTION}{links('Home', 'News')}<td>{content}<tr><td colspan=2>{ADDRESS}</table>"
    ),
    "a name for each page": lambda n, content: (
        f"<div class='page-{n} wrap'><div class=a>{MENU}</div><div id=p{n} class=b>{content}</div>"
        f"<div class=c>{PROMOTION}</div></div>"
    ),
    "the site's name as headline": lambda n, content: (
        f"<div><h1>Marsh Trust</h1>{MENU}</div><div id=a>{content}</div><div>{ADDRESS}</div>"
    ),
}
CONTENTS = {
    "text": "{0}",
    "a repeated last line": "{0}<p>Never walk on the flats when the tide is coming in.</p>",
    "a repeated warning": "<div class=box>Warning: the flats flood quickly.</div>{0}",
    "a repeated section": "{0}<h2>Safety</h2><p>Stay on the path.</p><h2>See also</h2>"
    + links("Tides", "Maps"),
}


@pytest.mark.parametrize("content", CONTENTS.values(), ids=CONTENTS)
@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_the_frame_goes_and_what_repeats_within_the_content_stays(frame, content):
    pages = [frame(n, content.format(text(n))) for n in range(7)]
    assert shown(pages[6], learned(pages[:6])) == markdown_of(content.format(text(6)), "html", full_page=True)


def test_what_only_the_frame_says_is_kept_on_the_start_page(template):
    assert shown(templated(0), template, "0") == f"{markdown(0)}\n---\n\n{PROMOTION}\n\n{ADDRESS}\n"


@pytest.mark.parametrize(
    "content",
    [f"<h1>All visits</h1>{links('Visit 1', 'Visit 2')}", "<p>Closed.</p>", "<img src=map.png alt=Map>"],
)
def test_a_page_with_little_text_keeps_it(template, content):
    assert shown(templated(9, content), template) == markdown_of(content, "html", full_page=True)


def test_a_text_of_the_pages_own_stays_even_in_the_frame(template):
    page = templated(9).replace("</ul>", f"</ul><p>{sentence(99)}</p>")
    assert shown(page, template) == f"{markdown(9)}\n{sentence(99)}\n"


def test_a_sidebar_between_the_headline_and_the_text_goes():
    pages = [
        f"<div class=a>{text(n)}</div>".replace("</h1>", f"</h1></div><div class=b>{MENU}</div><div class=c>")
        for n in range(5)
    ]
    assert shown(pages[4], learned(pages[:4])) == markdown(4)


def test_each_entry_of_a_list_of_posts_keeps_its_byline():
    def post(n):
        return f"<div class=p><h2>Visit {n}</h2><p>{sentence(n)}</p>{links('Ada', 'Birds')}</div>"

    template = learned(templated(n, post(n)) for n in range(6))
    posts = post(7) + post(8) + post(9)
    assert shown(templated(9, posts), template) == markdown_of(posts, "html", full_page=True)


@pytest.mark.parametrize("headline", ["", "<h1>Three posts on birds</h1>"])
def test_entries_outside_the_usual_container_keep_their_headers_and_footers(headline):
    def post(n):
        footer = f"<footer>Tags: <a href=/t>birds</a> <a href=/{n}>Read more</a></footer>"
        header = f"<header><h2>Visit {n}</h2><div>Ada</div></header>"
        return f"<article>{header}<p>{sentence(n)}</p>{footer}</article>"

    posts = headline + post(7) + post(8) + post(9)
    page = templated(9, posts).replace("class=c3", "class=list")
    assert shown(page, learned(map(templated, range(6)))) == markdown_of(posts, "html", full_page=True)


def test_a_footnote_below_the_container_stays(template):
    note = "<aside class=footnote><p>Or take the ferry.</p></aside>"
    page = templated(9).replace("<div class=c4>", f"{note}<div class=c4>")
    assert shown(page, template) == f"{markdown(9)}\nOr take the ferry.\n"


def test_a_dialog_is_no_text_of_the_frame():
    dialog = "<div class=modal><p>Enter your search terms in the box below.</p></div></div>"
    pages = [templated(n).removesuffix("</div>") + dialog for n in range(5)]
    assert shown(pages[0], learned(pages), "0") == f"{markdown(0)}\n---\n\n{PROMOTION}\n\n{ADDRESS}\n"


def test_a_site_may_have_several_templates():
    other = FRAMES["a table"]
    template = learned([*map(templated, range(5)), *(other(n, text(n)) for n in range(5, 10))])
    assert [shown(page, template) for page in (templated(11), other(11, text(11)))] == [markdown(11)] * 2


def test_versions_of_a_page_do_not_make_its_content_frame():
    pages = [templated(n % 3).replace("Logo", f"Version {n}") for n in range(12)]
    assert shown(pages[1], learned(pages)) == markdown(1)


def test_it_catches_what_a_known_layout_lets_through():
    survey = "<div>Did this page help? <button>Yes</button><button>No</button></div>"
    pages = [f"<meta name=generator content=mkdocs><main>{text(n)}{survey}</main>" for n in range(5)]
    assert "Did this page help?" in markdown_of(pages[4], "html")
    assert shown(pages[4], learned(pages[:4])) == markdown(4)


def test_there_is_no_template_where_it_would_change_nothing():
    assert learned(map(text, range(8))) is None
    assert learned(map(templated, range(2))) is None
    assert learned([templated(1)] * 8) is None


def test_files_of_different_sites_have_no_template():
    assert learned(templated(n, head=f"<link rel=canonical href=//{n}.example/>") for n in range(8)) is None


def test_the_sites_name_and_slogan_are_no_pages_title_or_description():
    def page(n):
        head = "<meta name=description content='Birds of the coast'>"
        return f"<title>Day {n} - The Marsh Trust - Birds of the coast</title>{head}<p>{sentence(n)}</p>"

    template = learned(map(page, range(5)))
    start, other = draft(page(0), template, "0").metadata, draft(page(7), template).metadata
    assert (start.description, other.title, other.description) == ("Birds of the coast", "Day 7", "")


@pytest.mark.parametrize("options", [{"full_page": True}, {"select": ".c6"}])
def test_options_overrule_it(template, options):
    assert shown(templated(9), template, **options) == markdown_of(templated(9), "html", **options)


def test_a_template_stays_until_it_stops_fitting(template):
    grown = [templated(n, pages=5, address="Write to us at 2 Mill Lane in Cley.") for n in range(3, 20)]
    assert learned(grown, template) is template
    assert learned(["<p>This domain is for sale.</p>"] * 8, template) is template
    redesigned = [FRAMES["bare boxes"](n, text(n)) for n in range(8)]
    assert learned(redesigned, template) == learned(redesigned) != template


def test_a_template_is_plain_data_without_the_sites_words(template):
    stored = json.dumps(template.to_json())
    assert SiteTemplate.from_json(json.loads(stored)) == template
    assert "Quay" not in stored


@pytest.mark.parametrize("seed", range(12))
def test_no_sentence_that_only_one_page_has_is_lost(seed):
    """The pages share a random tree, with the same menus and texts in some places and their own in others."""
    chance = random.Random(seed)

    def tree(depth):
        if depth > 2 or (depth and chance.random() < 0.3):
            return chance.choice(
                ["<p>@</p>", "<p>@</p>", f"<p>{PROMOTION}</p>", MENU, links("Maps", "Tides")]
            )
        parts = "".join(tree(depth + 1) for _ in range(chance.randint(2, 3)))
        return f"<div class={chance.choice('abc')}>{parts}</div>"

    markup, numbers = f"<div>{MENU}</div><div><h1>#</h1><p>@</p></div>{tree(0)}", iter(range(10**6))
    pages = [
        re.sub("@", lambda _: sentence(next(numbers), 16), markup).replace("#", str(n)) for n in range(6)
    ]
    kept = shown(pages[5], learned(pages[:5]))
    own = [found for found in re.findall("<p>(.*?)</p>", pages[5]) if found != PROMOTION]
    assert [line for line in kept.splitlines() if line in own] == own
