"""What the answer to each start URL means for the run: a root of the scope, a listing, or a failure."""

from collections.abc import Callable

from archiver.crawler.decide import Failure
from archiver.crawler.moves import StartMoves
from archiver.crawler.scope import Scope
from archiver.crawler.sitemaps import is_listing
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.crawl import Entry, RunState
from archiver.model.saved import DraftInfo, Revision
from archiver.model.settings import Settings
from archiver.store.archive import Archive

_LISTING_TYPES = ("xml", "gz", "txt", "md", "html")


class Starts:
    def __init__(
        self, archive: Archive, run: RunState, settings: Settings, scope: Scope, note: Callable[[str], None]
    ) -> None:
        self._archive = archive
        self._run = run
        self._is_single = settings.single
        self._scope = scope
        self._note = note
        self.moves = StartMoves(archive, run, settings)

    def open_scope(self, entry: Entry, info: DraftInfo, directives: set[str]) -> None:
        self.moves.remember_root(entry, root := self.moves.root_of(entry, info))
        for added in filter(self._scope.add_root, (*self._run.kept_roots, root)):
            self._run.scope_roots.append(added)
            if not self._is_single:
                self._note(f"Scope: {added}")
        self._run.start_directives = sorted({*self._run.start_directives, *directives})
        self._count_answer()

    def take_listing(self, entry: Entry, revision: Revision) -> bool:
        """If the URL has given a sitemap or the like, leave that for the seeder to read, and say so."""
        if self._is_single or revision.type not in _LISTING_TYPES:
            return False
        opening = next(self._archive.blobs.original_chunks(revision.original), b"")
        if not is_listing(entry.url, Blob(opening)):
            return False
        self._run.start_listings.append(entry.url)
        self._count_answer()
        return True

    def note_failure(self, entry: Entry, failure: Failure) -> None:
        url, kind, message, _ = failure
        if kind == "network" and url.startswith("https:") and ":" in entry.site:
            message += " (if that port speaks plain HTTP, start the URL with http://)"
        self._run.starts_failed += 1
        self._run.first_failure = self._run.first_failure or f"{urls.clean(url)}: {message}"
        self._archive.save_run(self._run)

    def _count_answer(self) -> None:
        self._run.starts_answered += 1
        self._archive.save_run(self._run)
