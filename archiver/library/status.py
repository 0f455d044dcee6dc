"""What an archive holds, and what its last run changed, failed at and skipped."""

import json
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from sqlite3 import Connection

from archiver.crawler.run import Run, Stop
from archiver.crawler.scope import REMEDIES
from archiver.crawler.summary import summarize
from archiver.library.readback.pages import is_page
from archiver.library.readback.state import read_state
from archiver.model import urls
from archiver.model.options import StrPath
from archiver.store import error_log, index
from archiver.store.archive import STATE_FILE, STATE_FOLDER, logs_folder
from archiver.store.error_log import ErrorLog, Logged

# A link may reach the URL through a redirect.
_LINKING = """SELECT DISTINCT url FROM refs JOIN pages ON id = source WHERE NOT gone AND key != ?1
    AND target IN (SELECT ?1 UNION ALL SELECT key FROM pages WHERE alias_of = ?1 AND alias_of != '')"""


@dataclass(frozen=True)
class LastRun:
    finished: bool
    stopped: Stop  # why it is not; "" if it is still going, or was killed
    scope: list[str]
    added: list[str]
    changed: list[str]
    gone: list[str]  # less those that it pruned, whose URLs are forgotten
    gone_and_pruned: int
    unchanged: int
    pruned: int  # also those that earlier runs found gone
    failed: int
    pending: int


@dataclass(frozen=True)
class Failure:
    url: str
    message: str
    linked_from: list[str]  # each page whose content links to it, and the one on which it was found


@dataclass(frozen=True)
class Errors:
    """The errors of one cause."""

    error_type: str
    status_code: int | None
    count: int
    failures: list[Failure]


@dataclass(frozen=True)
class Skips:
    """The URLs that were skipped for one reason."""

    reason: str
    remedy: str | None  # the option that would lift it
    count: int
    urls: list[str]


@dataclass(frozen=True)
class Status:
    pages: int  # Markdown files
    files: int  # images, and whatever else is saved as it came
    types: dict[str, int]  # the commonest first
    size: int  # bytes of all those
    state_size: int  # bytes in .archiver/
    gone: int  # pages and files that the site no longer has
    missing: list[str]  # files that index.jsonl lists and the folder lacks
    last_run: LastRun | None = None  # only the state knows this and the skips, so a git clone does not
    errors: list[Errors] = field(default_factory=list)
    skips: list[Skips] = field(default_factory=list)


def status(archive: StrPath) -> Status:
    """Describe an archive, as `archiver status` does. A run may be using it."""
    root = Path(archive)
    if not (root / STATE_FILE).is_file():
        index.require(root)
    holdings = _holdings(root)
    with read_state(root) as state:
        if not state or not (run := Run.latest(state)).number:
            return replace(holdings, errors=_errors(_logged(root), None))
        errors = _errors(ErrorLog(state, logs_folder(root)), state)
        return replace(holdings, last_run=_last_run(root, state, run), errors=errors, skips=_skips(state))


def _holdings(root: Path) -> Status:
    types: Counter[str] = Counter()
    pages = size = gone = 0
    missing = []
    for row in index.read(root) if (root / index.NAME).exists() else ():  # a first run writes it as it ends
        types[row.type] += 1
        pages += is_page(row.file)
        gone += row.gone
        for file in (row.file, *row.assets):
            try:
                size += os.stat(f"{root}/{file}").st_size
            except FileNotFoundError:
                missing.append(file)
    state_size = 0
    for path in (root / STATE_FOLDER).glob("*.db"):
        with suppress(FileNotFoundError):
            state_size += path.stat().st_size
    return Status(pages, types.total() - pages, dict(types.most_common()), size, state_size, gone, missing)


def _last_run(root: Path, state: Connection, run: Run) -> LastRun:
    summary = summarize(root, state, run)
    query = "SELECT url FROM pages WHERE run = ? AND change = ? AND file != '' ORDER BY url"
    added, changed, gone = (
        [url for (url,) in state.execute(query, (run.number, change))]
        for change in ("added", "changed", "gone")
    )
    counts = (run.gone_and_pruned, summary.unchanged, summary.pruned, summary.failed, summary.pending)
    return LastRun(run.finished, run.stopped, run.areas, added, changed, gone, *counts)


def _logged(root: Path) -> Iterator[Logged]:
    """The errors in the log beside the archive, if there is one."""
    with suppress(OSError), (logs_folder(root) / error_log.NAME).open("rb") as lines:
        for line in lines:
            with suppress(ValueError, TypeError):  # a kill may have cut the last line
                yield Logged(**json.loads(line))


def _errors(logged: Iterable[Logged], state: Connection | None) -> list[Errors]:
    by_cause = defaultdict(list)
    for error in sorted(logged, key=lambda error: error.url):
        rows = state.execute(_LINKING, (urls.key(error.url),)) if state else ()
        linking = {sys.intern(url) for (url,) in rows}
        failure = Failure(error.url, error.message, sorted(linking | {error.referrer or ""} - {""}))
        by_cause[error.error_type, error.status_code].append(failure)
    groups = (Errors(*cause, len(failures), failures) for cause, failures in by_cause.items())
    return sorted(groups, key=lambda group: -group.count)


def _skips(state: Connection) -> list[Skips]:
    by_reason = defaultdict(list)
    for reason, url in state.execute("SELECT reason, url FROM frontier WHERE state = 'skipped' ORDER BY url"):
        by_reason[reason].append(urls.clean(url))
    groups = (Skips(reason, REMEDIES.get(reason), len(found), found) for reason, found in by_reason.items())
    return sorted(groups, key=lambda group: -group.count)
