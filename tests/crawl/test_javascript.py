"""Whole crawls of sites that are built in script."""

import contextlib
import json

import pytest

from archiver.model.errors import ArchiverError, UsageError
from tests.support.browsing import app, needs_browser, needs_npm, typed
from tests.support.crawling import Mirror
from tests.support.server import Reply, Site, redirect
from tools import web_apps

ROUTER = """const pages = %s;
m.innerHTML = pages[decodeURI(location.hash).replace(/^#!?/, '').split('#')[0] || '/'] ?? '';
if (!m.innerHTML) location.hash = '#/heron'"""


@pytest.fixture
def mirror(tmp_path):
    with Site() as site:
        yield Mirror(site, tmp_path / "out")


@needs_browser
def test_routes_are_pages_and_anchors_are_not(mirror):
    pages = {
        "/": '<h1>Birds</h1><p>See <a href="#/heron#nest">nests</a>, <a href="#!/héron">more</a>, '
        '<a href="#/old">the old page</a> and <a href="#end">the end</a>.</p><h2 id=end>Last</h2>'
        '<nav><a href="#/posts/7/delete">x</a></nav>',
        "/heron": '<h1>Heron</h1><p>Go <a href="#/">home</a>.</p><h2 id=nest>In alders</h2>',
        "/héron": "<h1>Héron</h1><p>Cendré.</p>",
        "/posts/7/delete": "<h1>Deleted</h1>",
    }
    mirror.site.pages |= {"/app": redirect("/app/"), "/app/": "<title>App</title>" + app(ROUTER % pages)}
    mirror.crawl("/app#/heron", render="auto")
    assert {path: (row["title"], row["file"].rpartition("-")[0]) for path, row in mirror.rows.items()} == {
        "/app/": ("Birds", "app"),
        "/app/#/heron": ("Heron", "app-heron"),
        "/app/#!/h%C3%A9ron": ("Héron", "app-heron"),
    }
    assert mirror.text("/app/") == (
        "# Birds\n\nSee [nests]({/app/#/heron}#in-alders), [more]({/app/#!/h%C3%A9ron}), "
        "[the old page]({/app/#/heron}) and [the end](#last).\n\n## Last\n"
    )
    assert mirror.text("/app/#/heron") == "# Heron\n\nGo [home]({/app/}).\n\n## In alders\n"
    assert (set(mirror.requested), mirror.errors) == ({"/app", "/app/"}, [])


def test_without_a_browser_a_route_is_an_anchor(mirror):
    mirror.site.pages["/"] = '<h1>Home</h1><p><a href="a#/x">x</a> <a href="a#/y">y</a> <a href="#/z">z</a>'
    mirror.site.pages["/a"] = '<h1>A</h1><h2 id="/x">Part</h2><p>Text'
    mirror.crawl("/#/start")
    assert (mirror.saved, mirror.requested) == (["/", "/a"], ["/", "/a"])
    assert mirror.text("/") == "# Home\n\n[x]({/a}#part) [y]({/a}) [z]({/})\n"


@needs_browser
def test_a_failed_data_request_never_replaces_a_good_copy(mirror):
    script = "await fetch('/me'); m.innerHTML = '<h1>Minutes</h1>' + await (await fetch('/api')).text()"
    mirror.site.pages |= {"/": app(script), "/me": Reply(status=401), "/api": "We met in May."}
    mirror.crawl(render="auto")
    cause = f"rendered without {mirror.site.url('/me')} (HTTP 401 Unauthorized)"
    assert [(error["error_type"], error["message"]) for error in mirror.log] == [("partial", cause)]
    mirror.site.pages["/api"] = "We met in June."  # and the copy lacked /me too
    mirror.crawl(render="auto")
    mirror.site.pages["/api"] = Reply("No entries.", 500)
    with contextlib.suppress(ArchiverError):
        mirror.crawl(render="auto")
    assert mirror.text("/") == "# Minutes\n\nWe met in June.\n"
    assert "/api (HTTP 500 Internal Server Error), and 1 more; the saved" in mirror.log[0]["message"]


