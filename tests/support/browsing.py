"""A BrowserFetcher for tests, and pages for it."""

import contextlib
import mimetypes

import pytest

from archiver.fetch.browser import BrowserFetcher
from archiver.fetch.browser.executable import find_chromium
from archiver.model.errors import FetchError, UsageError
from archiver.model.settings import Settings
from tests.support.fetching import fetcher
from tests.support.server import Reply
from tools import web_apps


def _why_no_browser():
    try:
        find_chromium("")
    except UsageError as error:
        return str(error)
    return ""


needs_browser = pytest.mark.skipif(bool(_why_no_browser()), reason=_why_no_browser())
needs_npm = pytest.mark.skipif(not web_apps.is_installed(), reason="run python -m tools.web_apps")


def app(script, body=""):
    return f"<!doctype html><body><main id=m></main>{body}<script type=module>{script}</script>"


def typed(files):
    """Replies with the media types that their paths suggest."""
    return {
        path: Reply(
            text, headers={"Content-Type": f"{mimetypes.guess_type(path)[0] or 'text/html'}; charset=utf-8"}
        )
        for path, text in files.items()
    }


class Gate:
    """Stands where the crawler checks robots.txt and keeps its pace."""

    def __init__(self, http):
        self.http = http

    def fetch(self, request):
        if "/forbidden" in request.url:
            raise FetchError("robots.txt forbids it", "robots")
        request.on_send()
        return self.http.fetch(request)


@contextlib.contextmanager
def browsing(start="http://127.0.0.1/", **settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        with (
            fetcher(start) as http,
            contextlib.closing(BrowserFetcher(http, Gate(http), Settings(**settings))) as browser,
        ):
            yield browser
