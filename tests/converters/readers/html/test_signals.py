import pytest

from archiver.model.page import Signals
from tests.support.converting import draft_of

SCRIPT = '<script src="app.js"></script>'
FORM = '<form><label>Name <input name="n"></label><input type="password"><button>Go</button></form>'
ARTICLE = "<p>" + "Herons wade through the shallows at dawn. " * 30 + "</p>"


def signals_of(page):
    return draft_of(page, "html", "http://site.test/a", full_page=True).signals


@pytest.mark.parametrize(
    ("page", "signals"),
    [
        ('<meta name="ROBOTS" content="NoIndex, follow">a', Signals(noindex=True)),
        ('<meta name="robots" content="none">a', Signals(noindex=True, nofollow=True)),
        (f'<div id="root"></div>{SCRIPT}', Signals(needs_render=True)),
        (
            f"<noscript>You need to enable JavaScript.</noscript><p>Loading…</p>{SCRIPT}",
            Signals(needs_render=True),
        ),
        (
            f"<title>Sign in</title><p>Welcome back. Members see the whole archive.</p>{FORM}",
            Signals(login_form=True),
        ),
        (f"<nav>{ARTICLE}</nav>{FORM}", Signals(login_form=True)),
        (
            f'<meta http-equiv="refresh" content="0;url=b#c">{SCRIPT}<p>Moved <a href="b">here</a>.',
            Signals(refresh_to="http://site.test/b"),
        ),
    ],
)
def test_a_page_signals_what_it_is(page, signals):
    assert signals_of(page) == signals


@pytest.mark.parametrize(
    "page",
    [
        "",
        '<meta name="otherbot" content="noindex">a',
        f"<p>Hi.</p>{SCRIPT}",
        f"<h1>JavaScript</h1>{SCRIPT}<p>Closures hold on to their scope.</p>",
        f'<img src="heron.jpg">{SCRIPT}',
        f'<div id="root"></div><noscript>{ARTICLE}</noscript>{SCRIPT}',
        '<script type="application/ld+json">{}</script>',
        f"<h1>How to log in</h1>{ARTICLE}{FORM}",
        f"<header>{FORM}</header><p>Hi.</p>",
        f"<h1>Opening hours</h1><p>We are open from nine to five, but not on Sundays.</p><div>{FORM}</div>",
        f'<meta http-equiv="refresh" content="0;url=b">{ARTICLE}',
        '<meta http-equiv="refresh" content="900;url=logout">a',
        '<meta http-equiv="refresh" content="5">a',
        '<meta http-equiv="refresh" content="5;url=a">a',
    ],
)
def test_an_ordinary_page_signals_nothing(page):
    assert signals_of(page) == Signals()
