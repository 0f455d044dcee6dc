"""The crawl's loop: apply what is complete, commit, start more, and wait."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from archiver.crawler.collector import Collector
from archiver.crawler.effects import Effects
from archiver.crawler.frontier import Entry, Frontier, State
from archiver.crawler.observer import Observer
from archiver.crawler.outcome import Outcome
from archiver.crawler.publishing import Publisher
from archiver.crawler.run import Run
from archiver.crawler.scouting import Scout
from archiver.crawler.seeding import Seeder
from archiver.crawler.stopping import Stopper
from archiver.model.settings import Settings
from archiver.store.archive import Archive

_APPLIED_AT_ONCE = 16  # before the connections get new work
_PROGRESS_SECONDS = 0.25


@dataclass
class Loop:
    archive: Archive
    run: Run
    settings: Settings
    frontier: Frontier
    seeder: Seeder
    collector: Collector
    effects: Effects
    stopper: Stopper
    observer: Observer
    scout: Scout | None
    one_by_one: bool  # fetch only the frontier's head

    def __post_init__(self) -> None:
        self._holding = False  # pages beyond the budget
        self._done = 0
        self._next_progress = 0.0
        self._publisher = Publisher(self.archive)

    def turns(self) -> Iterator[None]:
        """Yields after each commit, until the run is finished or stopped."""
        while not self.run.stopped:
            head = self._apply_complete()
            if not head and not self.run.stopped:
                self.run.finished = not self._holding
                self.run.stopped = "max-pages" if self._holding else ""
            self.archive.state.commit()
            yield
            if not head or self.run.stopped:
                break
            self._dispatch(head)
            is_publishing = self._publisher.step()
            self.collector.take_arrivals(wait=head.state != State.COMPLETE and not is_publishing)
            self._keep_time()
        if self.run.stopped == "max-time" and not self._done:
            self._charge_head()

    def _apply_complete(self) -> Entry | None:
        """Apply outcomes in order, and return the entry whose turn is next."""
        for _ in range(_APPLIED_AT_ONCE):
            head = self._head()
            if not head or head.state != State.COMPLETE or self.run.stopped:
                return head
            self.effects.apply(head)
            self._done += 1
        return self._head()

    def _head(self) -> Entry | None:
        while True:
            if self._pages_left() <= 0:
                self._holding |= self.frontier.hold_pages()
            head = self.frontier.head()
            if self.run.stopped or self._holding or not self.seeder.advance(head):
                return head

    def _pages_left(self) -> float:
        return (self.settings.max_pages or math.inf) - len(self.effects.counted)

    def _dispatch(self, head: Entry) -> None:
        if head.state == State.AWAITED:
            self.collector.start(head)
        elif head.state == State.BUSY and self.scout:
            self.scout.look_past(head)
        if not self.one_by_one:
            under_way = self.frontier.pages_under_way() if self.settings.max_pages else 0
            self.collector.dispatch(max(0, self._pages_left() - under_way))

    def _keep_time(self) -> None:
        self.stopper.check_deadline()
        now = time.monotonic()
        if now >= self._next_progress:
            pending = self.frontier.pending()
            self.observer.progress(self._done, pending)
            self._next_progress = now + max(_PROGRESS_SECONDS, 100 * (time.monotonic() - now))
            self._publisher.consider(self._done, pending, has_time=self.collector.waits_for_network)

    def _charge_head(self) -> None:
        """A page that outlasts whole runs would hold back all behind it, so each run counts as a try."""
        head = self.frontier.head()
        if head and head.state == State.BUSY and head.role != "start":
            self.frontier.put(replace(head, retries=head.retries + 1))
            if head.retries >= self.settings.retries:
                outcome = Outcome(head.url, kind="timeout", message="no answer within --max-time")
                self.frontier.complete(head, outcome.dump())
