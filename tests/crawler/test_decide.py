from dataclasses import replace

import pytest

from archiver.crawler.decide import Action, Copy, Visit, decide, decide_accepted, decide_refused_redirect
from archiver.model.crawl import Entry, FetchResult, HandlerRequests
from archiver.model.page import Metadata, Signals
from archiver.model.saved import DraftInfo, Revision, StoredPage
from archiver.model.settings import Settings

URL, KEY = "https://a.test/herons", "a.test/herons"
PROSE = "Herons nest together in the tops of the alders. " * 30
NEW = Copy(StoredPage(None, KEY, URL))
SAVED = Copy(
    StoredPage(
        1, KEY, URL, "herons.md", type="html", title="Herons", revision=Revision("old", "html", "html", "")
    ),
    text=lambda: PROSE,
)
SAVED_PDF = replace(SAVED, page=replace(SAVED.page, type="pdf"))
KEPT = "; the saved copy is kept"
LOGIN = "leads to a login form (--cookies or --header give a login)"


def visit(result, saved=NEW, **entry):
    return Visit(Entry(KEY, URL, "a.test", **{"role": "page", "depth": 1} | entry), result, saved)


def content(saved=NEW, title="Herons", text=PROSE, type="html", signals=None, failure=(), **entry):
    revision = Revision("new", type, type, "", draft="" if failure else "draft", failure=list(failure))
    info = DraftInfo(Metadata(title), signals or Signals())
    return replace(visit(FetchResult(URL, revision), saved, **entry), info=info, text=lambda: text)


def failed(kind, status=None):
    return FetchResult(URL, kind=kind, message="no", status=status)


def outline(verdict):
    return verdict.action, verdict.skip or (verdict.failure and ": ".join(verdict.failure[1:3]))


@pytest.mark.parametrize(
    ("given", "action", "reason"),
    [
        (content(), Action.ACCEPT, None),
        (content(SAVED, text="Herons have left the alders. " * 20), Action.ACCEPT, None),
        (content(type="pdf", failure=["conversion", "damaged"]), Action.ACCEPT, None),
        (content(role="image"), Action.SKIP, "no_image"),
        (
            content(title="404 Not Found", text="nginx"),
            Action.FAIL,
            "http: the reply is an error page, '404 Not Found'",
        ),
        (content(title="404 Not Found"), Action.ACCEPT, None),
        (
            content(signals=Signals(needs_render=True)),
            Action.FAIL,
            "needs_render: the page is empty without JavaScript: use --render auto",
        ),
        (content(signals=Signals(login_form=True), hops=1), Action.SKIP, "login"),
        (content(SAVED, signals=Signals(login_form=True)), Action.KEEP, f"blocked: {LOGIN}{KEPT}"),
        (content(SAVED, text=""), Action.KEEP, f"http: the reply is an error page{KEPT}"),
        (content(SAVED, text="Down for maintenance"), Action.KEEP, f"http: the reply is an error page{KEPT}"),
        (content(SAVED_PDF), Action.KEEP, f"http: a web page now stands in place of the pdf file{KEPT}"),
        (
            content(SAVED_PDF, type="pdf", failure=["conversion", "damaged"]),
            Action.KEEP,
            f"conversion: damaged{KEPT}",
        ),
        (visit(failed("http", 404), SAVED), Action.GONE, "http: no"),
        (visit(failed("http", 500), SAVED), Action.FAIL, "http: no"),
        (visit(failed("robots")), Action.SKIP, "robots"),
        (visit(failed("robots"), role="start"), Action.FAIL, "robots: no"),
        (visit(FetchResult(URL, skip="type")), Action.SKIP, "type"),
        (visit(FetchResult(URL, redirect="https://a.test/login")), Action.REDIRECT, None),
        (
            visit(FetchResult(URL, redirect="https://a.test/login"), SAVED, role="start"),
            Action.KEEP,
            f"blocked: {LOGIN}{KEPT}",
        ),
        (
            visit(FetchResult(URL, redirect="https://a.test/b"), hops=20),
            Action.FAIL,
            "redirect: redirects more than 20 times",
        ),
    ],
)
def test_what_is_done_with_a_fetched_url(given, action, reason):
    assert outline(decide(given, Settings())) == (action, reason)


@pytest.mark.parametrize(
    ("directives", "requests", "settings", "expected"),
    [
        ((), {}, {}, (Action.SAVE, "", True, True)),
        (("nofollow",), {}, {}, (Action.SAVE, "", False, True)),
        (("noindex",), {}, {}, (Action.SKIP, "noindex", True, False)),
        ((), {"skip": True}, {}, (Action.SKIP, "handler", True, False)),
        ((), {}, {"types": ("pdf",)}, (Action.SKIP, "type", True, True)),
        ((), {"retry": True}, {}, (Action.RETRY, "", False, False)),
        ((), {"retry": True}, {"retries": 0}, (Action.FAIL, "", False, False)),
    ],
)
def test_what_is_done_with_accepted_content(directives, requests, settings, expected):
    verdict = decide_accepted(content(), directives, HandlerRequests(**requests), Settings(**settings))
    assert (verdict.action, verdict.skip, verdict.follows_links, verdict.follows_images) == expected


def test_a_refused_redirect_matters_only_to_a_saved_page():
    result = FetchResult(URL, redirect="https://b.test/?key=1")
    assert decide_refused_redirect(visit(result), "on another site") is None
    assert outline(decide_refused_redirect(visit(result, SAVED), "on another site")) == (
        Action.KEEP,
        f"redirect: now redirects to https://b.test/, which is on another site{KEPT}",
    )
