"""A crawl's progress and closing summary, on standard error."""

import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from archiver.api.crawling import Logged, Observer, Summary
from archiver.model import urls
from archiver.model.errors import one_line
from archiver.model.settings import Settings

if TYPE_CHECKING:
    from rich.progress import Progress

_LINE_SECONDS = 10
_RATE_SECONDS = 60
_MOST_ERRORS_SHOWN = 20
_URL_WIDTH = 22  # a full line would wrap at the "^C" of an interrupt, and stay on the screen
_LONG_AT_USUAL_PACE = 120
_STOPS = {
    "interrupt": "Interrupted",
    "max-pages": "Stopped at --max-pages",
    "max-time": "Stopped at --max-time",
    "handler": "Stopped by a handler",
}


class _Lines(Observer):
    def __init__(self, settings: Settings, brief: bool) -> None:
        self._settings = settings
        self._brief = brief
        self._last_line = time.monotonic()
        self._errors = 0
        self._recent: deque[tuple[float, int]] = deque()  # times, and the URLs done by then
        self._may_mention_pace = settings.delay_ms == Settings.delay_ms
        # While no page has been saved, an error may yet be the run's one closing line.
        self.withheld: list[str] | None = []

    def say(self, line: str) -> None:
        click.echo(line, err=True)

    def note(self, text: str) -> None:
        self.release()
        if not self._settings.quiet:
            self.say(one_line(text))

    def visited(self, url: str) -> None:
        self.release()
        if self._settings.verbose:
            self.say(url)

    def failed(self, error: Logged) -> None:
        self._errors += 1
        if self._settings.quiet:
            return
        if self._settings.verbose or self._errors <= _MOST_ERRORS_SHOWN:
            line = f"{error.error_type}: {error.url}: {error.message}"
        elif self._errors == _MOST_ERRORS_SHOWN + 1:
            line = "Further errors go to the log only"
        else:
            return
        if self.withheld is None:
            self.say(line)
        else:
            self.withheld.append(line)

    def release(self) -> None:
        lines, self.withheld = self.withheld or [], None
        for line in lines:
            self.say(line)

    def progress(self, done: int, pending: int) -> None:
        if pending > _LONG_AT_USUAL_PACE and self._may_mention_pace:
            self._may_mention_pace = False
            self.note(f"{pending} URLs are waiting, at one request a second to a host; --delay-ms sets that")
        now = time.monotonic()
        self._recent.append((now, done))
        while len(self._recent) > 2 and self._recent[1][0] < now - _RATE_SECONDS:
            self._recent.popleft()
        since, done_before = self._recent[0]
        self.show(done, pending, time_left(pending, done - done_before, now - since))

    def show(self, done: int, pending: int, left: str) -> None:
        if time.monotonic() - self._last_line >= _LINE_SECONDS and not (self._settings.quiet or self._brief):
            self._last_line = time.monotonic()
            self.say(
                f"{done} URLs done, {pending} to go, {_counted(self._errors, 'error')}{left and ', '}{left}"
            )


class _Bar(_Lines):
    def __init__(self, settings: Settings, bar: "Progress") -> None:
        super().__init__(settings, brief=False)
        self._bar = bar
        self._task = bar.add_task("", total=None)
        self._latest = ""

    def say(self, line: str) -> None:
        self._bar.console.out(line, highlight=False)

    def visited(self, url: str) -> None:
        super().visited(url)
        self._latest = urls.from_path(url)[-_URL_WIDTH:]

    def show(self, done: int, pending: int, left: str) -> None:
        errors = _counted(self._errors, "error") if self._errors else ""
        description = "  ".join(filter(None, (left, errors, self._latest)))
        self._bar.update(
            self._task, completed=done, total=done + pending, description=description, refresh=True
        )


def time_left(pending: int, done: int, seconds: float) -> str:
    """For the URLs known so far, if `done` of them took `seconds`. Empty while there is no rate to go by."""
    if not (pending and done and seconds >= 1):
        return ""
    left = pending * seconds / done
    if left < 90:
        return f"{max(left, 1):.0f} s left"
    return f"{left / 60:.0f} min left" if left < 90 * 60 else f"{left / 3600:.1f} h left"


@contextmanager
def reporter(settings: Settings, brief: bool) -> Iterator[Observer]:
    """A live bar on a terminal, and plain lines elsewhere."""
    if settings.quiet or brief or not sys.stderr.isatty():
        lines = _Lines(settings, brief)
        yield lines
    else:
        with _bar() as bar:
            lines = _Bar(settings, bar)
            yield lines
    lines.release()


def _bar() -> "Progress":
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    return progress.Progress(
        progress.BarColumn(12),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True)),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )


def summary_lines(summary: Summary) -> Iterator[str]:
    tried = summary.saved + summary.unchanged + summary.failed
    yield (
        f"{summary.saved} saved ({summary.added} added, {summary.changed} changed), "
        f"{summary.unchanged} unchanged, {summary.gone} gone, {summary.skipped} skipped, "
        f"{summary.failed} failed"
        + (f"; success rate {int(summary.success_rate * 1000) / 10:g}%" if tried else "")
    )
    if summary.pruned:
        yield f"Pruned: {_counted(summary.pruned, 'file')}"
    for dataset, count in summary.records.items():
        yield f"Records: {count} in {summary.output / 'data' / dataset}.jsonl"
    if summary.output.exists():
        yield f"Archive: {summary.output} (start at {summary.output / 'index.md'})"
    if summary.run and summary.run > 1:
        yield f"Run {summary.run}: `archiver diff {summary.output}` shows what it changed"
    if summary.errors:
        yield f"Errors: {summary.errors} in {summary.error_log}"
    for hint in summary.hints:
        yield f"Hint: {hint}"
    if summary.stopped in _STOPS:
        left = _counted(summary.pending, "URL")
        yield f"{_STOPS[summary.stopped]}, with {left} to go. Run the same command again to resume."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
