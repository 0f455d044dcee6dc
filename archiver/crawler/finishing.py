"""The end of a run: judge what it has staged, and then either publish that or hold it."""

from dataclasses import dataclass, replace

from archiver.crawler.brake import Brake
from archiver.crawler.hooks import Hooks
from archiver.crawler.moves import StartMoves
from archiver.model import urls
from archiver.model.crawl import RunState
from archiver.model.errors import ArchiverError, RefreshHeld
from archiver.model.settings import Settings
from archiver.store import pruning
from archiver.store.archive import Archive

_LONG_PUBLICATION = 5000  # pages
_WAY_ON = "If the site is as it should be, run again with --force. Otherwise the next run goes on as usual."


@dataclass
class Finisher:
    archive: Archive
    run: RunState
    settings: Settings
    hooks: Hooks
    brake: Brake
    moves: StartMoves

    def finish(self) -> None:
        """Raises ArchiverError if the run is held, or if no start URL could be archived."""
        run, is_guarded = self.run, not self.settings.force
        if run.finished:
            for page, url in self.moves.moved_pages():
                self.brake.note_move(page.key, self.archive.catalog.content_at(urls.key(url)))
        tally = self.brake.tally()
        if run.stopped == "no-start":
            self._without_start()
        if is_guarded and tally.has_collapsed and run.stopped != "interrupt":
            report = self.brake.report()
            run.finished, run.stopped = False, "held"
            self._drop_all()
            raise RefreshHeld([*report, _WAY_ON])
        if run.finished or not is_guarded:
            if is_guarded:
                self.brake.keep_copies_of_notices()
            self.archive.apply_staged()
            self.archive.checks.clear()
        elif not (tally.is_too_early or run.moves):
            self.archive.apply_staged(except_doubtful=True)
        self._publish()

    def _without_start(self) -> None:
        """A site that has vanished marks nothing as gone. A single page that has, is marked."""
        if self.settings.single or self.settings.force:
            self.archive.apply_staged()
            self._publish()
        self._drop_all()
        several = "no start URL could be archived; " if self.run.starts_failed > 1 else ""
        raise ArchiverError(several + self.run.first_failure)

    def _drop_all(self) -> None:
        self.archive.discard_staged()
        self.archive.save_run(self.run)
        self.archive.free_space()
        self.archive.errors.rewrite()

    def _publish(self) -> None:
        archive, run, handlers = self.archive, self.run, self.hooks.handlers
        prunes = run.finished and self.settings.prune and not run.starts_failed
        if run.finished:
            self.moves.store_roots()
            pruning.remove_outdated_aliases(archive, run.number)
        if prunes:
            run.gone_and_pruned += archive.catalog.count_changes(run.number).get("gone", 0)
            run.pruned += pruning.prune(archive, images_of=run if self.settings.wants_type("html") else None)
            if handlers:
                archive.records.remove_pageless(run.number)
        if (count := archive.count_stale()) > _LONG_PUBLICATION:
            self.hooks.observer.note(f"Writing {count} pages with their links")
        # Saved as unfinished first, so that a kill while it publishes resumes and does not refresh.
        archive.save_run(replace(run, finished=False))
        archive.publish(ignores_menus=True)
        archive.templates.publish()
        if handlers:
            handlers.publish()
        archive.end_run("crawl")
        if prunes:
            archive.history.keep_last(self.settings.keep_runs)
        archive.save_run(replace(run, stopped="") if run.finished else run)
        archive.commit()
        if run.finished:
            archive.free_space()
