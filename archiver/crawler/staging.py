"""Staging what a crawl finds: a page's content, an alias, or a loss."""

from archiver.crawler import duplicates
from archiver.crawler.brake import Brake
from archiver.crawler.decide import Visit
from archiver.model import urls
from archiver.model.crawl import Entry, RunState, State
from archiver.model.findings import Finding
from archiver.model.saved import Revision, StoredPage
from archiver.model.url_parameters import differ_in_cache_busters
from archiver.store.archive import Archive


class Stager:
    """Changes the catalogue's staged rows, and tells the brake of each change to a saved page."""

    def __init__(self, archive: Archive, run: RunState, brake: Brake) -> None:
        self._archive = archive
        self._catalog, self._frontier = archive.catalog, archive.frontier
        self._run = run
        self._brake = brake

    def owner_of(self, page: StoredPage, revision: Revision, content_key: str) -> str:
        """The key of another saved page that stands for this content, or ""."""
        if not page.file and (owner := self._catalog.key_with_content(content_key)):
            return owner
        return duplicates.same_file(page, revision, self._catalog.with_other_query(page.key), self._run)

    def save(self, visit: Visit, revision: Revision) -> None:
        entry, page = visit.entry, visit.saved.page
        self._brake.note_content(page, revision)
        revision.needs_secret = "?" in entry.url and urls.without_secrets(entry.url) != entry.url
        page.url, page.leads_to, page.gone = urls.clean(entry.url), "", False
        self._catalog.stage_content(self._reached(page, entry), revision, visit.info)

    def save_duplicate(self, page: StoredPage, entry: Entry, owner: str) -> None:
        page.leads_to = owner
        if page.file:
            self.lose(page)
        else:
            self._catalog.stage(self._reached(page, entry))
        saved = self._catalog.get(owner) if differ_in_cache_busters(page.key, owner) else None
        if saved and saved.revision and saved.run != self._run.number:  # so it needs no request of its own
            self.confirm(saved, entry)

    def save_redirect(self, page: StoredPage, entry: Entry, target: str) -> None:
        page.revision, page.content_key, page.leads_to = None, "", urls.key(target)
        self._catalog.stage(self._reached(page, entry))

    def confirm(self, page: StoredPage, entry: Entry) -> None:
        """Another URL has given a saved page's content."""
        self._brake.note(page.key, Finding.SOUND)
        self._catalog.stage(self._reached(page, entry))

    def move(self, page: StoredPage, target: str, destination: str) -> None:
        """A saved page redirects for good to `target`, which leads to the key `destination`."""
        self._brake.note_move(page.key, self._catalog.get(destination))
        page.leads_to = urls.key(target)
        self._catalog.stage(page)
        self.lose(page)

    def lose(self, page: StoredPage) -> None:
        self._archive.records.stage(page.key, self._run.number, ())
        if page.id:
            self._catalog.stage_gone(page, self._run.number)
            self.recheck_duplicates(page.key)

    def recheck_duplicates(self, key: str) -> None:
        """Judge again the URLs that were found to equal a page before this run learned of its change."""
        for duplicate in self._catalog.duplicates_of(key):
            if (entry := self._frontier.get(duplicate.key)) and entry.state == State.DONE:
                self._frontier.reopen(entry)

    def _reached(self, page: StoredPage, entry: Entry) -> StoredPage:
        """The page, with the note that this run has come to it."""
        run = self._run
        # Other start URLs may bring a page nearer, but say nothing of how far it is from the earlier ones.
        is_nearer = entry.depth < page.depth and not run.is_single
        if not page.id or page.starts == run.starts or is_nearer or not (page.starts or run.is_single):
            page.depth, page.starts = entry.depth, run.starts
        page.run, page.tags = run.number, entry.tags.split()
        return page