@needs_browser
def test_scripts_see_the_login_but_cannot_act_with_it(mirror, tmp_path):
    cookies = [
        {
            "name": name,
            "value": "c00kie",
            "domain": "127.0.0.1",
            "path": "/",
            "expires": -1,
            "httpOnly": hidden,
        }
        for name, hidden in (("shown", False), ("session", True))
    ]
    origin = {"origin": mirror.site.url(""), "localStorage": [{"name": "token", "value": "t0ken"}]}
    (tmp_path / "state.json").write_text(json.dumps({"cookies": cookies, "origins": [origin]}))
    script = """document.cookie = 'theme=dark';
        const headers = {Authorization: localStorage.token};
        localStorage.token = await (await fetch('/renew', {method: 'POST', headers})).text();
        m.innerHTML = `<h1>Hi</h1><p>${document.cookie.replace(/=\\w+/g, '')} <a href=b>b</a>`;
        await fetch('/posts?action=trash').catch(() => {});
        if (location.pathname == '/b') more.hidden = false;
        more.onclick = () => fetch('/a-query', {method: 'POST'})"""
    mirror.site.fallback = app(script, "<button id=more hidden>Show more</button>")
    mirror.site.pages |= {
        "/renew": lambda seen: Reply(seen.headers["authorization"] + "+", headers={"Set-Cookie": "xsrf=1"}),
        "/robots.txt": "",
    }
    mirror.crawl(render="always", storage_state=tmp_path / "state.json")
    assert mirror.text("/") == "# Hi\n\nshown; theme; xsrf [b]({/b})\n"
    posts = [seen.headers for seen in mirror.site.requests if seen.method == "POST"]
    assert [headers["authorization"] for headers in posts] == ["t0ken", "t0ken+"]
    assert posts[0]["cookie"] == "theme=dark; shown=c00kie; session=c00kie"
    assert set(mirror.requested) == {"/", "/b", "/renew"}
    assert "/a-query (a POST request after a click or scroll, refused" in mirror.log[1]["message"]
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("out*/**/*") if file.is_file())
    assert b"t0ken" not in stored
    assert b"c00kie" not in stored


@pytest.mark.parametrize("text", ["", "[]", '{"cookies": [{"name": "s3cret"}]}', '{"origins": [1]}', "{}"])
def test_a_bad_storage_state_is_refused_unquoted(mirror, tmp_path, text):
    (tmp_path / "state.json").write_text(text)
    with pytest.raises(UsageError, match=r"state\.json (is not a storage state|holds no cookies)") as caught:
        mirror.crawl(storage_state=tmp_path / "state.json")
    assert "s3cret" not in str(caught.value)
    assert mirror.site.requests == []


@needs_browser
@needs_npm
def test_docsify_gives_back_its_markdown(mirror):
    guide = '# Guide\n\n## Set up\n\n```python\nif a < b:\n    print("*")\n```\n\n| A |\n| --- |\n| 1 |\n'
    guide += "\n```\nplain\n```\n"
    files = {name: web_apps.bundle(name[1:]) for name in ("/docsify.min.js", "/core.min.css")} | {
        "/": web_apps.DOCSIFY,
        "/_sidebar.md": "- [Home](/)\n- [Guide](more/guide.md)",
        "/README.md": "# Welcome\n\n!> First [set up](more/guide.md#set-up).\n",
        "/more/guide.md": guide,
    }
    mirror.site.pages |= typed(files)
    mirror.crawl(render="auto")
    assert {path: (row["title"], mirror.text(path)) for path, row in mirror.rows.items()} == {
        "/": ("Welcome", "# Welcome\n\n> [!IMPORTANT]\n> First [set up]({/#/more/guide}#set-up).\n"),
        "/#/more/guide": ("Guide", guide),
    }
    assert (mirror.requested, mirror.errors) == (sorted([*files, "/more/_sidebar.md"]), [])
    before = mirror.stamps()
    mirror.crawl(render="auto")
    assert mirror.stamps() == before


@needs_browser
@needs_npm
def test_a_vue_app_costs_one_request_for_each_file(mirror):
    files = web_apps.vue_app({"home": ["Start here."], "heron": ["It wades."], "rail": ["It hides."]})
    mirror.site.pages |= typed(files)
    mirror.crawl(render="auto")
    assert {path: (row["title"], mirror.text(path)) for path, row in mirror.rows.items()} == {
        "/": ("Home", "# Home\n\nStart here.\n"),
        "/heron": ("Heron", "# Heron\n\nIt wades.\n"),
        "/rail": ("Rail", "# Rail\n\nIt hides.\n"),
    }
    assert mirror.requested == sorted(files)
