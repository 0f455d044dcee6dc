"""Running a router's handlers on the pages of a crawl, and keeping their records."""

from typing import Any

from archiver.converters.registry import READERS
from archiver.model import urls
from archiver.model.crawl import Entry, HandlerRequests
from archiver.model.saved import Revision
from archiver.model.settings import Settings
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
        publish_datasets(self._archive)
