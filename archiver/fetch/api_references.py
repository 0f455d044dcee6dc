"""A fetcher that gives an API reference whole: a viewer's OpenAPI files, and those that they refer to."""

import json
import re
from collections.abc import Callable
from urllib.parse import parse_qs

from archiver.fetch import Fetcher, Refusal, Request, Response, statuses
from archiver.fetch.redirects import follow_redirects
from archiver.fetch.text import text_of
from archiver.model import limits, urls
from archiver.model.blob import Blob
from archiver.model.errors import FetchError
from archiver.model.settings import Settings
from archiver.platforms import openapi

_HEAD_BYTES = 8192
_LARGEST_BYTES = 200 * limits.MEGABYTE
_MOST_FILES = 2_000
_MOST_SETTINGS = 4
_MOST_SHELL_TEXT = 250
_NOT_TEXT = re.compile(
    r"<(script|style|noscript|title|svg)\b.*?</\1|<!--.*?-->|<[^>]*|>|\s", re.DOTALL | re.I
)
_OWN_LINK = re.compile(r"""<a\s[^>]*?href=(?!["']?(?:#|//|\w+:))""", re.IGNORECASE)
_SCRIPT = re.compile(r"<script\b.*?</script", re.DOTALL | re.IGNORECASE)


class ApiReferenceFetcher:
    """Any other response passes through."""

    def __init__(self, fetcher: Fetcher, settings: Settings, refusal: Refusal) -> None:
        self._fetcher = fetcher
        self._settings = settings
        self._refusal = refusal

    def fetch(self, request: Request) -> Response:
        response = self._fetcher.fetch(request)
        if response.status != 200 or response.body.size > _LARGEST_BYTES:
            return response
        files = _Files(self._fetcher, request.url, self._settings, self._refusal)
        if _may_be_viewer(response) and (viewer := viewer_of(text_of(response))):
            try:
                descriptions = files.shown_by(viewer)
            except FetchError:
                if self._settings.render == "never":
                    response.body.discard()
                    raise
                return response  # the browser may load what we may not
        elif openapi.may_be_description(response.body.read(_HEAD_BYTES)):
            is_description = openapi.is_description(response.body.read())
            descriptions = {request.url: text_of(response)} if is_description else {}
            if not any(map(openapi.external_references, descriptions.values())):
                return response
        else:
            return response
        if not descriptions:
            return response
        response.body.discard()
        # It has no validators, as this URL's own say nothing of the other files.
        body = Blob(files.bundled(descriptions).encode(errors="replace"))
        return Response(200, {"content-type": "text/plain; charset=utf-8"}, body, files.warning)


def viewer_of(page: str) -> openapi.Viewer | None:
    """The viewer that is all of a page. One with words or links of its own stays a page."""
    page = openapi.without_prerendering(page)
    if len(_NOT_TEXT.sub("", page)) > _MOST_SHELL_TEXT or _OWN_LINK.search(_SCRIPT.sub("", page)):
        return None
    return openapi.find_viewer(page)


def _may_be_viewer(response: Response) -> bool:
    """A quick test, which most pages fail."""
    content = response.body.read() if "html" in response.headers.get("content-type", "") else b""
    has_prose = content.count(b"</p>") > 20 and b'"paths"' not in content
    return not has_prose and openapi.names_viewer(content)


class _Files:
    """Fetches the files of one page."""

    def __init__(self, fetcher: Fetcher, page: str, settings: Settings, refusal: Refusal) -> None:
        self.warning = ""  # of a file that failed, and may not the next time
        self._fetcher = fetcher
        self._page = page
        self._settings = settings
        self._refusal = refusal
        self._unread: dict[str, str] = {}

    def shown_by(self, viewer: openapi.Viewer) -> dict[str, str]:
        """The text of each description, by its URL. Raises if the viewer names some and none can be had."""
        viewer.urls[:0] = parse_qs(urls.split(self._page).query).get("url", [])[:1]
        for place, reference in enumerate(viewer.settings):  # settings may name more settings
            if viewer.urls or viewer.embedded or place == _MOST_SETTINGS:
                break
            if (url := self._resolved(reference, self._page)) and not self._host_refusal(url):
                openapi.read_settings(self._text(url, self._host_refusal) or "", viewer)
        found = {self._page: viewer.embedded[0]} if viewer.embedded else {}
        for url in dict.fromkeys(self._resolved(reference, self._page) for reference in viewer.urls):
            text = url and self._text(url, self._host_refusal)
            if text and openapi.is_description(text.encode(errors="replace")):
                found[url] = text
        if self._unread and not found:
            url, cause = list(self._unread.items())[-1]
            raise FetchError(f"its API reference needs {url.partition('?')[0]}: {cause}", "needs_render")
        return found

    def bundled(self, descriptions: dict[str, str]) -> str:
        """The only description as it is, or else all files in one."""
        texts, waiting = dict(descriptions), list(descriptions)
        folders = tuple(_folder(url) for url in (self._page, *descriptions, *self._settings.urls))

        def refusal(url: str) -> str:
            if len(texts) + len(self._unread) >= _MOST_FILES:
                return f"the reference has over {_MOST_FILES:,} files"
            is_outside = not (self._settings.no_scope or urls.key(url).startswith(folders))
            return self._host_refusal(url) or ("it is outside the path (--no-scope)" if is_outside else "")

        for base in waiting:
            for reference in openapi.external_references(texts[base]):
                url = self._resolved(reference, base)
                is_new = url and url not in texts and url not in self._unread
                if is_new and (text := self._text(url, refusal)) is not None:
                    texts[url] = text
                    waiting.append(url)
        if len(texts) == 1 and not self._unread:
            return texts[waiting[0]]
        return json.dumps({openapi.BUNDLE: list(descriptions), "files": texts, "unread": self._unread})

    def _resolved(self, reference: str, base: str) -> str:
        url = urls.resolve(reference, base) or ""
        return urls.requestable(url) if urls.is_web(url) else ""

    def _host_refusal(self, url: str) -> str:
        site, own = urls.site(url), {urls.site(each) for each in (self._page, *self._settings.urls)}
        is_subdomain = self._settings.subdomains and site.endswith(tuple(f".{each}" for each in own))
        if site not in own and not is_subdomain:
            return "it is on another site (give it as a start URL)"
        return (cause := self._refusal(url, "document")) and f"it is {cause}"

    def _text(self, url: str, refusal: Callable[[str], str]) -> str | None:
        """None for a file that cannot be had, whose cause is then noted."""
        try:
            if not (cause := refusal(url)):
                last, response = follow_redirects(
                    self._fetcher.fetch, Request(url), lambda to: not refusal(to)
                )
                text = text_of(response)
                response.body.discard()
                if statuses.is_content(response.status):
                    return text
                if not (target := statuses.redirect_target(response, last)):
                    raise statuses.http_error(response.status)
                cause = f"it redirects, and {refusal(target)}"
        except FetchError as error:
            cause = str(error)
            if error.retryable or error.status_code not in (None, *statuses.GONE):
                self.warning = self.warning or f"read without {url.partition('?')[0]} ({cause})"
        self._unread[url] = cause
        return None


def _folder(url: str) -> str:
    return urls.key(urls.requestable(url).partition("?")[0]).rpartition("/")[0] + "/"
