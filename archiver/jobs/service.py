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
from archiver.model.saved import Revision
from archiver.model.settings import Settings
from archiver.store.archive import Archive
from archiver.version import VERSION

OPTIONS_FACT = "conversion options"


class ConversionService:
    def __init__(self, archive: Archive, settings: Settings, workers: Workers) -> None:
        self._blobs, self._scratch = archive.blobs, archive.scratch
        self._settings = settings
        self.workers = workers
        options = asdict(settings.conversion) | {"no_doc_conversion": settings.no_doc_conversion}
        self.converter = json.dumps([VERSION, *options.values()])  # all that a draft depends on
        archive.facts[OPTIONS_FACT] = options

    def is_current(self, revision: Revision) -> bool:
        # A failure may have been a worker's bad luck, so it is tried again.
        return revision.converter == self.converter and not revision.failure

    def converts(self, type: str) -> bool:
        return type == "html" or (type in READERS and not self._settings.no_doc_conversion)

    def job(self, url: str, revision: Revision, body: Blob) -> Job:
        content_type, name = revision.headers.get("content-type", ""), urls.file_name(url)
        options = self._settings.conversion
        return Job(body, revision.type, options, urls.clean(url), name, content_type, self._scratch)

    def finish(self, revision: Revision, result: DraftOrError | None) -> Revision:
        """The revision with its new draft, or with none: if it is not converted, or if that failed."""
        revision = replace(revision, draft="", failure=[], converter=self.converter)
        if isinstance(result, ConversionError):
            revision.failure = [result.kind, str(result)]
        elif result:
            self._blobs.put_draft(result)
            revision.draft = result.name
        return revision
