"""Converting an archive again from its originals."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from archiver.jobs.batches import Batches, DraftOrError
from archiver.jobs.service import OPTIONS_FACT, ConversionService
from archiver.jobs.workers import open_workers
from archiver.model.blob import Blob
from archiver.model.options import settings_of
from archiver.model.saved import Revision, StoredPage
from archiver.store.archive import Archive, open_archive, require_state
from archiver.store.names import ASSET_FOLDER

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
        settings = settings_of((), (archive.facts[OPTIONS_FACT] or {}) | given)
        report = Rebuilt()
        archive.apply_staged()
        with closing(open_workers(settings.workers, settings.cluster)) as workers:
            service = ConversionService(archive, settings, workers)
            _convert_all(archive, service, report)
        archive.apply_staged()
        report.changed = archive.publish()
        if archive.latest_run().finished:
            archive.free_space()
        return report


def _convert_all(archive: Archive, service: ConversionService, report: Rebuilt) -> None:
    arrivals: SimpleQueue[Callable[[], None]] = SimpleQueue()
    batches = Batches(service.workers, arrivals.put)

    def finish(page: StoredPage, revision: Revision, body: Blob, result: DraftOrError | None) -> None:
        body.discard()
        _save(archive, page, service.finish(revision, result), report)

    def wait_for(under_way: int) -> None:
        while batches.under_way > under_way:
            batches.send()
            arrivals.get()()
            archive.commit()

    for page in archive.catalog.saved():
        if not (revision := page.revision):
            report.without_original += 1
        elif service.converts(revision.type):
            body = archive.blobs.original(revision.original, archive.scratch)
            batches.add(service.job(page.url, revision, body), partial(finish, page, revision, body))
            wait_for(_BACKLOG * service.workers.count)
        else:
            finish(page, revision, Blob(), None)
    wait_for(0)
    report.failures.sort()


def _save(archive: Archive, page: StoredPage, revision: Revision, report: Rebuilt) -> None:
    report.converted += bool(revision.draft)
    if revision.failure:
        report.failures.append(f"{page.url}: {revision.failure[1]}")
    if not revision.failure or page.file.startswith(ASSET_FOLDER):
        page.stale = True
        info = archive.blobs.info(revision.draft)
        archive.errors.withdraw_defects(page.key)
        archive.errors.add_defects(page.url, revision.failure, info.warnings)
        archive.catalog.stage_content(page, revision, info)
