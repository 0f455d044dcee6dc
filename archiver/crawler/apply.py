"""Carrying out the verdict on each URL, in the frontier's order. Only this stages a crawl's changes."""

from collections.abc import Callable
from dataclasses import replace

from archiver.crawler import decide, headers
from archiver.crawler.brake import Brake
from archiver.crawler.decide import Action, Copy, Verdict, Visit
from archiver.crawler.hooks import Hooks
from archiver.crawler.links import LinkFilter
from archiver.crawler.moves import StartMoves
from archiver.crawler.salvage import salvaged_links
from archiver.crawler.scope import Scope
from archiver.crawler.sitemaps import is_listing
from archiver.crawler.templates import TemplateLearner
from archiver.model import limits, urls
from archiver.model.blob import Blob
from archiver.model.crawl import Entry, FetchResult, HandlerRequests, RunState, State, Stop
from archiver.model.findings import Finding
from archiver.model.page import IMAGE_TYPES, Link
from archiver.model.saved import DraftInfo, Revision, StoredPage
from archiver.model.settings import Settings
from archiver.model.skips import SKIP_TEXTS, Skip
from archiver.model.url_parameters import differ_in_cache_busters
from archiver.store.archive import Archive
from archiver.store.linker import without_links

_LISTING_TYPES = ("xml", "gz", "txt", "md", "html")


