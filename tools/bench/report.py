"""Markdown tables, printed a job at a time."""

import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable
from importlib.metadata import distributions

from tools.bench.timing import ENOUGH_SECONDS, MOST_RUNS, Check, Command, Failed, Run, timed

_TOOLS = "archiver firecrawl-anydoc html-to-markdown liteparse markitdown openpyxl scrapy trafilatura".split()
_COLUMNS = ("job", "tool", "wall s", "CPU s", "peak MB", "× wall", "× CPU", "× memory", "note")


def preface() -> str:
    hardware = subprocess.check_output(["lscpu"], text=True, env=os.environ | {"LC_ALL": "C"})
    model = re.search(r"Model name: +(.*)", hardware)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    installed = {package.name.lower().replace("_", "-"): package.version for package in distributions()}
    versions = ", ".join(f"{name} {installed[name]}" for name in _TOOLS if name in installed)
    return f"""\
Hardware: {len(os.sched_getaffinity(0))} cores of {model[1] if model else "unknown make"} \
({platform.machine()}), {memory / 1e9:.0f} GB, Linux. Load average at the start: {os.getloadavg()[0]:.1f}.
Python {platform.python_version()}, {versions}.

Each row is a whole process, start-up included, whose output was checked to be complete. CPU is that of the
process tree, and peak memory that of its largest process.
A short run is repeated for {ENOUGH_SECONDS} s, {MOST_RUNS} times at most, and the fastest counts.
A × column is the row's figure over that of the job's first row: above 1, the first row is ahead.
The fastest of a job's other tools is in bold."""


class Report:
    def __init__(self) -> None:
        self.failures: list[str] = []  # of archiver; a peer's failure is only a result
        self._columns: tuple[str, ...] = ()

    def heading(self, title: str) -> None:
        print(f"\n## {title}\n", flush=True)
        self._columns = ()

    def row(self, columns: tuple[str, ...], *cells: str) -> None:
        """A table's first row brings its header with it."""
        if self._columns and columns != self._columns:
            print()
        lines = [cells] if columns == self._columns else [columns, ("---",) * len(columns), cells]
        self._columns = columns
        for line in lines:
            print("|", " | ".join(cell.replace("|", r"\|") for cell in line), "|", flush=True)

    def compare(
        self,
        job: str,
        check: Check,
        tools: dict[str, Command],
        *,
        note: Callable[[Run], str] = lambda run: "",
        once: bool = False,
    ) -> Run | None:
        """Time each tool on one job, and give the first one's run."""
        runs: dict[str, Run] = {}
        faults: dict[str, Failed] = {}
        for name, command in tools.items():
            try:
                runs[name] = timed(command, check, once=once)
            except Failed as fault:
                faults[name] = fault
        self.failures += [f"{job}, {name}: {faults[name]}" for name in faults if _is_ours(name)]
        first = runs.get(next(iter(tools)))
        fastest = min((name for name in runs if not _is_ours(name)), key=lambda n: runs[n].wall, default="")
        for place, name in enumerate(tools):
            run = runs.get(name)
            cells = [*_figures(run, first), note(run)] if run else [""] * 6 + [f"`{faults[name]}`"]
            self.row(_COLUMNS, "" if place else job, f"**{name}**" if name == fastest else name, *cells)
        return first

    def finish(self) -> None:
        if self.failures:
            sys.exit("\n".join(["archiver failed:", *self.failures]))


def _is_ours(name: str) -> bool:
    return name.startswith("archiver")


def _figures(run: Run, first: Run | None) -> list[str]:
    costs = [f"{run.wall:.3f}", f"{run.cpu:.3f}", f"{run.peak_mb:,.0f}"]
    if not first or run is first:
        return [*costs, "", "", ""]
    ratios = run.wall / first.wall, run.cpu / first.cpu, run.peak_mb / first.peak_mb
    return costs + [f"{ratio:.2f}" for ratio in ratios]
