import pytest

from archiver.model.errors import UsageError
from tests.support.converting import draft_of, markdown_of

TEXT = "<h1>Herons</h1><p>They wade.</p>"
MARKDOWN = "# Herons\n\nThey wade.\n"
SPHINX = f'<div class="sphinxsidebar">Menu</div><div class="body" role="main">{TEXT}</div>Footer'


def made_by(generator):
    return f'<meta name="generator" content="{generator}">'


@pytest.mark.parametrize(
    "page",
    [
        SPHINX,
        f'<div class="rst-content">Docs » <div role="main"><div itemprop="articleBody">'
        f"{TEXT}</div>Next</div></div>",
        f'{made_by("mkdocs-1.6")}Menu<article class="md-content__inner">'
        f'<a class="md-content__button">Edit</a>{TEXT}',
        f'<div id="__docusaurus">Menu<main><div class="theme-doc-markdown">{TEXT}</div>'
        '<footer class="theme-doc-footer">Edit</footer></main></div>',
        f'{made_by("VitePress v1")}Menu<main><div class="vp-doc">{TEXT}</div></main>Next',
        f'<nav id="sidebar"><div class="sidebar-scrollbox">Menu</div></nav><main>{TEXT}</main>',
        f'{made_by("DocBook XSL")}<div class="navheader">Prev</div>{TEXT}<div class="navfooter">Next</div>',
        f'{made_by("Asciidoctor 2")}{TEXT}<div id="footer">Last updated</div>',
        f'<div class="topNav"><a name="navbar.top"></a>Overview</div>'
        f'{TEXT}<p class="legalCopy">Copyright</p>',
        f'{made_by("rustdoc")}<nav class="sidebar">Crate</nav><section id="main-content">{TEXT}</section>',
        f'{made_by("Doxygen 1.9")}<div id="top">Classes</div><div class="headertitle">'
        '<div class="title">Herons'
        '</div></div><p>They wade.</p><hr class="footer"><address class="footer">Generated</address>',
        'Menu<h1 id="firstHeading">Herons</h1>From the wiki<div id="mw-content-text">They wade.'
        '<span class="mw-editsection">[edit]</span><div class="navbox">Birds</div></div>',
        '<body id="com-atlassian-confluence">Spaces<h1 id="title-text">Herons</h1>'
        '<div id="main-content">They wade.',
        f'<meta name="Generator" content="makeinfo"><div class="header">Next: Egrets</div><hr>{TEXT}',
    ],
)
def test_a_known_layout_keeps_only_its_content(page):
    assert markdown_of(page, "html") == MARKDOWN


def test_an_unknown_layout_is_left_to_the_classifier():
    menu = "".join(f'<li><a href="/{number}">Section {number}</a>' for number in range(12))
    prose = "Herons wade through the shallows at dawn, and stand still for minutes. " * 8
    page = f"<nav><ul>{menu}</ul></nav><main><h1>Herons</h1><p>{prose}</p></main>"
    assert markdown_of(page, "html") == f"# Herons\n\n{prose.strip()}\n"


def test_a_layout_whose_content_is_empty_does_not_lose_the_page():
    assert markdown_of(f'{made_by("mkdocs")}<div role="main"> </div>{TEXT}', "html") == MARKDOWN


@pytest.mark.parametrize(
    ("options", "markdown"),
    [
        ({"full_page": True}, f"Menu\n\n{MARKDOWN}\nFooter\n"),
        ({"select": "html"}, f"Menu\n\n{MARKDOWN}\nFooter\n"),
        ({"select": "p, .sphinxsidebar"}, "Menu\n\nThey wade.\n"),
        ({"select": ".body, .body p"}, MARKDOWN),
        ({"select": ".body", "drop": "h1"}, "They wade.\n"),
        ({"drop": "p, .sphinxsidebar"}, "# Herons\n"),
        ({"drop": ".absent"}, MARKDOWN),
    ],
)
def test_options_overrule_the_layout(options, markdown):
    assert markdown_of(SPHINX, "html", **options) == markdown
    assert draft_of(SPHINX, "html", **options).warnings == []


def test_selected_words_stay_apart_and_show_though_hidden():
    assert (
        markdown_of("<div hidden><b>a</b> and <b hidden>b</b></div>", "html", select="b")
        == "**a**\n\n**b**\n"
    )


def test_a_selector_that_matches_nothing_keeps_the_usual_content_and_warns():
    assert markdown_of(SPHINX, "html", select="#absent") == MARKDOWN
    assert draft_of(SPHINX, "html", select="#absent").warnings == [
        "--select #absent matches nothing here, so the usual content is kept"
    ]


def test_dropping_everything_warns():
    assert draft_of(SPHINX, "html", drop="body").warnings == ["--drop body leaves nothing of this page"]


def test_a_wrong_selector_is_a_usage_error():
    with pytest.raises(UsageError, match="is not a CSS selector"):
        draft_of(SPHINX, "html", select="p[")
