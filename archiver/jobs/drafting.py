"""From an original to a stored draft. Crawling and rebuilding share this."""

import json
from dataclasses import asdict, replace

from archiver.converters.registry import READERS
from archiver.jobs.batches import DraftOrError
from archiver.jobs.job import Job
from archiver.jobs.workers import Workers
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.settings import Settings
from archiver.store import database
from archiver.store.archive import Archive
from archiver.store.pages import Version
from archiver.version import VERSION

OPTIONS_FACT = "conversion options"


class Drafter:
    def __init__(self, archive: Archive, settings: Settings, workers: Workers) -> None:
        self._archive = archive
        self._settings = settings
        self.workers = workers
        self._options = asdict(settings.conversion) | {"no_doc_conversion": settings.no_doc_conversion}
        self.converter = json.dumps([VERSION, *self._options.values()])

    def remember_options(self) -> None:
        database.set_fact(self._archive.state, OPTIONS_FACT, self._options)

    def is_current(self, version: Version) -> bool:
        # A failure may have been a worker's bad luck, so it is tried again.
        return version.converter == self.converter and not version.failure

    def converts(self, type: str) -> bool:
        return type == "html" or (type in READERS and not self._settings.no_doc_conversion)

    def job(self, url: str, version: Version, body: Blob) -> Job:
        content_type = version.headers.get("content-type", "")
        options, scratch = self._settings.conversion, self._archive.scratch
        return Job(body, version.type, options, urls.clean(url), urls.file_name(url), content_type, scratch)

    def finish(self, version: Version, result: DraftOrError | None) -> Version:
        """The version with its new draft, or with none: if it is not converted, or if that failed."""
        version = replace(version, draft="", failure=[], converter=self.converter)
        if isinstance(result, ConversionError):
            version.failure = [result.kind, str(result)]
        elif result:
            self._archive.blobs.put_draft(result)
            version.draft = result.name
        return version