class VerdictApplier:
    def __init__(
        self,
        archive: Archive,
        run: RunState,
        settings: Settings,
        hooks: Hooks,
        links: LinkFilter,
        learner: TemplateLearner,
        brake: Brake,
        moves: StartMoves,
        stop: Callable[[Stop], None],
    ) -> None:
        self._archive = archive
        self._catalog, self._frontier, self._blobs = archive.catalog, archive.frontier, archive.blobs
        self._run = run
        self._settings = settings
        self._observer, self._handlers = hooks.observer, hooks.handlers
        self._links, self._learner, self._brake, self._moves = links, learner, brake, moves
        self._scope: Scope = links.scope
        self._stop = stop
        self._logins_in_a_row = 0
        self.counted: set[str] = set()  # the pages that count against --max-pages

    def apply(self, entry: Entry, result: FetchResult) -> None:
        """An entry may be applied again, when it is found to be nearer or gets a new tag."""
        visit = self._load(entry, result)
        self._frontier.move(entry, State.DONE)
        self._archive.errors.withdraw(entry.key)
        verdict = decide.decide(visit, self._settings)
        if verdict.action == Action.ACCEPT and entry.role == "start":
            verdict = self._moves.judge(visit) or verdict
        self._apply_verdict(visit, verdict)

    def _load(self, entry: Entry, result: FetchResult) -> Visit:
        entry.url = result.url
        redirected = self._catalog.get(entry.redirected_page) if entry.redirected_page else None
        draft = result.revision.draft if result.revision else ""
        info = self._blobs.info(draft)
        if result.revision and (onward := headers.refresh_url(result.revision, result.url)):
            info.links.append(Link(onward))
        if result.revision and result.revision.type == "html" and result.revision.failure:
            info.links += salvaged_links(self._blobs, result.revision, result.url)
        return Visit(
            entry,
            result,
            self._copy(self._catalog.get_or_new(entry.url)),
            self._copy(redirected) if redirected else None,
            info,
            lambda: without_links(self._blobs.opening(draft)),
            lambda: next(self._blobs.original_chunks(result.revision.original)) if result.revision else b"",
        )

    def _copy(self, page: StoredPage) -> Copy:
        draft = page.revision.draft if page.revision else ""
        return Copy(page, lambda: self._blobs.info(draft), lambda: self._archive.text_of(page))

    def _apply_verdict(self, visit: Visit, verdict: Verdict) -> None:
        entry, revision = visit.entry, visit.result.revision
        if verdict.opens_scope:
            self._open_scope(entry, visit.info, set())
        if verdict.skip:
            self._frontier.move(entry, State.SKIPPED, verdict.skip)
        if verdict.failure:
            self._fail(entry, verdict.page or visit.saved.page, verdict)
        match verdict.action:
            case Action.ACCEPT if revision:
                self._accept(visit, revision)
            case Action.SAVE if revision:
                self._save(visit, revision)
            case Action.REDIRECT:
                self._follow_redirect(visit)
            case Action.RETRY:
                self._frontier.fetch_again(replace(entry, retries=entry.retries + 1))
            case Action.GONE:
                for copy in filter(None, (visit.saved, visit.redirected)):
                    self._brake.note(copy.page.key, Finding.GONE)
                    self._lose(copy.page)
            case Action.KEEP if revision and verdict.page is visit.saved.page:
                self._blobs.supersede(revision.original, visit.saved.page.url, revision.fetched_at)

    def _accept(self, visit: Visit, revision: Revision) -> None:
        entry, page = visit.entry, visit.saved.page
        directives = decide.robots_directives(revision, visit.info)
        if not self._is_start_listing(entry, revision):
            self._open_scope(entry, visit.info, directives)
        elif not revision.draft or revision.type == "html":  # only an llms.txt is for reading
            self._frontier.move(entry, State.SKIPPED, Skip.LISTING)
            return
        content_key = decide.content_key(revision, visit.info)
        if owner := self._owner_of(page, revision, content_key):
            page.revision, page.content_key = (
                (page.revision, page.content_key) if page.file else (revision, content_key)
            )
            self._save_duplicate(visit, owner)
            return
        requests = HandlerRequests()
        if self._handlers and (requests := self._handlers.handle(entry, revision, self._run.number)).stop:
            self._stop("handler")
        # The directives count only on URLs with a query, such as a wiki's edit and history pages.
        directives = directives - set(self._run.start_directives) if "?" in entry.key else set()
        verdict = decide.decide_accepted(visit, directives, requests, self._settings)
        is_counted = not requests.retry and not (page.file and page.run == self._run.number)
        if self._settings.max_pages and is_counted and revision.type not in IMAGE_TYPES:
            self.counted.add(entry.key)
        new_links = []
        if verdict.follows_links:
            new_links = self._links.follow_links(entry, visit.info.links, visit.text, requests.follows)
        if requests.follows is None:
            self._note_for_links(visit, verdict, new_links)
        is_sample = verdict.action == Action.SAVE and self._learner.add_to_sample(entry, revision)
        if verdict.follows_images and not is_sample:
            self._links.follow_images(entry, visit.info.images)
        has_changed = verdict.action == Action.SAVE and page.content_key not in ("", content_key)
        if verdict.action == Action.SAVE:
            page.content_key = content_key
        self._apply_verdict(visit, verdict)
        if has_changed:
            self._recheck_duplicates(page.key)
        if is_sample:
            self._learner.learn_if_enough(entry.site)

    def _owner_of(self, page: StoredPage, revision: Revision, content_key: str) -> str:
        """The key of another saved page that stands for this content, or ""."""
        if not page.file and (owner := self._catalog.key_with_content(content_key)):
            return owner
        others = self._catalog.with_other_query(page.key)
        if page.file:  # it gives way only to the same file under the cache-buster that the site now uses
            others = [other for other in others if other.run == self._run.number != page.run]
            others = others if self._run.phase == "saved" else []
        found = (
            other
            for other in others
            if (other.revision.original if other.revision else other.sha256) == revision.original
        )
        return next((other.key for other in found if not other.gone), "")

    def _is_start_listing(self, entry: Entry, revision: Revision) -> bool:
        """Whether a start URL has given a sitemap or the like. The seeder then reads it."""
        if entry.role != "start" or self._settings.single or revision.type not in _LISTING_TYPES:
            return False
        if not is_listing(entry.url, Blob(next(self._blobs.original_chunks(revision.original), b""))):
            return False
        self._run.start_listings.append(entry.url)
        self._run.starts_answered += 1
        self._archive.save_run(self._run)
        return True

    def _note_for_links(self, visit: Visit, verdict: Verdict, new_links: list[str]) -> None:
        """Note what a page shows of the site's other URLs."""
        url, signals = visit.entry.url, visit.info.signals
        if verdict.skip == Skip.NOINDEX:
            self._links.note_noindex(url, new_links)
            self._archive.save_run(self._run)
        elif "?" in url:
            self._links.note_saved(url)
        if signals.page_list not in self._run.page_lists and self._scope.wants_page_list(signals):
            self._run.page_lists[signals.page_list] = False
            self._archive.save_run(self._run)

    def _save(self, visit: Visit, revision: Revision) -> None:
        entry, page = visit.entry, visit.saved.page
        if page.file and revision.type not in IMAGE_TYPES:
            self._logins_in_a_row = 0
        if page.run != self._run.number or not page.file:
            self._observer.visited(page.url)
        self._brake.note_content(page, revision)
        revision.needs_secret = "?" in entry.url and urls.without_secrets(entry.url) != entry.url
        page.url, page.leads_to, page.gone = urls.clean(entry.url), "", False
        self._catalog.stage_content(self._reached(page, entry), revision, visit.info)
        self._settle_redirects(entry, entry.key)
        warnings = filter(None, (visit.result.message, *visit.info.warnings))
        self._archive.errors.add_defects(entry.url, revision.failure, warnings, entry.referrer)

    def _save_duplicate(self, visit: Visit, owner: str) -> None:
        """The URL gives the same as a saved page, which stands for it: its links, tags and depth too."""
        entry, page = visit.entry, visit.saved.page
        page.leads_to = owner
        if page.file:
            self._lose(page)
        else:
            self._catalog.stage(self._reached(page, entry))
        saved = self._catalog.get(owner) if differ_in_cache_busters(page.key, owner) else None
        if saved and saved.revision and saved.run != self._run.number:  # so it needs no request of its own
            self._brake.note(owner, Finding.SOUND)
            self._catalog.stage(self._reached(saved, entry))
        self._settle_redirects(entry, owner)
        known = self._frontier.get(owner)
        if self._handlers and known and known.state != State.SKIPPED:
            self._links.improve(known, replace(entry, role=known.role))
        else:
            self._links.follow_links(entry, visit.info.links, visit.text)

    def _recheck_duplicates(self, key: str) -> None:
        """Judge again the URLs that were found to equal a page before this run learned of its change."""
        for duplicate in self._catalog.duplicates_of(key):
            if (entry := self._frontier.get(duplicate.key)) and entry.state == State.DONE:
                self._frontier.reopen(entry)

    def _follow_redirect(self, visit: Visit) -> None:
        entry, page, target = visit.entry, visit.saved.page, visit.result.redirect
        redirected = decide.redirected_page(visit)
        if self._links.repeat_loop(entry, target):
            return
        if refusal := self._links.follow_redirect(entry, target, redirected.key if redirected else ""):
            if verdict := decide.decide_refused_redirect(visit, SKIP_TEXTS[refusal].reason):
                self._apply_verdict(visit, verdict)
        elif not redirected or not (page.file or page.leads_to):
            self._save_redirect(page, entry, target)

    def _settle_redirects(self, entry: Entry, destination: str) -> None:
        """Record each hop by which a saved URL has led to the content that `destination` holds."""
        for hop, result in self._frontier.redirects(entry.redirected_page, until=entry.key):
            page = self._catalog.get_or_new(hop.url)
            if not page.file:
                self._save_redirect(page, hop, result.redirect)
            elif page.key == destination:  # the same content under a new URL: the first keeps the file
                self._brake.note(page.key, Finding.SOUND)
                self._catalog.stage(self._reached(page, hop))
            elif result.permanent or page.gone or (self._settings.force and hop.role == "start"):
                self._brake.note_move(page.key, self._catalog.get(destination))
                page.leads_to = urls.key(result.redirect)
                self._catalog.stage(page)
                self._lose(page)
            else:
                self._archive.errors.withdraw(page.key)
                cause = f"redirects to {result.redirect.partition('?')[0]} for now"
                self._fail(
                    replace(hop, role="page"), page, decide.keep(page, "redirect", cause, result.status)
                )

    def _save_redirect(self, page: StoredPage, entry: Entry, target: str) -> None:
        page.revision, page.content_key, page.leads_to = None, "", urls.key(target)
        self._catalog.stage(self._reached(page, entry))

    def _lose(self, page: StoredPage) -> None:
        self._archive.records.stage(page.key, self._run.number, ())
        if page.id:
            self._catalog.stage_gone(page, self._run.number)
            self._recheck_duplicates(page.key)

    def _fail(self, entry: Entry, page: StoredPage, verdict: Verdict) -> None:
        """Log the failure. Unless the page is gone, the crawl goes on by its saved copy or its alias."""
        assert verdict.failure
        url, kind, message, status = verdict.failure
        self._archive.errors.add(url, kind, message, status, entry.referrer)
        self._brake.note(page.key, verdict.finding)
        if entry.role == "page" and verdict.action != Action.GONE:
            self._follow_saved(replace(entry, url=url), page)
        elif entry.role == "start":
            if kind == "network" and url.startswith("https:") and ":" in entry.site:
                message += " (if that port speaks plain HTTP, start the URL with http://)"
            self._run.starts_failed += 1
            self._run.first_failure = self._run.first_failure or f"{urls.clean(url)}: {message}"
            self._archive.save_run(self._run)
        self._logins_in_a_row += verdict.needs_login
        if self._logins_in_a_row >= limits.LOGIN_PAGES_IN_A_ROW:
            self._stop("login")

    def _follow_saved(self, entry: Entry, page: StoredPage) -> None:
        if page.file and page.revision and not page.gone:
            copy = self._copy(page)
            self._links.follow_links(entry, copy.info().links, copy.text)
            self._links.follow_images(entry, copy.info().images)
        elif page.alias_of and (target := self._catalog.get(page.alias_of)):
            self._links.follow_in_place_of(entry, target.url)

    def _open_scope(self, entry: Entry, info: DraftInfo, directives: set[str]) -> None:
        if entry.role != "start":
            return
        self._moves.remember_root(entry, root := self._moves.root_of(entry, info))
        for added in filter(self._scope.add_root, (*self._run.kept_roots, root)):
            self._run.scope_roots.append(added)
            if not self._settings.single:
                self._observer.note(f"Scope: {added}")
        self._run.start_directives = sorted({*self._run.start_directives, *directives})
        self._run.starts_answered += 1
        self._archive.save_run(self._run)

    def _reached(self, page: StoredPage, entry: Entry) -> StoredPage:
        """The page, with the note that this run has come to it."""
        run = self._run
        # Other start URLs may bring a page nearer, but say nothing of how far it is from the earlier ones.
        is_nearer = entry.depth < page.depth and not run.is_single
        if not page.id or page.starts == run.starts or is_nearer or not (page.starts or run.is_single):
            page.depth, page.starts = entry.depth, run.starts
        page.run, page.tags = run.number, entry.tags.split()
        return page
