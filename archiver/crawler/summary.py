"""What a run did, counted from the state."""

from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection
from typing import Self

from archiver.crawler.run import Run, Stop
from archiver.crawler.scope import REMEDIES, Skip
from archiver.model import limits, urls
from archiver.model.errors import ArchiverError
from archiver.store.archive import logs_folder
from archiver.store.error_log import NAME
from archiver.store.records import Records

_HINTS: dict[str, tuple[str, str]] = {
    Skip.ATTACHMENT: ("document lies outside {scope}", "documents lie outside {scope}"),
    Skip.PATH: ("link leads outside {scope}", "links lead outside {scope}"),
    Skip.SUBDOMAIN: ("link leads to a subdomain", "links lead to subdomains"),
    Skip.IMAGE_HOST: ("image is on another host", "images are on other hosts"),
    Skip.DEPTH: ("link lies deeper than the limit", "links lie deeper than the limit"),
    Skip.ROBOTS: ("URL is forbidden by robots.txt", "URLs are forbidden by robots.txt"),
    Skip.LOGIN: ("redirect leads to a login form", "redirects lead to login forms"),
}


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


def summarize(root: Path, state: Connection, run: Run) -> Summary:
    def count(query: str, *values: object) -> int:
        return int(state.execute(f"SELECT count(*) FROM {query}", values).fetchone()[0])

    changes = dict(
        state.execute(
            "SELECT change, count(*) FROM pages WHERE run = ? AND file != '' GROUP BY 1", (run.number,)
        )
    )
    skips = dict(state.execute("SELECT reason, count(*) FROM frontier WHERE state = 'skipped' GROUP BY 1"))
    failed = count(
        """(SELECT DISTINCT key FROM errors WHERE error_type != 'trap' AND NOT EXISTS (
            SELECT 1 FROM pages WHERE pages.key = errors.key AND run = ? AND file != '' AND NOT gone))""",
        run.number,
    )
    scope = urls.from_path(run.areas[0]) if len(run.areas) == 1 else "the scope"
    hints = [
        f"{skips[skip]} {wordings[skips[skip] != 1].format(scope=scope)}: {REMEDIES[skip]}"
        for skip, wordings in _HINTS.items()
        if skip in skips
    ]
    if Skip.TYPE in skips and not changes:
        hints.append(f"none of the {skips[Skip.TYPE]} files found has a wanted type: {REMEDIES[Skip.TYPE]}")
    if shells := count("errors WHERE error_type = 'needs_render' AND message LIKE '%--render%'"):
        hints.append(
            f"{shells} {'page is' if shells == 1 else 'pages are'} empty without JavaScript: --render auto"
        )
    if gone := count("pages WHERE gone"):
        hints.append(f"{gone} saved {'file is' if gone == 1 else 'files are'} gone from the site: --prune")
    return Summary(
        output=root,
        error_log=logs_folder(root) / NAME,
        scope=run.areas,
        finished=run.finished,
        stopped=run.stopped,
        added=changes.get("added", 0),
        changed=changes.get("changed", 0),
        unchanged=changes.get("unchanged", 0),
        gone=changes.get("gone", 0) + run.gone_and_pruned,
        skipped=sum(skips.values()),
        failed=failed,
        errors=count("errors"),
        pending=count("frontier WHERE state NOT IN ('done', 'skipped')"),
        pruned=run.pruned,
        records=Records(state).counts(),
        hints=hints,
    )
