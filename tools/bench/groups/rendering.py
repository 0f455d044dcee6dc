"""Rendering a Vue app with a router"""

import sys
import tempfile
from pathlib import Path

from archiver.fetch.browser.executable import find_chromium
from tools import web_apps
from tools.bench import commands, server
from tools.bench.report import Report
from tools.bench.timing import SCRIPTS, saves_pages

PAGES = 50
TABS = 4
# A peer's browser may reach nothing but loopback either.
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def measure(report: Report, quick: bool) -> None:
    if not quick:
        commands.require("playwright", "crawlee", program="chromium")
        _render(report, PAGES)


def write_app(count: int) -> Path:
    if not web_apps.is_installed():
        web_apps.install()
    folder = Path(tempfile.mkdtemp())
    names = ["home", *(f"topic{number}.html" for number in range(1, count))]
    articles = {
        name: [f"Paragraph {n} of {name} tells of the tides. " * 8 for n in range(20)] for name in names
    }
    for path, text in web_apps.vue_app(articles).items():
        file = folder / ("index.html" if path == "/" else path[1:])
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, "utf-8")
    return folder


def _render(report: Report, count: int) -> None:
    with server.folder(write_app(count)) as url:
        peer = [url, find_chromium(""), str(TABS), _LOOPBACK_ONLY]
        options = f"output='out', delay_ms=0, concurrency={TABS}, render='auto'"
        tools = {
            "archiver": commands.mirror(url, "--render", "auto", "--concurrency", str(TABS)),
            "archiver, API": commands.api(f"archiver.archive({url!r}, {options})"),
            "Playwright, HTML only": [sys.executable, SCRIPTS / "with_playwright.py", *peer],
            "Crawlee, HTML only": [sys.executable, SCRIPTS / "with_crawlee.py", *peer],
        }
        report.compare(f"{count} pages, {TABS} at once", saves_pages(count), tools)
