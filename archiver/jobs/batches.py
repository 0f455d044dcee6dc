"""Conversions on their way to the workers. A task has a cost of its own, so short pages share one."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, TypeAlias

from archiver.jobs.job import Job
from archiver.jobs.parts import Parts, run_part
from archiver.jobs.workers import Workers
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.store.blobs import PackedDraft, pack

DraftOrError: TypeAlias = PackedDraft | ConversionError

_MOST_JOBS = 12
_MOST_BYTES = 500_000


class _Order(NamedTuple):
    job: Job
    done: Callable[[DraftOrError], None]


@dataclass
class _SplitOrder:
    """An order whose parts are being run."""

    order: _Order
    parts: Parts
    results: dict[int, Blob] = field(default_factory=dict)
    has_failed: bool = False


class Batches:
    """Belongs to one thread. Other threads `post` calls, which that thread must then make.

    A run of only one page converts it in this process if it is short, since a worker would cost more.
    """

    def __init__(
        self, workers: Workers, post: Callable[[Callable[[], None]], None], is_one_page: bool = False
    ) -> None:
        self._is_one_page = is_one_page
        self._workers = workers
        self._post = post
        self._waiting: deque[_Order] = deque()
        self._parts: deque[tuple[_SplitOrder, int]] = deque()
        self._tasks = 0
        self.under_way = 0

    def add(self, job: Job, done: Callable[[DraftOrError], None]) -> None:
        if self._is_one_page and _weight(job) <= _MOST_BYTES:
            result = _convert(job)
            assert not isinstance(result, Parts)
            done(result)
            return
        self._waiting.append(_Order(job, done))
        self.under_way += 1

    def send(self) -> None:
        """Give each worker a task and the next. Jobs wait, and so gather, only while all have that."""
        while self._waiting and self._tasks < 2 * self._workers.count:
            self._start(self._next_batch())
        while self._parts and self._tasks < 2 * self._workers.count:
            self._start_part(*self._parts.popleft())

    def _next_batch(self) -> list[_Order]:
        most = min(_MOST_JOBS, math.ceil(len(self._waiting) / self._workers.count))
        batch = [self._waiting.popleft()]
        size = _weight(batch[0].job)
        while len(batch) < most and (size := size + _weight(self._waiting[0].job)) <= _MOST_BYTES:
            batch.append(self._waiting.popleft())
        return batch

    def _start(self, batch: list[_Order]) -> None:
        future = self._workers.submit(_convert_all, [order.job.fit_for(self._workers) for order in batch])
        self._tasks += 1
        future.add_done_callback(lambda _: self._post(partial(self._finish, batch, future)))

    def _finish(self, batch: list[_Order], future: Future[list[DraftOrError | Parts]]) -> None:
        self._tasks -= 1
        try:
            results = self._workers.result(future)
        except ConversionError as error:
            if len(batch) > 1:  # which of them crashed or hung shows when each goes alone
                for order in batch:
                    self._start([order])
                return
            results = [error]
        for order, result in zip(batch, results, strict=True):
            if isinstance(result, Parts):
                split = _SplitOrder(order, result)
                self._parts += ((split, number) for number in range(result.count))
            else:
                self.under_way -= 1
                order.done(result)

    def _start_part(self, split: _SplitOrder, number: int) -> None:
        scratch = split.order.job.scratch if self._workers.shares_disk else None
        future = self._workers.submit(run_part, split.parts, number, scratch)
        self._tasks += 1
        future.add_done_callback(lambda _: self._post(partial(self._finish_part, split, number, future)))

    def _finish_part(self, split: _SplitOrder, number: int, future: Future[Blob]) -> None:
        self._tasks -= 1
        if split.has_failed:
            return
        try:
            split.results[number] = self._workers.result(future)
        except ConversionError as error:
            split.has_failed = True
            self._parts = deque(part for part in self._parts if part[0] is not split)
            self.under_way -= 1
            split.order.done(error)
        if len(split.results) == split.parts.count:
            job = replace(split.order.job, part_results=[split.results[n] for n in sorted(split.results)])
            self._waiting.append(_Order(job, split.order.done))


def _weight(job: Job) -> float:
    """Only a web page's size tells how long it will take."""
    return job.body.size if job.format == "html" else math.inf


def _convert_all(jobs: list[Job]) -> list[DraftOrError | Parts]:
    return list(map(_convert, jobs))


def _convert(job: Job) -> DraftOrError | Parts:
    try:
        draft = job.attempt()
    except ConversionError as error:
        return error
    if isinstance(draft, Parts):
        return draft
    draft.metadata.title = draft.metadata.title or job.name or urls.key(job.url)
    return pack(draft)
