"""Running a router's handlers on a page, and keeping their records."""

from typing import Any

from archiver.converters.registry import READERS
from archiver.crawler.frontier import Entry
from archiver.crawler.run import Run
from archiver.model import urls
from archiver.model.settings import ConvertOptions
from archiver.records.loading import page_of
from archiver.records.page import HandlerResult
from archiver.records.router import Router
from archiver.store.archive import Archive
from archiver.store.pages import Version


class Handlers:
    def __init__(self, router: Router, archive: Archive, run: Run, options: ConvertOptions) -> None:
        self._router = router
        self._archive = archive
        self._run = run
        self._options = options
        self._new_values: list[Any] = []

    def handle(self, entry: Entry, version: Version) -> HandlerResult | None:
        url, tags = urls.clean(entry.url), entry.tags.split()
        if version.type not in READERS or not self._router.handles(url, tags):
            return None
        body = self._archive.blobs.original(version.original, self._archive.scratch)
        content_type = version.headers.get("content-type", "")
        page = page_of(body, url, content_type, format=version.type, options=self._options, depth=entry.depth)
        outcome = self._router.handle(page, tags)
        body.discard()
        if not outcome.retry:
            self._keep(entry, outcome)
        if outcome.stop:
            self._run.stopped = "handler"
        return outcome

    def take_new_values(self) -> list[Any]:
        """What the handlers have yielded since the last call. A page handled again adds no repeats."""
        values, self._new_values = self._new_values, []
        return values

    def _keep(self, entry: Entry, outcome: HandlerResult) -> None:
        records = [(record.dataset, record.data) for record in outcome.records]
        are_new = self._archive.records.replace(entry.key, self._run.number, records)
        self._new_values += [
            record.value for record, new in zip(outcome.records, are_new, strict=True) if new
        ]
        for message in outcome.errors:
            self._archive.errors.add(entry.url, "extraction", message, None, entry.referrer)
