"""Requests for each saved page"""

from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import archiver
from tools.bench import server
from tools.bench.report import Report

_COLUMNS = ("site", "run", "saved", "requests", "for each page")
_TOOLS = ("action=edit", "action=history", "action=info", "oldid=1", "printable=yes")


def _wiki_page(name: str, size: int) -> str:
    tools = "".join(f'<a href="/index.php?title={name}&{tool}">tool</a>' for tool in _TOOLS)
    links = "".join(f'<a href="/wiki/P{number}">page</a>' for number in _children(name, size))
    return f'<h1 id="firstHeading">{name}</h1><div id="mw-content-text">{links}</div>{tools}'


def _manual_page(name: str, size: int) -> str:
    links = "".join(f'<a href="/docs/P{number}">page</a>' for number in _children(name, size))
    return f"<main><h1>{name}</h1>{links}</main>"


def _children(name: str, size: int) -> range:
    first = 10 * int(name[1:] or 0) + 1
    return range(first, min(first + 10, size))


class _Site(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    size = 0

    def do_GET(self) -> None:
        folder, name = [*urlsplit(self.path).path.strip("/").split("/"), "P"][:2]
        write = {"wiki": _wiki_page, "docs": _manual_page}.get(folder)
        lacks_slash = folder == "docs" and not self.path.endswith("/")
        body = write(name, self.size).encode() if write and not lacks_slash else b""
        self.send_response(HTTPStatus.MOVED_PERMANENTLY if lacks_slash else 200 if write else 404)
        if lacks_slash:
            self.send_header("Location", self.path + "/")
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_) -> None:
        pass


class _Counting:
    def __init__(self, fetcher, asked: list[str]) -> None:
        self._fetcher, self._asked = fetcher, asked

    def fetch(self, request):
        self._asked.append(request.url)
        return self._fetcher.fetch(request)


def measure(report: Report, quick: bool) -> None:
    sites = {"wiki/": "a wiki with five tools on each page", "docs/": "a host that adds a slash to each link"}
    for size in (20,) if quick else (100, 1000):
        with server.serving(type("Site", (_Site,), {"size": size})) as site:
            for path, name in sites.items():
                with TemporaryDirectory() as folder:
                    for run in ("first", "refresh"):
                        saved, asked = _crawl(site + path, Path(folder, "out"))
                        report.row(_COLUMNS, name, run, f"{saved:,}", f"{asked:,}", f"{asked / saved:.2f}")
                        if saved != size:
                            report.failures.append(f"{name}, {run}: {saved} of {size} pages")


def _crawl(url: str, output: Path) -> tuple[int, int]:
    asked: list[str] = []
    summary = archiver.archive(url, output=output, delay_ms=0, fetcher=lambda usual: _Counting(usual, asked))
    return summary.saved + summary.unchanged, len(asked)
