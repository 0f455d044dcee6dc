"""A start URL that leads elsewhere than it did: for a day, or because the site has moved."""

from collections.abc import Iterator
from dataclasses import replace

from archiver.crawler.comparing import Text, is_same_page
from archiver.crawler.decide import Action, Failure, Verdict, Visit
from archiver.crawler.scope import folder_of
from archiver.model import urls
from archiver.model.crawl import Entry, RunState
from archiver.model.saved import DraftInfo, StoredPage
from archiver.model.settings import Settings
from archiver.store.archive import Archive

_ROOTS_FACT = "scope roots"  # for each start URL's key: the key that it led to, and the root found there


class StartMoves:
    def __init__(self, archive: Archive, run: RunState, settings: Settings) -> None:
        self._archive, self._catalog = archive, archive.catalog
        self._run = run
        self._settings = settings
        self._has_paths = not (settings.single or settings.no_scope)
        self._roots: dict[str, list[str]] = archive.facts[_ROOTS_FACT] or {}

    def root_of(self, entry: Entry, info: DraftInfo) -> str:
        """A start page's root. It stays as it was first found, whatever the page links to today."""
        if not self._has_paths:
            return urls.origin(entry.url) + "/"
        led_to, root = self._roots.get(urls.key(entry.first_hop or entry.url), ("", ""))
        if led_to != entry.key or self._settings.reset_options:
            root = self._found_root(entry, info)
        return urls.origin(entry.url) + urls.from_path(root)

    def remember_root(self, entry: Entry, root: str) -> None:
        """It is stored once the run is applied."""
        if self._has_paths:
            self._run.start_roots[urls.key(entry.first_hop or entry.url)] = [entry.key, root]

    def store_roots(self) -> None:
        if self._run.start_roots:
            self._archive.facts[_ROOTS_FACT] = self._roots | self._run.start_roots

    def judge(self, visit: Visit) -> Verdict | None:
        """For a start URL whose redirects have led to content. Gives a verdict if that must not be taken."""
        entry = visit.entry
        start = self._catalog.applied(urls.key(entry.first_hop)) if entry.hops else None
        earlier = start and (self._catalog.applied(start.alias_of) if start.alias_of else start)
        if not (start and earlier and earlier.file and visit.result.revision) or earlier.key == entry.key:
            return None
        is_permanent = all(
            result.permanent for _, result in self._archive.frontier.redirects(start.key, entry.key)
        )
        old_root, new_root = self._earlier_root(start, earlier), self._found_root(entry, visit.info)
        is_outside = not self._settings.single and not urls.key(new_root).startswith(urls.key(old_root))
        is_same = is_same_page(
            Text.of(self._archive.text_of(earlier), earlier.url), Text.of(visit.text(), entry.url)
        )
        is_for_now = not is_permanent and earlier is start
        is_doubtful = (is_for_now or not is_same) if is_outside else (is_for_now and not is_same)
        if is_doubtful and not self._settings.force:
            where = f", outside the archive's scope {old_root}" if is_outside else " for now"
            cause = f"redirects to {urls.clean(entry.url)}{where}; nothing is taken from there (--force does)"
            return Verdict(Action.KEEP, start, Failure(start.url, "redirect", cause))
        if is_outside and not urls.key(old_root).startswith(urls.key(new_root)):
            self._run.moves.append([old_root, new_root])
            self._stage_move(old_root, new_root)
        elif not is_outside and not self._settings.single:
            self._run.kept_roots.append(old_root)
        return None

    def moved_pages(self) -> Iterator[tuple[StoredPage, str]]:
        """Each page that this run's moves have left behind, with the URL that it would have now."""
        for old_root, new_root in self._run.moves:
            for page in self._pages_under(old_root):
                yield page, new_root + page.key.removeprefix(urls.key(old_root))

    def _stage_move(self, old_root: str, new_root: str) -> None:
        for page in self._pages_under(old_root):
            leads_to = urls.key(new_root) + page.key.removeprefix(urls.key(old_root))
            self._catalog.stage_gone(replace(page, leads_to=leads_to), self._run.number)
            self._archive.records.stage(page.key, self._run.number, ())

    def _pages_under(self, root: str) -> Iterator[StoredPage]:
        for page in self._catalog.saved():
            if (
                page.key.startswith(urls.key(root))
                and page.starts in ("", self._run.starts)
                and not page.gone
            ):
                yield page

    def _found_root(self, entry: Entry, info: DraftInfo) -> str:
        return urls.origin(entry.url) + (
            folder_of(entry.url, info, entry.first_hop) if self._has_paths else "/"
        )

    def _earlier_root(self, start: StoredPage, earlier: StoredPage) -> str:
        """A clone knows only the page that the start URL led to."""
        led_to, root = self._roots.get(start.key, ("", ""))
        if self._has_paths and led_to == earlier.key:
            return root
        path = urls.split(earlier.url).path if self._has_paths else "/"
        return urls.origin(earlier.url) + path[: path.rindex("/") + 1]
