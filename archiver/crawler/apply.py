"""Carrying out the verdict on each URL, in the frontier's order."""

from collections.abc import Callable
from dataclasses import replace

from archiver.crawler import decide, duplicates, headers
from archiver.crawler.brake import Brake
from archiver.crawler.decide import Action, Copy, Verdict, Visit
from archiver.crawler.hooks import Hooks
from archiver.crawler.links import LinkFilter
from archiver.crawler.salvage import salvaged_links
from archiver.crawler.staging import Stager
from archiver.crawler.starts import Starts
from archiver.crawler.templates import TemplateLearner
from archiver.model import limits
from archiver.model.crawl import Entry, FetchResult, HandlerRequests, RunState, State, Stop
from archiver.model.findings import Finding
from archiver.model.page import IMAGE_TYPES, Link
from archiver.model.saved import Revision, StoredPage
from archiver.model.settings import Settings
from archiver.model.skips import SKIP_TEXTS, Skip
from archiver.store.archive import Archive
from archiver.store.linker import without_links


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
        starts: Starts,
        stop: Callable[[Stop], None],
    ) -> None:
        self._archive = archive
        self._catalog, self._frontier, self._blobs = archive.catalog, archive.frontier, archive.blobs
        self._run = run
        self._settings = settings
        self._observer, self._handlers = hooks.observer, hooks.handlers
        self._links, self._learner, self._brake, self._starts = links, learner, brake, starts
        self._stager = Stager(archive, run, brake)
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
            verdict = self._starts.moves.judge(visit) or verdict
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
        if verdict.opens_scope and entry.role == "start":
            self._starts.open_scope(entry, visit.info, set())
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
                    self._stager.lose(copy.page)
            case Action.KEEP if revision and verdict.page is visit.saved.page:
                self._blobs.supersede(revision.original, visit.saved.page.url, revision.fetched_at)

    def _accept(self, visit: Visit, revision: Revision) -> None:
        entry, page = visit.entry, visit.saved.page
        directives = decide.robots_directives(revision, visit.info)
        if entry.role == "start":
            if not self._starts.take_listing(entry, revision):
                self._starts.open_scope(entry, visit.info, directives)
            elif not revision.draft or revision.type == "html":  # only an llms.txt is for reading
                self._frontier.move(entry, State.SKIPPED, Skip.LISTING)
                return
        content_key = duplicates.content_key(revision, visit.info)
        if owner := self._stager.owner_of(page, revision, content_key):
            if not page.file:
                page.revision, page.content_key = revision, content_key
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
            self._stager.recheck_duplicates(page.key)
        if is_sample:
            self._learner.learn_if_enough(entry.site)

    def _note_for_links(self, visit: Visit, verdict: Verdict, new_links: list[str]) -> None:
        """Note what a page shows of the site's other URLs."""
        url, signals = visit.entry.url, visit.info.signals
        if verdict.skip == Skip.NOINDEX:
            self._links.note_noindex(url, new_links)
            self._archive.save_run(self._run)
        elif "?" in url:
            self._links.note_saved(url)
        for page_list in self._links.scope.wanted_page_lists(signals):
            if page_list not in self._run.page_lists:
                self._run.page_lists[page_list] = False
                self._archive.save_run(self._run)

    def _save(self, visit: Visit, revision: Revision) -> None:
        entry, page = visit.entry, visit.saved.page
        if page.file and revision.type not in IMAGE_TYPES:
            self._logins_in_a_row = 0
        if page.run != self._run.number or not page.file:
            self._observer.visited(page.url)
        self._stager.save(visit, revision)
        self._settle_redirects(entry, entry.key)
        warnings = filter(None, (visit.result.message, *visit.info.warnings))
        self._archive.errors.add_defects(entry.url, revision.failure, warnings, entry.referrer)

    def _save_duplicate(self, visit: Visit, owner: str) -> None:
        """The URL gives the same as a saved page, which stands for it: its links, tags and depth too."""
        entry = visit.entry
        self._stager.save_duplicate(visit.saved.page, entry, owner)
        self._settle_redirects(entry, owner)
        known = self._frontier.get(owner)
        if self._handlers and known and known.state != State.SKIPPED:
            self._links.improve(known, replace(entry, role=known.role))
        else:
            self._links.follow_links(entry, visit.info.links, visit.text)

    def _follow_redirect(self, visit: Visit) -> None:
        entry, page, target = visit.entry, visit.saved.page, visit.result.redirect
        redirected = decide.redirected_page(visit)
        if self._links.repeat_loop(entry, target):
            return
        if refusal := self._links.follow_redirect(entry, target, redirected.key if redirected else ""):
            if verdict := decide.decide_refused_redirect(visit, SKIP_TEXTS[refusal].reason):
                self._apply_verdict(visit, verdict)
        elif not redirected or not (page.file or page.leads_to):
            self._stager.save_redirect(page, entry, target)

    def _settle_redirects(self, entry: Entry, destination: str) -> None:
        """Record each hop by which a saved URL has led to the content that `destination` holds."""
        for hop, result in self._frontier.redirects(entry.redirected_page, until=entry.key):
            page = self._catalog.get_or_new(hop.url)
            verdict = decide.decide_hop(page, hop, result, destination, self._settings.force)
            match verdict.action:
                case Action.ALIAS:
                    self._stager.save_redirect(page, hop, result.redirect)
                case Action.SAVE:
                    self._stager.confirm(page, hop)
                case Action.GONE:
                    self._stager.move(page, result.redirect, destination)
                case Action.KEEP:
                    self._archive.errors.withdraw(page.key)
                    self._fail(replace(hop, role="page"), page, verdict)

    def _fail(self, entry: Entry, page: StoredPage, verdict: Verdict) -> None:
        """Log the failure. Unless the page is gone, the crawl goes on by its saved copy or its alias."""
        assert verdict.failure
        url, kind, message, status = verdict.failure
        self._archive.errors.add(url, kind, message, status, entry.referrer)
        self._brake.note(page.key, verdict.finding)
        if entry.role == "page" and verdict.action != Action.GONE:
            self._follow_saved(replace(entry, url=url), page)
        elif entry.role == "start":
            self._starts.note_failure(entry, verdict.failure)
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
