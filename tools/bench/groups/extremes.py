"""Extremes"""

from pathlib import Path
from random import Random

from tools.bench import commands, inputs, pages, server
from tools.bench.report import Report
from tools.bench.timing import saves

_SECTIONS_IN_20_MB = 16_600


def measure(report: Report, quick: bool) -> None:
    commands.require("html_to_markdown", program="wget2")
    divisor = 100 if quick else 1
    random, sections, links = Random(0), _SECTIONS_IN_20_MB // divisor, 100_000 // divisor
    content = "".join(pages.section(random, part, 1) for part in range(sections))
    long = inputs.written("index.html", pages.web_page("A long page", content))
    _one_page(report, f"a page of {long.stat().st_size / 1e6:.1f} MB", long, pages.MARK, 3 * sections)
    hub = inputs.written("index.html", pages.web_page("Many links", pages.link_list(range(1, links + 1))))
    _one_page(report, f"a page with {links:,} links, which archiver also queues", hub, "[Topic ", links)
    _download(report, 400 // divisor)


def _one_page(report: Report, job: str, page: Path, text: str, times: int) -> None:
    with server.folder(page.parent) as site:
        tools = {
            "archiver": commands.mirror(site + page.name, "--max-pages", "1"),
            "wget2 + html-to-markdown": commands.wget2_and_convert(site + page.name),
        }
        report.compare(job, saves(text, times), tools)


def _download(report: Report, megabytes: int) -> None:
    path, random = inputs.new_path("download.bin"), Random(0)
    with path.open("wb") as file:
        file.writelines(random.randbytes(10**6) for _ in range(megabytes))

    def whole(folder: Path) -> tuple[int, int]:
        return max(
            (saved.stat().st_size for saved in folder.rglob("download*")), default=0
        ), megabytes * 10**6

    with server.folder(path.parent) as site:
        url = site + path.name
        tools = {"archiver": commands.mirror(url, "--single"), "wget2": commands.wget2(url)}
        report.compare(f"a download of {megabytes} MB", whole, tools)
