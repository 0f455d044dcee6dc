"""Crawling the PostgreSQL manual"""

from pathlib import Path

import archiver
from tools.bench import commands, inputs, server
from tools.bench.commands import CONNECTIONS
from tools.bench.report import Report
from tools.bench.timing import Check, Command, Run, saves_pages

LATENCY = 0.05


def measure(report: Report, quick: bool) -> None:
    commands.require("html_to_markdown", "scrapy", "trafilatura", program="wget2")
    manual, count = inputs.manual("postgresql-doc-15", quick)
    with server.folder(manual) as site:
        url = site + "index.html"
        if first := report.compare(f"{count:,} pages on loopback", saves_pages(count), _mirrors(url)):
            _refresh(report, url, first, count)
    limit = count * LATENCY / CONNECTIONS
    with server.folder(manual, LATENCY) as site:
        report.compare(
            f"{LATENCY * 1000:.0f} ms replies, {CONNECTIONS} connections",
            saves_pages(count),
            _mirrors(site + "index.html"),
            note=lambda run: f"{limit / run.wall:.0%} of the link's limit",
        )


def _mirrors(url: str) -> dict[str, Command]:
    return {
        "archiver": commands.mirror(url),
        "archiver, API": commands.api_mirror(url),
        "wget2 + html-to-markdown": commands.wget2_and_convert(url, "--recursive", "--level=0"),
        "Scrapy + trafilatura": commands.scrapy(url),
    }


def _refresh(report: Report, url: str, first: Run, count: int) -> None:
    archive = first.folder / "out"
    report.compare(
        "unchanged refresh",
        refreshes(archive, count),
        {
            "archiver": commands.mirror(url, output=archive),
            "archiver, API": commands.api_mirror(url, archive),
        },
        note=lambda run: f"the crawl took {first.cpu / run.cpu:.1f} times the CPU",
    )


def refreshes(archive: Path, count: int) -> Check:
    return lambda folder: (archiver.status(archive).last_run.unchanged, count)
