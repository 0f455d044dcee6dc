"""Running a router's handlers on the pages of a crawl, and keeping their records."""

from collections.abc import Iterator
from typing import Any

from archiver.converters.registry import READERS
from archiver.model import urls
from archiver.model.crawl import Entry, HandlerRequests
from archiver.model.saved import Revision
from archiver.model.settings import Settings
from archiver.records.diagnosis import SkippedLink, explain_empty
from archiver.records.loading import page_of
from archiver.records.publishing import publish_datasets, router_of
from archiver.records.router import Router
from archiver.store.archive import Archive


class RecordCollector:
    """The crawler's `Handlers`, for a router or the recipe that the settings name."""

    def __init__(self, archive: Archive, settings: Settings, router: Router | None) -> None:
        self._router = router_of(settings, router, archive.root)
        self._archive = archive
        self._options = settings.conversion
        self._new_values: list[Any] = []
        self._handled_tags: set[str] = set()
        self.signature = settings.recipe.read_bytes().hex() if settings.recipe else "router"

    def handle(self, entry: Entry, revision: Revision, run: int) -> HandlerRequests:
        url, tags = urls.clean(entry.url), entry.tags.split()
        if revision.type not in READERS or not self._router.handles(url, tags):
            return HandlerRequests()
        body = self._archive.blobs.original(revision.original, self._archive.scratch)
        content_type = revision.headers.get("content-type", "")
        page = page_of(
            body, url, content_type, format=revision.type, options=self._options, depth=entry.depth
        )
        result = self._router.handle(page, tags)
        body.discard()
        self._handled_tags.update(result.tags)
        if not result.retry:
            records = [(record.dataset, record.data) for record in result.records]
            are_new = self._archive.records.stage(entry.key, run, records)
            self._new_values += [each.value for each, new in zip(result.records, are_new, strict=True) if new]
            for message in result.errors:
                self._archive.errors.add(entry.url, "extraction", message, None, entry.referrer)
        return HandlerRequests(result.follows, result.skip, result.retry, result.stop)

    def take_new_values(self) -> list[Any]:
        """A page that is handled again adds no repeats."""
        values, self._new_values = self._new_values, []
        return values

    def publish(self) -> None:
        archive = self._archive
        publish_datasets(archive)
        skipped = (
            SkippedLink(urls.clean(entry.url), entry.tags.split(), entry.reason)
            for entry in archive.frontier.skipped()
            if entry.role != "image"
        )
        hints = explain_empty(self._router, archive.records.counts(), self._all_handled_tags(), skipped)
        archive.facts["record_hints"] = {"run": archive.latest_run().number, "hints": list(hints)}

    def _all_handled_tags(self) -> Iterator[str]:
        """Also those from before the run was resumed."""
        yield from self._handled_tags
        for page in self._archive.catalog.saved():
            if page.type in READERS:
                yield from (route.tag for route in self._router.routes_for(page.url, page.tags))
