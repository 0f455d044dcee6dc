"""index.md follows the site's own order."""

import random
import re
import shutil

import pytest

from tests.support.crawling import page, pdf
from tests.support.server import Reply


def contents(mirror):
    text = re.sub(r"\([\w-]+\.md\)|[][*]|- ", "", (mirror.root / "index.md").read_text())
    return text.splitlines()[2:]


def listing(*items):
    """Each item is a page's name, or a pair of markup and the items beneath it."""
    rows = (f"{item[0]}{listing(*item[1:])}" if isinstance(item, tuple) else link(item) for item in items)
    return f"<ul>{''.join(f'<li>{row}</li>' for row in rows)}</ul>"


def link(name):
    return f'<a href="/{name}">{name}</a>'


def site(menu, *names):
    """`menu` gives what stands beside each page's content."""
    return {f"/{name}": menu(name) + page(name or "home") for name in ("", *names)}


NAMES = ("zeta", "setup", "linux", "apple", "faq")
TREE = ["home", "zeta", "Guides", "  setup", "    linux", "    apple", "  faq"]
SIDEBAR = listing("zeta", ("<span>Guides</span>", (link("setup"), "linux", "apple"), "faq"))


@pytest.mark.parametrize(
    "current",
    [
        '<a href="/NAME">NAME</a>',
        '<a class="current" href="#">NAME</a>',
        '<span aria-current="page">NAME</span>',
        "<a href='NAME'>NAME</a>",
    ],
)
def test_a_sidebar_gives_the_order_and_the_nesting(serve, current):
    def menu(name):
        return f"<nav><h2>Contents</h2>{SIDEBAR.replace(link(name), current.replace('NAME', name))}</nav>"

    mirror = serve(site(menu, *NAMES))
    mirror.crawl()
    assert contents(mirror) == TREE


def test_the_trimmed_menu_of_material_for_mkdocs_keeps_its_captions(serve):
    title = '<label class="md-nav__link" for="__nav_2"><span class="md-ellipsis"> Guides </span></label>'
    menu = f'<div class="md-sidebar md-sidebar--primary"><nav>{SIDEBAR}</nav></div><div class="md-content">'
    mirror = serve(site(lambda _: menu.replace("<span>Guides</span>", title), *NAMES))
    mirror.crawl()
    assert contents(mirror) == TREE


def test_sidebars_that_open_one_part_each_are_merged_through_redirects(serve):
    parts = {"Use": ["u2", "u1"], "Build": ["b3", "b1", "b2"]}

    def menu(name):
        shown = [
            (f'<a href="#">{part}</a>', *names) if name in names else names[0]
            for part, names in parts.items()
        ]
        return listing("intro", *shown, "about")

    names = ["intro", "u1", "u2", "b1", "b2", "b3", "about"]
    pages = {f"/{name}/": menu(name) + page(name) for name in names}
    mirror = serve(
        pages | {f"/{name}": Reply(status=301, headers={"Location": f"/{name}/"}) for name in names}
    )
    mirror.crawl("/intro", no_scope=True)
    assert contents(mirror) == ["intro", "Use", "  u2", "  u1", "Build", "  b3", "  b1", "  b2", "about"]


def test_lists_under_headings_are_one_sidebar_and_a_menu_bar_orders_the_rest(serve):
    bar = f"<nav>{link('z')} {link('news')} {link('about')}</nav>"
    sidebar = f"<aside><h3>One</h3>{listing('z', 'y')}<h3>Two</h3>{listing('x')}{listing('w')}</aside>"
    mirror = serve(site(lambda name: bar + sidebar * (len(name) == 1), *"wxyz", "about", "news"))
    mirror.crawl()
    assert contents(mirror) == ["home", "One", "  z", "  y", "Two", "  x", "w", "news", "about"]


@pytest.mark.parametrize(
    "markup",
    [
        '<link rel="next" href="/{}">',
        '<p class="pager-next"><a href="/{}">On</a></p>',
        '<nav><a href="/{}">Weiter »</a></nav>',
    ],
)
def test_next_links_give_the_order_and_tables_of_contents_the_nesting(serve, markup):
    order = ["", "part", "two", "one", "end"]
    bodies = {"": listing("part", "end"), "part": listing("two", "one"), "two": listing("end", "part")}
    mirror = serve(
        {
            f"/{name}": markup.format(following) + page(name or "home", body=bodies.get(name, ""))
            for name, following in zip(order, [*order[1:], ""], strict=True)
        }
    )
    mirror.crawl()
    assert contents(mirror) == ["home", "part", "  two", "  one", "end"]


