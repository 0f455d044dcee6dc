"""Learning each site's template during a crawl.

A site's first pages are applied with the template that the archive had. Once there are enough, it learns
from them and converts them again. Their images wait until then, since a frame's images are not wanted.
All of this happens in the frontier's order, so it does not depend on timing.
"""

from collections.abc import Iterable

from archiver.crawler import duplicates
from archiver.crawler.links import LinkFilter
from archiver.jobs.service import ConversionService
from archiver.model.crawl import Entry, FetchResult, RunState, State
from archiver.model.saved import Revision
from archiver.model.template import SAMPLE_PAGES
from archiver.store.archive import Archive
from archiver.store.templates import SiteSample


class TemplateLearner:
    def __init__(
        self, archive: Archive, run: RunState, service: ConversionService, links: LinkFilter
    ) -> None:
        self._catalog, self._frontier, self._blobs = archive.catalog, archive.frontier, archive.blobs
        self._templates = archive.templates
        self._run, self._service, self._links = run, service, links
        self._has_learned = False  # from every open sample, as it is now
        self._complete_sites: set[str] = set()

    def add_to_sample(self, entry: Entry, revision: Revision) -> bool:
        """Note a page that is being saved. Returns whether it is in an open sample."""
        if not self._service.uses_templates or revision.type != "html" or not revision.draft:
            return False
        if entry.site in self._complete_sites or self._run.phase == "saved":
            return False
        sample = self._templates.sample(entry.site)
        if sample.run != self._run.number:
            sample = SiteSample(entry.site, self._run.number, learned_from=sample.learned_from)
        if sample.is_complete:
            self._complete_sites.add(entry.site)
            return False
        if entry.key not in sample.keys:
            sample.keys.append(entry.key)
        self._templates.put_sample(sample)
        self._has_learned = False
        return True

    def learn_if_enough(self, site: str) -> None:
        if len((sample := self._templates.sample(site)).keys) >= SAMPLE_PAGES:
            self._learn(sample, is_complete=True)

    def learn_from_rest(self, is_complete: bool) -> bool:
        """For when no URL is left, or none within the budget. Returns whether it has done anything."""
        samples = [] if self._has_learned else self._templates.open_samples(self._run.number)
        for sample in samples:
            self._learn(sample, is_complete)
        self._has_learned = True
        return bool(samples)

    def bring_up_to_date(self, head: Entry) -> tuple[Entry, FetchResult]:
        """If the head was converted with an earlier template, convert it again, and those behind it too."""
        if not self._is_outdated(head, result := self._frontier.result(head)):
            return head, result
        self._convert_again(self._frontier.waiting(head.site))
        head = self._frontier.get(head.key) or head
        return head, self._frontier.result(head)

    def _is_outdated(self, entry: Entry, result: FetchResult) -> bool:
        revision = result.revision
        return bool(
            revision and revision.draft and revision.converter != self._service.key(entry.url, revision)
        )

    def _convert_again(self, entries: Iterable[Entry]) -> None:
        """Those of them that are outdated."""
        found = ((entry, self._frontier.result(entry)) for entry in entries if entry.result)
        results = {entry.key: (entry, result) for entry, result in found if self._is_outdated(entry, result)}
        pages = (
            (key, result.url, result.revision) for key, (_, result) in results.items() if result.revision
        )
        for key, revision in self._service.convert_all(pages):
            entry, result = results[key]
            result.revision = revision
            self._frontier.complete(entry, result)

    def _learn(self, sample: SiteSample, is_complete: bool) -> None:
        self._service.learn_template(sample, is_complete)
        self._convert_again(filter(None, map(self._frontier.get, sample.keys)))
        for entry in filter(None, map(self._frontier.get, sample.keys)):
            page = self._catalog.get(entry.key)
            if not (page and page.revision):
                continue
            revision = self._frontier.result(entry).revision if entry.state == State.DONE else None
            if revision and revision.draft and revision.original == page.revision.original:
                info = self._blobs.info(revision.draft)
                if revision.converter != page.revision.converter:
                    page.content_key = duplicates.content_key(revision, info)
                    self._catalog.stage_content(page, revision, info)
            self._links.follow_images(entry, self._blobs.info(page.revision.draft).images)
