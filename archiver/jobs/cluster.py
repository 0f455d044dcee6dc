"""Conversion on a Dask cluster. Bytes travel with each task, so no disk is shared."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar

from archiver.model.errors import ArchiverError, ConversionError
from archiver.model.extras import missing_extra
from archiver.version import VERSION

T = TypeVar("T")
_CONNECT_SECONDS = 5
_WORKER_SECONDS = 20


class ClusterWorkers:
    shares_disk = False

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise missing_extra("--cluster", "cluster") from None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ArchiverError(f"cannot reach the Dask scheduler at {address}: {error}") from error
        try:
            self._check_workers(address)
        except ArchiverError:
            self._client.close()
            raise
        self.count: int = sum(self._client.nthreads().values())
        self._executor = self._client.get_executor(pure=False)
        self._closed = threading.Event()
        self._failure = "the connection to the Dask scheduler was lost"
        threading.Thread(target=self._watch_workers, daemon=True).start()

    def _watch_workers(self) -> None:
        """Dask keeps a task for ever when no worker is left. Closing the client cancels it."""
        seconds_without = 0
        while seconds_without < _WORKER_SECONDS:
            if self._closed.wait(1):
                return
            try:
                seconds_without = 0 if self._client.nthreads() else seconds_without + 1
            except Exception:  # the client is closing, or has lost the scheduler, and cancels its tasks
                return
        self._failure = (
            f"the Dask scheduler has had no workers for {_WORKER_SECONDS} s: start one, and run again"
        )
        self._client.close()

    def _check_workers(self, address: str) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise ArchiverError(f"the Dask scheduler at {address} has no workers") from None
        # A lambda travels as code, so a worker that lacks archiver can still say so.
        versions = self._client.run(lambda: __import__("archiver").__version__, on_error="return")
        for worker, version in versions.items():
            if version != VERSION:
                raise ArchiverError(f"the Dask worker {worker} needs archiver {VERSION}, but has: {version}")
        if max(self._client.nthreads().values()) > 1:
            raise ArchiverError(
                "start each Dask worker with --nthreads 1: the PDF library is not thread-safe"
            )

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        if self._client.status != "running":
            raise ArchiverError(self._failure)
        future: Future[T] = self._executor.submit(function, *arguments)
        return future

    def result(self, future: Future[T]) -> T:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker as error:
            raise ConversionError("the process that was converting it crashed") from error
        except CancelledError:
            raise ArchiverError(self._failure) from None

    def close(self) -> None:
        self._closed.set()
        self._client.close()
