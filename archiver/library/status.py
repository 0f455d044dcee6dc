"""What an archive holds, and what its last run changed, failed at and skipped."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from archiver.library.readback.pages import is_page
from archiver.library.summary import summarize
from archiver.model import urls
from archiver.model.crawl import Stop
from archiver.model.history import Run
from archiver.model.skips import SKIP_TEXTS, SkipText
from archiver.store import error_log, index
from archiver.store.archive import STATE_FOLDER, Archive, has_state, logs_folder, read_archive
from archiver.store.error_log import Logged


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
    runs: list[Run] = field(default_factory=list)  # those that changed a visible file, oldest first


def status(root: Path) -> Status:
    if not has_state(root):
        index.require(root)
    totals = _totals(root)
    with read_archive(root) as archive:
        if not archive or not archive.latest_run().number:
            return replace(totals, errors=_errors(error_log.read(logs_folder(root)), None))
        errors = _errors(archive.errors, archive)
        return replace(
            totals,
            last_run=_last_run(archive),
            errors=errors,
            skips=_skips(archive),
            runs=archive.history.runs(),
        )


def _totals(root: Path) -> Status:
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


def _last_run(archive: Archive) -> LastRun:
    run, summary = archive.latest_run(), summarize(archive)
    added, changed, gone = (
        archive.catalog.urls_with_change(run.number, change) for change in ("added", "changed", "gone")
    )
    counts = (run.gone_and_pruned, summary.unchanged, summary.pruned, summary.failed, summary.pending)
    return LastRun(run.finished, run.stopped, run.scope, added, changed, gone, *counts)


def _errors(logged: Iterable[Logged], archive: Archive | None) -> list[Errors]:
    by_cause = defaultdict(list)
    for error in sorted(logged, key=lambda error: error.url):
        linking = set(
            map(sys.intern, archive.references.linking_urls(urls.key(error.url)) if archive else ())
        )
        failure = Failure(error.url, error.message, sorted(linking | {error.referrer or ""} - {""}))
        by_cause[error.error_type, error.status_code].append(failure)
    groups = (Errors(*cause, len(failures), failures) for cause, failures in by_cause.items())
    return sorted(groups, key=lambda group: -group.count)


def _skips(archive: Archive) -> list[Skips]:
    by_reason = defaultdict(list)
    for entry in archive.frontier.skipped():
        text = SKIP_TEXTS.get(entry.reason) or SkipText(entry.reason)  # format 1 stores the wording
        by_reason[text.reason, text.remedy].append(urls.clean(entry.url))
    groups = (Skips(*cause, len(found), sorted(found)) for cause, found in by_reason.items())
    return sorted(groups, key=lambda group: (-group.count, group.urls[0]))
