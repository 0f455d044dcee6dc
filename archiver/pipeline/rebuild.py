"""Converting an archive again from its originals."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from archiver import database
from archiver.blob import Blob
from archiver.options import settings_of
from archiver.page import Draft
from archiver.pipeline.crawl.run import Run
from archiver.pipeline.drafting import OPTIONS_FACT, Drafter
from archiver.pipeline.workers import ahead, open_workers
from archiver.store.archive import Archive, open_archive, require_state
from archiver.store.names import ASSET_FOLDER
from archiver.store.pages import StoredPage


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
            for page, body, future in ahead(_started(archive, drafter), 8 * workers.count):
                _finish(archive, drafter, page, future, report)
                body.discard()
        report.changed = archive.publish()
        if Run.latest(archive.state).finished:
            archive.tidy()
        return report


def _started(archive: Archive, drafter: Drafter) -> Iterator[tuple[StoredPage, Blob, Future[Draft] | None]]:
    for page in archive.pages.where("file != '' AND version != ''"):
        assert page.version
        if drafter.converts(page.version.type):
            body = archive.blobs.original(page.version.original, archive.scratch)
            yield page, body, drafter.start(page.url, page.version, body)
        else:
            yield page, Blob(), None


def _finish(
    archive: Archive, drafter: Drafter, page: StoredPage, future: Future[Draft] | None, report: Rebuilt
) -> None:
    assert page.version
    version = drafter.finish(page.url, page.version, future)
    report.converted += bool(version.draft)
    if version.failure:
        report.failures.append(f"{page.url}: {version.failure[1]}")
    if not version.failure or page.file.startswith(ASSET_FOLDER):
        page.stale = True
        outline = archive.blobs.outline(version.draft)
        archive.errors.withdraw_defects(page.key)
        archive.errors.add_defects(page.url, version.failure, outline.warnings)
        archive.pages.save(page, version, outline)
    archive.state.commit()
