"""Rendering a Vue app, and reading OpenAPI"""

import json
import sys
import tempfile
from pathlib import Path

from archiver.fetch.browser.executable import find_chromium
from tools import web_apps
from tools.bench import commands, server
from tools.bench.report import Report
from tools.bench.timing import SCRIPTS, prints, saves_pages

TABS = 4
# A peer's browser may reach nothing but loopback either.
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def measure(report: Report, quick: bool) -> None:
    for operations in (20,) if quick else (1_000, 10_000):
        _read_openapi(report, operations)
    if not quick:
        commands.require("playwright", "crawlee", program="chromium")
        _render(report, 100)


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


def _read_openapi(report: Report, count: int) -> None:
    def reference(number: int) -> dict[str, str]:
        return {"$ref": f"#/components/schemas/Thing{number % count}"}

    def operation(number: int) -> dict[str, object]:
        text = f"Filters thing {number} by `name`."
        parameters = [
            {"name": f"p{n}", "in": "query", "description": text, "schema": {"type": "string"}}
            for n in range(8)
        ]
        response = {"description": "OK", "content": {"application/json": {"schema": reference(number)}}}
        return {"get": {"parameters": parameters, "responses": {"200": response}}}

    schemas = {
        f"Thing{n}": {"properties": {f"part{k}": reference(n + k) for k in range(8)}} for n in range(count)
    }
    paths = {f"/things/{number}": operation(number) for number in range(count)}
    file = Path(tempfile.mkdtemp()) / "api.json"
    file.write_text(json.dumps({"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}}))
    tools = {
        "archiver": commands.archiver("convert", file),
        "archiver, API": commands.api(f"print(archiver.convert({str(file)!r}).markdown)"),
    }
    report.compare(f"OpenAPI, {count:,} operations and schemas", prints("### GET", count), tools)
