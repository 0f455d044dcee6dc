"""Scale, on a generated site"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from tools.bench import commands, pages, server
from tools.bench.commands import archiver
from tools.bench.groups.crawl import refreshes
from tools.bench.report import Report
from tools.bench.timing import Check, Run, prints, saves_pages, timed

SIZES = (2_000, 20_000, 200_000)
_MILLION = 1_000_000
_COLUMNS = ("pages", "step", "wall s", "CPU s", "CPU ms a page", "main MB", "largest MB", "archive MB")


def measure(report: Report, quick: bool, sizes: list[int]) -> None:
    for size in sorted(sizes or ([40] if quick else SIZES)):
        projection = []
        with server.generated(size) as site:
            for step, run, archive in _steps(site + "index.html", size):
                disk_mb = _disk_mb(archive)
                times = f"{run.wall:.1f}", f"{run.cpu:.1f}", f"{run.cpu / size * 1000:.3f}"
                megabytes = (f"{figure:,.0f}" for figure in (run.main_mb, run.peak_mb, disk_mb))
                report.row(_COLUMNS, f"{size:,}", step, *times, *megabytes)
                projection.append((step, run.cpu * _MILLION / size / 60, disk_mb * _MILLION / size / 1000))
        shutil.rmtree(archive)
    report.heading(f"A million pages, projected in proportion from {size:,}")
    for step, minutes, gigabytes in projection:
        report.row(("step", "CPU minutes", "archive GB"), step, f"{minutes:,.1f}", f"{gigabytes:,.1f}")


def _steps(url: str, size: int) -> Iterator[tuple[str, Run, Path]]:
    crawl = timed(commands.mirror(url), saves_pages(size), once=True)
    archive = crawl.folder / "out"
    yield "crawl and link", crawl, archive
    rare = pages.own_word(size - 1)
    for step, command, check in (
        ("unchanged refresh", commands.mirror(url, output=archive), refreshes(archive, size)),
        ("first search", archiver("search", archive, rare), prints(f"page-{size - 1}-")),
        ("search, a word of one page", archiver("search", archive, rare), prints(f"page-{size - 1}-")),
        (
            "search, a word of every page",
            archiver("search", archive, pages.MARK),
            prints(".md", min(size, 10)),
        ),
        ("export jsonl", archiver("export", archive), _prints_lines(size)),
    ):
        yield step, timed(command, check, once=True), archive


def _prints_lines(count: int) -> Check:
    def check(folder: Path) -> tuple[int, int]:
        with (folder / "stdout").open("rb") as lines:  # gigabytes, at the largest size
            return sum(1 for _ in lines), count

    return check


def _disk_mb(archive: Path) -> float:
    return sum(path.stat().st_blocks for path in archive.rglob("*")) * 512 / 1e6
