"""Refreshes and their history, on a generated site"""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from tools.bench import commands, pages, server
from tools.bench.commands import api, archiver
from tools.bench.report import Report
from tools.bench.timing import Check, Command, prints, saves_pages, timed

_HELD = """
try:
    archiver.archive({url!r}, output={archive!r}, delay_ms=0)
except archiver.RefreshHeld:
    print("held")"""


def measure(report: Report, quick: bool) -> None:
    for size in (40,) if quick else (1_000, 10_000):
        _measure(report, size)


def _measure(report: Report, size: int) -> None:
    def once(job: str, check: Check, command: Command | None, call: str = "") -> None:
        tools = ({"archiver": command} if command else {}) | ({"archiver, API": api(call)} if call else {})
        report.compare(f"{size:,} pages: {job}", check, tools, once=True)

    folder, all_changed = Path(tempfile.mkdtemp()), prints(f"{size} changed", stream="stderr")
    with server.folder(folder) as site:
        url = site + "index.html"
        _write(folder, size, lambda number: pages.article(number, size))
        archive = str(timed(commands.mirror(url), saves_pages(size), once=True).folder / "out")
        refresh = commands.mirror(url, output=archive)
        once("unchanged refresh", prints(f"{size} unchanged", stream="stderr"), refresh)
        _write(folder, size, lambda number: pages.article(number, size).replace("<p>On ", "<p>Still on "))
        once("refresh, every page changed", all_changed, refresh)
        _write(folder, size, lambda _: pages.web_page("For sale", "<p>This domain is for sale.", menu=""))
        once("held refresh", prints("held"), None, _HELD.format(url=url, archive=archive))
    listing = f"print(*(file.diff for file in archiver.diff({archive!r}).files))"
    once("diff of every page", prints("+Still on ", size), archiver("diff", archive), listing)
    undoing = f"print(archiver.restore({archive!r}, run=2).run.changed, 'changed', file=sys.stderr)"
    once("restore of every page", all_changed, archiver("restore", archive, "--run", "1"), undoing)
    shutil.rmtree(archive)


def _write(folder: Path, size: int, html: Callable[[int], str]) -> None:
    """Each edition is a minute later than the last, since Last-Modified counts whole seconds."""
    first = folder / pages.file_name(0)
    time = first.stat().st_mtime + 60 if first.exists() else 1e9
    for number in range(size):
        (path := folder / pages.file_name(number)).write_text(html(number))
        os.utime(path, (time, time))
