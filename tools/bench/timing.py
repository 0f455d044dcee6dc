"""The one way of timing: a whole process, in an empty folder, whose output is then checked."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).with_name("scripts")
MOST_RUNS = 5
ENOUGH_SECONDS = 0.5

# No proxy may take a request off loopback, and markitdown's onnxruntime may not report home.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
_ENVIRONMENT["ORT_DISABLE_TELEMETRY"] = "1"

Command = list[str | Path]
# From a run's folder, with its files `stdout` and `stderr`: how much was made, and how much should be.
Check = Callable[[Path], tuple[int, int]]


@dataclass(frozen=True)
class Run:
    folder: Path
    wall: float
    cpu: float  # of the whole process tree
    peak_mb: float  # of its largest process
    main_mb: float  # of its first process, sampled


class Failed(Exception):
    """A run that gives no figure."""


def timed(command: Command, check: Check, *, once: bool = False) -> Run:
    """Short runs are repeated and the fastest counts, unless the first changes what the next would do."""
    runs = [_run(command, check)]
    while not once and len(runs) < MOST_RUNS and sum(run.wall for run in runs) < ENOUGH_SECONDS:
        runs.append(_run(command, check))
    return min(runs, key=lambda run: run.wall)


def _run(command: Command, check: Check) -> Run:
    folder = Path(tempfile.mkdtemp())
    with (folder / "stdout").open("wb") as stdout, (folder / "stderr").open("wb") as stderr:
        ended = subprocess.run(
            [sys.executable, "-IS", SCRIPTS / "stopwatch.py", "cost.json", *command],
            cwd=folder,
            env=_ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
        )
    if ended.returncode:
        last_line = (folder / "stderr").read_text("utf-8", "replace").strip().rpartition("\n")[2]
        raise Failed(f"exit status {ended.returncode}: {last_line[:120]}")
    made, wanted = check(folder)
    if made < wanted:
        raise Failed(f"incomplete: {made:,} of {wanted:,}")
    return Run(folder, **json.loads((folder / "cost.json").read_text()))


def prints(text: str, times: int = 1, stream: str = "stdout") -> Check:
    return lambda folder: ((folder / stream).read_bytes().count(text.encode()), times)


def saves(text: str, times: int = 1) -> Check:
    return lambda folder: (sum(page.read_bytes().count(text.encode()) for page in _pages(folder)), times)


def saves_pages(count: int) -> Check:
    return lambda folder: (sum(page.stat().st_size > 0 for page in _pages(folder)), count)


def _pages(folder: Path) -> list[Path]:
    return [page for page in (folder / "out").rglob("*.md") if page != folder / "out/index.md"]