@pytest.mark.parametrize("address", ["{}/page-{}", "{}?page={}", "{}/page/{}/"])
def test_the_pages_of_a_thread_follow_it_by_number(serve, address):
    further = [address.format("t/b", number) for number in (10, 2, 3)]
    pages = {f"/{name}": page(f"b {re.search(r'[0-9]+', name)[0]}") for name in further}
    threads = {"/t/a": page("a"), "/t/b": page("b", *(f"/{name}" for name in further))}
    mirror = serve({"/": page("forum", body=listing("t/b", further[0], "t/a"))} | threads | pages)
    mirror.crawl()
    assert contents(mirror) == ["forum", "b", "  b 2", "  b 3", "  b 10", "a"]


def test_a_list_in_the_content_places_pages_and_files_but_a_mention_does_not(serve):
    mention = f"<p>See {link('a')}, {link('r.pdf')} and {link('docs/z')} too.</p>"
    pages = {
        "/": page("home", body=mention + listing("docs/", "b")),
        "/docs/": page("docs", body=listing("docs/y", "r.pdf", "docs/x", "c")),
        "/r.pdf": pdf("Report"),
    }
    mirror = serve(pages | {f"/{name}": page(name) for name in ("a", "b", "c", "docs/x", "docs/y", "docs/z")})
    mirror.crawl()
    lines = ["home", "docs", "  docs/y", "  Report (PDF)", "  docs/x", "  docs/z", "b", "a", "c"]
    assert [line.replace("r.pdf", "Report") for line in contents(mirror)] == lines


def test_lists_that_change_with_each_request_or_switch_the_language_give_no_order(serve):
    names = [f"{language}/{name}" for language in ("de", "en") for name in "abc"]

    def document(name):
        switch = listing(f"en/{name[3:]}", f"de/{name[3:]}")
        related = listing(*random.Random(name).sample([*names, *(f"out{n}" for n in range(3))], 9))
        return f"<header>{switch}</header><aside>{related}</aside>" + page(name)

    pages = {f"/{name}": document(name) for name in names} | {f"/out{n}": page(f"out{n}") for n in range(3)}
    mirror = serve(pages | {"/": page("home", *(f"/{name}" for name in names))})
    mirror.crawl()
    folders = [
        line for at in (0, 3) for line in (f"{names[at][:2]}/", *(f"  {n}" for n in names[at : at + 3]))
    ]
    assert contents(mirror) == ["home", *folders, "out0", "out1", "out2"]


def test_the_latest_posts_do_not_upset_the_order_of_a_blog(serve):
    posts = ["spring", "summer", "autumn", "winter"]
    following = dict(zip(["", *posts], posts, strict=False))

    def menu(name):
        onward = f'<a rel="next" href="/{following[name]}">on</a>' if name in following else ""
        return f"<aside>{listing('winter', 'autumn', 'summer')}</aside>{onward}"

    mirror = serve(site(menu, *posts))
    mirror.crawl()
    assert contents(mirror) == ["home", *posts]


def test_a_clone_keeps_the_order_until_it_has_read_every_page(serve):
    mirror = serve(site(lambda _: SIDEBAR, *NAMES) | {"/new": page("new")})
    mirror.crawl()
    shutil.rmtree(mirror.root / ".archiver")
    mirror.crawl("/faq", single=True)
    assert contents(mirror) == TREE
    mirror.crawl("/new", single=True)
    assert [line for line in contents(mirror) if line != "new"] == TREE
    mirror.site.pages.update(site(lambda _: listing(*NAMES[::-1], "new"), *NAMES, "new"))
    mirror.site.pages["/new"] = mirror.site.pages["/new"].replace("</h1>", "</h1><p>News.</p>")
    mirror.crawl()
    assert contents(mirror) == ["home", *NAMES[::-1], "new"]


def test_a_long_list_that_the_next_links_follow_is_a_table_of_contents(serve):
    order = ["toc", "", *"zyxwvutsrq"]
    toc = listing((link("z"), *"yxwv"), (link("u"), *"tsrq"))
    pages = {
        f"/{name}": f'<link rel="next" href="/{following}">' + page(name or "home", "/toc")
        for name, following in zip(order, [*order[1:], "q"], strict=True)
    }
    mirror = serve(pages | {"/toc": pages["/toc"].replace("</h1>", f"</h1>{toc}")})
    mirror.crawl()
    assert "|".join(contents(mirror)) == "home|toc|z|  y|  x|  w|  v|u|  t|  s|  r|  q"
