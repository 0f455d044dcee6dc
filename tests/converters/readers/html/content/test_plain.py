import subprocess
import sys

import pytest

from tests.support.converting import markdown_of
from tests.support.web_pages import all_words, links, paragraph, pruned, words_in

CONTENT = f"<h1>Herons</h1>{paragraph(1)}<pre>count --all</pre>{paragraph(2)}"
MENU = links("Home", "About", "Download")


@pytest.mark.parametrize(
    "page",
    [
        f"<nav>{MENU}</nav>{CONTENT}<footer>© Marsh Trust</footer>",
        f"<header>Marsh Trust</header>{CONTENT}<aside>{MENU}</aside>",
        f"<div role=navigation>Go to {MENU}</div>{CONTENT}<div role=contentinfo>Marsh Trust</div>",
        f"<div id=page-header>v2</div><div class=sideMenu>{MENU}</div>{CONTENT}<div id=footer>Bye</div>",
        f"<p><a href=/>Home</a> | <a href=/faq>FAQ</a></p>{CONTENT}",
        f"{CONTENT}<p>[<a href=1>Previous</a>] [<a href=/>Up</a>] [<a href=3>Next</a>]</p>",
        f"{CONTENT}<div class=related-pages>{MENU}</div>",
        f"<div class=cookie-banner>We use cookies. <button>Fine</button></div>{CONTENT}",
        f"<table><tr><td>{MENU}</td><td><div>{CONTENT}</div></td></tr></table>",
        f"<main>{CONTENT}</main><div class=promo-bar>{paragraph(3)}</div>",
        f"{CONTENT}<div id=onetrust-consent-sdk>{paragraph(3) * 4}</div>",
        f"{CONTENT}<footer>{MENU * 4}{paragraph(3) * 3}</footer>",
        f"<div>We use cookies to count visits.</div>{CONTENT}",
        f"{CONTENT}<div><p>Wir verwenden Cookies.</p><button>Gut</button></div>",
        f"{CONTENT}<div><p>© 2024 Marsh Trust</p><a href=/terms>Terms</a></div>",
        f"{CONTENT}<div><h3>Related articles</h3>{MENU}</div>",
        f"<div>{CONTENT}</div><div><h3>Kategorien</h3>{MENU}</div>",
        f"<a href=#main>Skip to content</a><main id=main>{CONTENT}</main>",
        f"<div>Marsh Trust</div><main><nav>{MENU}</nav>{CONTENT}</main><aside>{paragraph(3)}</aside>",
    ],
)
def test_the_frame_goes(page):
    assert words_in(pruned(page)) == all_words(CONTENT)


@pytest.mark.parametrize(
    "page",
    [
        "Only a few words.",
        MENU,
        f"<nav>{MENU}</nav>",
        f"<h1>Index</h1><p>All pages:</p><nav>{MENU}</nav>",
        f"{CONTENT}<ul class=menu><li><a href=a>Nests</a><li><a href=b>Eggs</a></ul>",
        f"<main><header><h1>Index</h1></header><p>All pages:</p><nav>{MENU}</nav></main>",
        f"{CONTENT}<footer class=footnotes>1. Counted twice.</footer>",
        f"{CONTENT}<ul><li><div>Nests</div><li id=toolbar><a href=t>Toolbar</a></ul>",
        f"{CONTENT}<h2>See also</h2>{MENU}",
        f"{CONTENT}<div id=navigation><h2>Navigation</h2>{paragraph(3)}</div>",
        f"{CONTENT}<div id=cookies><h2>Cookies</h2><p>Set <a href=c>one</a> to log in.</p></div>",
        f"{CONTENT}<div><h2>Privacy</h2><p>We use cookies to count visits.</p></div>",
        f"{CONTENT}<div><h2>Licence</h2><p>© 2024 Marsh Trust</p></div>",
        f"{CONTENT}<div><h2>Latest news</h2>{MENU}</div>",
        f"<h1>Blog</h1><article><header><h2><a href=/1>Nests</a></h2></header>{paragraph(1)}</article>",
        f"<main><h1>Herons</h1><p>A guide</p></main><div><h2>Nests</h2>{paragraph(1)}</div>",
        f"{CONTENT}<aside>A heron is not a crane.</aside>",
        f"{CONTENT}<blockquote>Wait.<footer>A heron</footer></blockquote>",
        f"<header><h1>Herons</h1><p>A field guide</p></header>{paragraph(1)}",
        f"<h1>Herons</h1><main>{paragraph(1)}</main><div>{paragraph(2)}</div>",
        f"<main></main><h1>Herons</h1><p>Short.</p>{MENU}",
        f"<main><a href=/>Skip</a></main><div><h1>Herons</h1>{paragraph(1)}<p>Short.</p></div>",
        f"<p><a href=#a>A</a> <a href=#b>B</a></p>{CONTENT}",
        f"{CONTENT}<p>Choose <span class=menu><a href=f>File</a></span> first.</p>",
    ],
)
def test_what_may_be_content_stays(page):
    assert words_in(pruned(page)) == all_words(page)


@pytest.mark.parametrize(
    ("first", "second", "copies"),
    [
        ("class=desktop-only", "class=mobile-only", 1),
        ("class=desktop hidden", "class=mobile", 1),
        ("class=a", "class=b", 2),
        ("role=tabpanel id=desktop", "role=tabpanel id=mobile class=x:hidden", 2),
    ],
)
def test_a_text_for_each_screen_size_is_kept_once(first, second, copies):
    page = "<div class=has-mobile-menu>" + "".join(
        f"<div {name}>{paragraph(1)}</div>" for name in (first, second)
    )
    assert markdown_of(page, "html").count("That was on visit 1.") == copies


def test_anchors_outlive_the_navigation_that_held_them():
    body = pruned(f"<nav id=top><a name=herons></a>{MENU}</nav>{CONTENT}")
    assert body.xpath("//@id | //@name") == ["top", "herons"]


def test_texts_on_either_side_of_a_removed_box_stay_apart():
    assert words_in(pruned(f"{CONTENT}before<nav>{MENU}</nav>after"))[-2:] == ["before", "after"]


@pytest.mark.parametrize("after", ["Egrets", " <span>Egrets</span>", "<script>go()</script>Egrets"])
def test_the_words_around_a_dropped_box_stay_apart(after):
    page = f"<h1>Birds</h1><div>Herons<nav>{MENU}</nav>{after}</div>"
    assert markdown_of(page, "html") == "# Birds\n\nHerons\n\nEgrets\n"


def test_a_page_of_pictures_is_left_alone():
    assert pruned("<div><img src=a.png></div><p><img src=b.png></p>").xpath("//@src") == ["a.png", "b.png"]


def test_a_plain_page_does_not_load_numpy():
    script = (
        "import sys\n"
        "from archiver.converters.readers.html import content, parsing\n"
        f"content.keep_main(parsing.parse({CONTENT.encode()!r}))\n"
        "print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
