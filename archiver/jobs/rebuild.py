"""Converting an archive again from its originals."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from archiver.crawler.run import Run
from archiver.jobs.batches import Batches, DraftOrError
from archiver.jobs.drafting import OPTIONS_FACT, Drafter
from archiver.jobs.workers import open_workers
from archiver.model.blob import Blob
from archiver.model.options import settings_of
from archiver.store import database
from archiver.store.archive import Archive, open_archive, require_state
from archiver.store.names import ASSET_FOLDER
from archiver.store.pages import StoredPage, Version

_BACKLOG = 24  # originals that are read ahead, for each worker


@dataclass
class Rebuilt:
    converted: int = 0
    changed: int = 0  # files whose bytes differ now
    without_original: int = 0  # pages from a clone that have not been fetched since
    failures: list[str] = field(default_factory=list)


def rebuild(root: Path, options: Mapping[str, Any]) -> Rebuilt:
    """`options` are laid over those of the last run."""
    require_state(root)
    with open_archive(root) as archive:
        given = {name: value for name, value in options.items() if value is not None}
        settings = settings_of((), (database.fact(archive.state, OPTIONS_FACT) or {}) | given)
        report = Rebuilt(without_original=sum(1 for _ in archive.pages.where("file != '' AND version = ''")))
        with closing(open_workers(settings.workers, settings.cluster)) as workers:
            drafter = Drafter(archive, settings, workers)
            drafter.remember_options()
            _convert_all(archive, drafter, report)
        report.changed = archive.publish()
        if Run.latest(archive.state).finished:
            archive.tidy()
        return report


def _convert_all(archive: Archive, drafter: Drafter, report: Rebuilt) -> None:
    arrivals: SimpleQueue[Callable[[], None]] = SimpleQueue()
    batches = Batches(drafter.workers, arrivals.put)

    def finish(page: StoredPage, version: Version, body: Blob, result: DraftOrError | None) -> None:
        body.discard()
        _save(archive, page, drafter.finish(version, result), report)

    def wait_for(under_way: int) -> None:
        while batches.under_way > under_way:
            batches.send()
            arrivals.get()()
            archive.state.commit()

    for page in archive.pages.where("file != '' AND version != ''"):
        version = page.version
        assert version
        if drafter.converts(version.type):
            body = archive.blobs.original(version.original, archive.scratch)
            batches.add(drafter.job(page.url, version, body), partial(finish, page, version, body))
            wait_for(_BACKLOG * drafter.workers.count)
        else:
            finish(page, version, Blob(), None)
    wait_for(0)
    report.failures.sort()


def _save(archive: Archive, page: StoredPage, version: Version, report: Rebuilt) -> None:
    report.converted += bool(version.draft)
    if version.failure:
        report.failures.append(f"{page.url}: {version.failure[1]}")
    if not version.failure or page.file.startswith(ASSET_FOLDER):
        page.stale = True
        outline = archive.blobs.outline(version.draft)
        archive.errors.withdraw_defects(page.key)
        archive.errors.add_defects(page.url, version.failure, outline.warnings)
        archive.pages.save(page, version, outline)
