"""Reading an archive in the browser"""

import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

from tools.bench import commands, inputs, pages, server
from tools.bench.report import Report
from tools.bench.timing import Failed, saves_pages, timed

_COLUMNS = ("archive", "request", "wall ms", "server's CPU ms", "kB")
_OPENER = build_opener(ProxyHandler({}))
_REPEATS = 5  # the kernel counts CPU time in steps of 10 ms


class _Reader:
    """A running `archiver serve`, whose requests become rows of the report."""

    def __init__(self, report: Report, label: str, archive: Path, process: subprocess.Popen) -> None:
        self._report, self._label, self._process = report, label, process
        self._wall, self._cpu = time.perf_counter(), 0.0
        self._folder = f"{process.stdout.readline().strip()}{archive.name}/"

    def time(self, job: str, *paths: str, holding: str = "<article") -> str:
        """Report the mean cost since the last row, and give the last reply."""
        replies = [_OPENER.open(urljoin(self._folder, path)).read().decode() for path in paths]
        if not all(holding in reply for reply in replies):
            raise Failed(f"{job}: a reply lacks {holding}")
        ticks = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        wall, cpu = time.perf_counter(), sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        costs = (f"{1000 * spent / len(paths):,.0f}" for spent in (wall - self._wall, cpu - self._cpu))
        size = f"{statistics.mean(map(len, replies)) / 1000:,.0f}"
        self._report.row(_COLUMNS, self._label, job, *costs, size)
        self._label, self._wall, self._cpu = "", time.perf_counter(), cpu
        return replies[-1]


@contextmanager
def _serving(report: Report, label: str, archive: Path) -> Iterator[_Reader]:
    command = commands.archiver("serve", archive, "--port", "0", "--no-browser")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield _Reader(report, label, archive, process)
        finally:
            process.terminate()


def measure(report: Report, quick: bool) -> None:
    _manual(report, quick)
    for count in (300,) if quick else (2000, 200_000):
        _many_pages(report, count)
    _large_table(report, 20_000 if quick else 380_000)


def _manual(report: Report, quick: bool) -> None:
    folder, count = inputs.manual("python3.11-doc", quick)
    with server.folder(folder if quick else folder.parent) as site:
        archive = timed(commands.mirror(site + "index.html"), saves_pages(count)).folder / "out"
    files = [file.name for file in sorted(archive.glob("*-*.md"), key=lambda file: file.stat().st_size)]
    with _serving(report, "the Python manual", archive) as reader:
        reader.time("start, and the first page", "")
        reader.time("the largest page", files[-1])
        reader.time("every tenth page", *files[::10])
        search = f"../search?q={pages.MARK if quick else 'open+file'}"
        reader.time("first search, which builds the index", search, holding="<mark>")
        reader.time("later search", *[search] * _REPEATS, holding="<mark>")


def _many_pages(report: Report, count: int) -> None:
    """Half of the pages lie in one folder, and the rest in folders of 100."""
    archive = inputs.new_path("many")
    archive.mkdir()
    files = [f"page-{number:012x}.md" for number in range(count)]
    with (archive / "index.jsonl").open("w") as index, (archive / "index.md").open("w") as contents:
        for number, file in enumerate(files):
            if number == 0 or (number >= count // 2 and number % 100 == 0):
                contents.write(f"- **folder {number}/**\n")
            contents.write(f"  - [Page {number}]({file})\n")
            index.write(_index_line(f"{number:07}", file, "html", depth=min(number, 1)))
    requested = files[:: count // 50]
    for file in requested:  # the reader opens no others
        (archive / file).write_text("# Page\n\n" + "Some *text* and a [link](#page).\n\n" * 100)
    for start in ("first start, which lists the pages", "later start"):
        with _serving(report, f"{count:,} pages", archive) as reader:
            reader.time(f"{start}, and the first page", "")
            reader.time("a page", *requested)
            reader.time("a branch of the contents", *["contents?in=1&bare"] * _REPEATS, holding="Page 1")
    with _serving(report, "", archive) as reader:
        reader.time("start, and the problems", "problems", holding="<h1>Problems")


def _large_table(report: Report, rows: int) -> None:
    archive = inputs.new_path("table")
    archive.mkdir()
    page = archive / "table-000000000000.md"
    with page.open("wb") as markdown:
        subprocess.run(commands.archiver("convert", inputs.large_csv(rows)), stdout=markdown, check=True)
    (archive / "index.jsonl").write_text(_index_line("table.csv", page.name, "csv", depth=0))
    with _serving(report, f"a table of {page.stat().st_size / 1e6:.0f} MB", archive) as reader:
        last = re.search(r'max="(\d+)"', reader.time("start, and the first part", "", holding="Next part"))[1]
        reader.time("the last part", *[f"{page.name}?part={last}"] * _REPEATS, holding=f">{rows - 1}<")
        reader.time("a full part", *[f"{page.name}?part=2"] * _REPEATS)


def _index_line(path: str, file: str, type: str, depth: int) -> str:
    row = {"url": f"https://example.com/{path}", "file": file, "type": type, "title": path, "depth": depth}
    return json.dumps(row | {"sha256": "", "fetched_at": "2024-01-01", "aliases": [], "gone": False}) + "\n"
