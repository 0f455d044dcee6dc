"""Conversions on their way to the workers. A task has a cost of its own, so short pages share one."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple, TypeAlias

from archiver.jobs.job import Job
from archiver.jobs.workers import Workers
from archiver.model import urls
from archiver.model.errors import ConversionError
from archiver.store.blobs import PackedDraft, pack

DraftOrError: TypeAlias = PackedDraft | ConversionError

_MOST_JOBS = 12
_MOST_BYTES = 500_000


class _Order(NamedTuple):
    job: Job
    done: Callable[[DraftOrError], None]


class Batches:
    """Belongs to one thread. Other threads `post` calls, which that thread must then make."""

    def __init__(self, workers: Workers, post: Callable[[Callable[[], None]], None]) -> None:
        self._workers = workers
        self._post = post
        self._waiting: deque[_Order] = deque()
        self._tasks = 0
        self.under_way = 0

    def add(self, job: Job, done: Callable[[DraftOrError], None]) -> None:
        self._waiting.append(_Order(job, done))
        self.under_way += 1

    def send(self) -> None:
        """Give each worker a task and the next. Jobs wait, and so gather, only while all have that."""
        while self._waiting and self._tasks < 2 * self._workers.count:
            self._start(self._next_batch())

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

    def _finish(self, batch: list[_Order], future: Future[list[DraftOrError]]) -> None:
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
            self.under_way -= 1
            order.done(result)


def _weight(job: Job) -> float:
    """Only a web page's size tells how long it will take."""
    return job.body.size if job.format == "html" else math.inf


def _convert_all(jobs: list[Job]) -> list[DraftOrError]:
    return list(map(_convert, jobs))


def _convert(job: Job) -> DraftOrError:
    try:
        draft = job.run()
    except ConversionError as error:
        return error
    draft.metadata.title = draft.metadata.title or job.name or urls.key(job.url)
    return pack(draft)
