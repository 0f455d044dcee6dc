"""What a run did, counted from the state."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from archiver.model import limits, urls
from archiver.model.crawl import RunState, Stop
from archiver.model.errors import ArchiverError
from archiver.model.skips import SKIP_TEXTS, Skip
from archiver.store.archive import Archive


@dataclass(frozen=True)
class Summary:
    """The counts cover the whole run, also what it did before it was resumed."""

    output: Path
    error_log: Path
    scope: list[str]
    finished: bool
    stopped: Stop  # why it is not
    added: int
    changed: int
    unchanged: int
    gone: int
    skipped: int
    failed: int  # URLs of which this run saved nothing
    errors: int  # lines in the log
    pending: int  # URLs left for the next run
    pruned: int = 0
    records: dict[str, int] = field(default_factory=dict)
    hints: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # what even a quiet run says
    run: int | None = None  # its number in the history, if it changed a visible file

    @property
    def saved(self) -> int:
        return self.added + self.changed

    @property
    def success_rate(self) -> float:
        succeeded = self.saved + self.unchanged
        return succeeded / (succeeded + self.failed) if self.failed else 1.0

    def checked(self, strict: bool) -> Self:
        """Raises if the run was interrupted or counts as failed."""
        if self.stopped == "interrupt":
            raise KeyboardInterrupt
        if self.stopped == "login":
            count = limits.LOGIN_PAGES_IN_A_ROW
            raise ArchiverError(f"{count} saved pages in a row lead to a login form: renew the login")
        if strict and self.errors:
            raise ArchiverError(f"--strict: {self.errors} error(s) were logged")
        return self


def summarize(archive: Archive) -> Summary:
    run = archive.latest_run()
    changes, skips = archive.catalog.count_changes(run.number), archive.frontier.count_skips()
    failed = archive.errors.count_failed(run.number)
    tried = failed + sum(count for change, count in changes.items() if change != "gone")
    most_failed = f"{failed} of {tried} URLs failed: see {archive.errors.path}"
    return Summary(
        output=archive.root,
        error_log=archive.errors.path,
        scope=run.scope,
        finished=run.finished,
        stopped=run.stopped,
        added=changes.get("added", 0),
        changed=changes.get("changed", 0),
        unchanged=changes.get("unchanged", 0),
        gone=changes.get("gone", 0) + run.gone_and_pruned,
        skipped=sum(skips.values()),
        failed=failed,
        errors=sum(archive.errors.count_by_kind().values()),
        pending=archive.frontier.count_left(),
        pruned=run.pruned,
        records=archive.records.counts(),
        hints=list(_hints(archive, run, skips, has_files=bool(changes))),
        warnings=archive.warnings + [most_failed] * (2 * failed > tried),
        run=archive.ended_run.number if archive.ended_run else None,
    )


def _hints(archive: Archive, run: RunState, skips: dict[str, int], has_files: bool) -> Iterator[str]:
    if (records := archive.facts["record_hints"]) and records["run"] == run.number:
        yield from records["hints"]
    scope = urls.from_path(run.scope[0]) if len(run.scope) == 1 else "the scope"
    for skip, text in SKIP_TEXTS.items():
        if text.hint and (count := skips.get(skip)):
            yield f"{count} {text.hint[count != 1].format(scope=scope)}: {text.remedy}"
    if Skip.TYPE in skips and not has_files:
        yield f"none of the {skips[Skip.TYPE]} files found has a wanted type: {SKIP_TEXTS[Skip.TYPE].remedy}"
    if not run.renders and (shells := archive.errors.count_by_kind().get("needs_render")):
        yield f"{shells} {'page is' if shells == 1 else 'pages are'} empty without JavaScript: --render auto"
    if gone := archive.catalog.count_gone():
        yield f"{gone} saved {'file is' if gone == 1 else 'files are'} gone from the site: --prune"
    for kind in ("version", "language"):
        if pages := archive.catalog.editions(kind):
            from archiver.library.editions import edition_hint  # it loads the search package

            yield from filter(None, [edition_hint(kind, pages)])
