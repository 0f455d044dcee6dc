"""Converting an archive again from its originals."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from archiver.jobs import remembering
from archiver.jobs.service import OPTIONS_FACT, ConversionService
from archiver.jobs.workers import open_workers
from archiver.model import urls
from archiver.model.saved import Revision, StoredPage
from archiver.model.settings import Settings
from archiver.model.template import FEWEST_PAGES, SAMPLE_PAGES
from archiver.store.archive import Archive, open_archive, require_state
from archiver.store.blobs import DamagedBlobError
from archiver.store.names import ASSET_FOLDER

_PAGES_IN_COMMIT = 12


@dataclass
class Rebuilt:
    converted: int = 0
    changed: int = 0  # files whose bytes differ now
    without_original: int = 0  # pages from a clone that have not been fetched since
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def rebuild(root: Path, options: Mapping[str, Any]) -> Rebuilt:
    """`options` are laid over those of the last run."""
    require_state(root)
    with open_archive(root) as archive:
        given = {name: value for name, value in options.items() if value is not None}
        settings = remembering.for_rebuild(archive, archive.facts[OPTIONS_FACT] or {}, given)
        if archive.has_staged:  # by a refresh that has not been judged
            archive.abandon_run()
        try:
            report = _rebuild(archive, settings)
        except DamagedBlobError:
            archive.repair()
            report = _rebuild(archive, settings)
        archive.templates.publish()
        archive.end_run("rebuild")
        if archive.latest_run().finished:
            archive.free_space()
        report.warnings = archive.warnings
        return report


def _rebuild(archive: Archive, settings: Settings) -> Rebuilt:
    report = Rebuilt()
    with closing(open_workers(settings.workers, settings.cluster)) as workers:
        service = ConversionService(archive, settings, workers)
        if service.uses_templates:
            _learn_templates(archive, service)
        _convert_all(archive, service, report)
    archive.apply_staged()
    report.changed = archive.publish()
    return report


def _learn_templates(archive: Archive, service: ConversionService) -> None:
    """Each site's sample is that of its last crawl or, if that saved too few pages, its first saved pages."""
    if is_finished := archive.latest_run().finished:
        archive.templates.load()
    first_pages: defaultdict[str, list[str]] = defaultdict(list)
    for page in archive.catalog.saved():
        keys = first_pages[urls.site(page.url)]
        if page.type == "html" and page.revision and not page.gone and len(keys) < SAMPLE_PAGES:
            keys.append(page.key)
    for site, keys in first_pages.items():
        sample = archive.templates.sample(site)
        if is_finished and len(sample.keys) < FEWEST_PAGES:
            sample.keys = keys
        service.learn_template(sample, is_finished or sample.is_complete)


def _convert_all(archive: Archive, service: ConversionService, report: Rebuilt) -> None:
    def with_originals() -> Iterator[tuple[StoredPage, str, Revision]]:
        for page in archive.catalog.saved():
            if page.revision:
                yield page, page.url, page.revision
            else:
                report.without_original += 1

    for count, (page, revision) in enumerate(service.convert_all(with_originals()), 1):
        _save(archive, page, revision, report)
        if not count % _PAGES_IN_COMMIT:
            archive.commit()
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
