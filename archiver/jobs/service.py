"""From an original to a stored draft. Crawling and rebuilding share this."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import cached_property, lru_cache, partial
from queue import SimpleQueue
from typing import TypeVar

from archiver.converters.registry import READERS
from archiver.jobs.batches import Batches, DraftOrError
from archiver.jobs.job import Job
from archiver.jobs.learning import learn
from archiver.jobs.workers import Workers
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.saved import Revision
from archiver.model.settings import Settings
from archiver.model.template import SiteTemplate
from archiver.store.archive import Archive
from archiver.store.templates import SiteSample
from archiver.version import VERSION

T = TypeVar("T")
OPTIONS_FACT = "conversion options"
_BACKLOG = 24  # originals that are read ahead, for each worker


class ConversionService:
    def __init__(self, archive: Archive, settings: Settings, workers: Workers) -> None:
        self._blobs, self._scratch = archive.blobs, archive.scratch
        self._catalog, self._templates = archive.catalog, archive.templates
        self._settings = settings
        self.workers = workers
        options = asdict(settings.conversion) | {"no_doc_conversion": settings.no_doc_conversion}
        self.converter = json.dumps([VERSION, *options.values()])
        self.uses_templates = settings.conversion.uses_templates
        self._template_of = lru_cache(256)(self._templates.current)
        archive.facts[OPTIONS_FACT] = options

    def key(self, url: str, revision: Revision) -> str:
        """All that a draft depends on besides its original: the version, the options and the template."""
        template = self._template(url, revision)
        return self.converter + (template.digest if template else "")

    def is_current(self, url: str, revision: Revision) -> bool:
        # A failure may have been a worker's bad luck, so it is tried again.
        if revision.converter != self.key(url, revision) or revision.failure:
            return False
        return not (
            revision.type == "pdf" and self._blobs.info(revision.draft).signals.lacks_ocr and self._has_ocr
        )

    @cached_property
    def _has_ocr(self) -> bool:
        from archiver.converters.readers.pdf.ocr.recognition import recogniser_for  # slow to import

        return bool(recogniser_for(self._settings.conversion.ocr_language))

    def _may_hold_ocr_text(self, url: str, revision: Revision) -> bool:
        """Whether the URL's saved Markdown is from OCR, or is from a clone or an older version and may be."""
        page = self._catalog.get(urls.key(url))
        if not page or not page.file.endswith(".md"):
            return False
        if not page.revision:
            return True
        saved = self._blobs.info(page.revision.draft).signals
        return not saved.lacks_ocr and (saved.is_recognised or page.revision.original == revision.original)

    def converts(self, type: str) -> bool:
        return type == "html" or (type in READERS and not self._settings.no_doc_conversion)

    def begin(self, url: str, revision: Revision) -> Revision:
        """The revision without its draft, and with the key of a `job` that is made now."""
        return replace(revision, draft="", failure=[], converter=self.key(url, revision))

    def job(self, url: str, revision: Revision, body: Blob) -> Job:
        content_type = revision.headers.get("content-type", "")
        name = revision.given_name or urls.file_name(url)
        template = self._template(url, revision)
        job = Job(
            body, revision.type, self._settings.conversion, urls.clean(url), name, content_type, self._scratch
        )
        if revision.type == "pdf":
            return replace(job, requires_ocr=self._may_hold_ocr_text(url, revision))
        return replace(job, template=template.for_page(urls.key(url))) if template else job

    def finish(self, revision: Revision, result: DraftOrError) -> Revision:
        """The revision from `begin`, with its new draft or its failure."""
        if isinstance(result, ConversionError):
            return replace(revision, failure=[result.kind, str(result)])
        self._blobs.put_draft(result)
        return replace(revision, draft=result.name)

    def convert_all(self, pages: Iterable[tuple[T, str, Revision]]) -> Iterator[tuple[T, Revision]]:
        """Convert stored originals, each given with a label and its URL. The results come in any order."""
        arrivals: SimpleQueue[Callable[[], None]] = SimpleQueue()
        batches = Batches(self.workers, arrivals.put)
        done: list[tuple[T, Revision]] = []

        def finish(label: T, revision: Revision, body: Blob, result: DraftOrError) -> None:
            body.discard()
            done.append((label, self.finish(revision, result)))

        def wait_for(under_way: int) -> Iterator[tuple[T, Revision]]:
            while batches.under_way > under_way:
                batches.send()
                arrivals.get()()
                yield from done
                done.clear()

        for label, url, stored in pages:
            revision = self.begin(url, stored)
            if draft := self._adapted_draft(url, stored):
                yield label, replace(revision, draft=draft)
            elif self.converts(revision.type):
                body = self._blobs.original(revision.original, self._scratch)
                batches.add(self.job(url, revision, body), partial(finish, label, revision, body))
                yield from wait_for(_BACKLOG * self.workers.count)
            else:
                yield label, revision
        yield from wait_for(0)

    def _adapted_draft(self, url: str, stored: Revision) -> str:
        """A draft from before the template, if that can change only its description. Else ""."""
        template = self._template(url, stored)
        if not template or template.slots or not stored.draft or stored.converter != self.converter:
            return ""
        info = self._blobs.info(stored.draft)
        if template.is_named_in(info.metadata.title):
            return ""
        declared = (info.metadata.description, info.signals.other_description)
        description = template.for_page(urls.key(url)).own_description(declared)
        if description == info.metadata.description:
            return stored.draft
        return self._blobs.copy_draft(stored.draft, replace(info.metadata, description=description))

    def learn_template(self, sample: SiteSample, is_complete: bool) -> None:
        """Learn from the sample, unless nothing has changed. The settled template stays while it fits."""
        stored = filter(None, map(self._catalog.get, sample.keys))
        pages = [
            (page.url, page.revision) for page in stored if page.revision and page.revision.type == "html"
        ]
        template = self._templates.settled(sample.site)
        if sample.learned_from != _inputs_digest(pages, template):
            jobs = {
                urls.key(url): self.job(url, revision, self._blobs.original(revision.original, self._scratch))
                for url, revision in pages
            }
            template = learn(self.workers, jobs, template)
            for job in jobs.values():
                job.body.discard()
        learned_from = _inputs_digest(pages, template)
        self._templates.put_sample(replace(sample, is_complete=is_complete, learned_from=learned_from))
        self._templates.put(sample.site, template, is_settled=is_complete)
        self._template_of.cache_clear()

    def _template(self, url: str, revision: Revision) -> SiteTemplate | None:
        return self._template_of(urls.site(url)) if self.uses_templates and revision.type == "html" else None


def _inputs_digest(pages: list[tuple[str, Revision]], template: SiteTemplate | None) -> str:
    inputs = [VERSION, template and template.digest, *(revision.original for _, revision in pages)]
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16]
