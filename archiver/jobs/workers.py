"""Where conversions run: in worker processes of this machine, or on a Dask cluster."""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
import types
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, suppress
from importlib import import_module
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from archiver.model import limits
from archiver.model.errors import ConversionError

if TYPE_CHECKING:
    from pebble import ProcessPool

T = TypeVar("T")
_PR_SET_PDEATHSIG = 1
_M_ARENA_MAX = -8
_is_our_process = False


class Workers(Protocol):
    count: int
    shares_disk: bool

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]: ...

    def result(self, future: Future[T]) -> T:
        """The task's value. A worker's crash or time-out is a ConversionError."""

    def close(self) -> None:
        """Stop at once, whatever is still running."""


def open_workers(count: int | None, cluster: str = "") -> Workers:
    if cluster:
        from archiver.jobs.cluster import ClusterWorkers

        return ClusterWorkers(cluster)
    return LocalWorkers(count or cores())


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def ahead(items: Iterable[T], count: int) -> Iterator[T]:
    """The items, each drawn `count` places early: drawing one submits its task, so workers stay busy."""
    drawn: deque[T] = deque()
    for item in items:
        drawn.append(item)
        if len(drawn) > count:
            yield drawn.popleft()
    yield from drawn


class LocalWorkers:
    """A pool that starts on first use. Each task has a limit on time and memory."""

    shares_disk = True

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: ProcessPool | None = None

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        if not (self._pool and self._pool.active):  # a pool breaks if a worker is killed while idle
            self.close()
            self._pool = _new_pool(self.count)
        return self._pool.schedule(function, arguments, timeout=limits.CONVERSION_SECONDS)

    def result(self, future: Future[T]) -> T:
        from pebble import ProcessExpired

        try:
            return future.result()
        except TimeoutError:
            message = f"converting it takes longer than the limit of {limits.CONVERSION_SECONDS} s"
            raise ConversionError(message, "too_large") from None
        except (ProcessExpired, BrokenExecutor) as error:
            raise ConversionError("the process that was converting it crashed") from error

    def close(self) -> None:
        if self._pool:
            self._pool.stop()
            self._pool.join()
            self._pool = None


def _new_pool(count: int) -> "ProcessPool":
    import pebble

    pebble.CONSTS.sleep_unit = 0.01  # how late the pool notices that it has been stopped
    # A fork has our imports already. It is safe only where we know all that the process is doing.
    may_fork = sys.platform == "linux" and _is_our_process and threading.active_count() == 1
    # Once here, and not again in each worker, unless they are to help with a conversion that has begun.
    if may_fork and count > 1 and "archiver.converters.conversion" not in sys.modules:
        for module in ("archiver.converters.conversion", "archiver.converters.readers.html", "markdownify"):
            import_module(module)
    context = multiprocessing.get_context("fork") if may_fork else _Context()
    return pebble.ProcessPool(count, initializer=_prepare, initargs=(os.getpid(),), context=context)


def claim_process() -> None:
    """Say that this process runs a command of ours and nothing else."""
    global _is_our_process
    _is_our_process = True
    gc.set_threshold(20_000)  # most of what a run makes lives either a moment or to its end
    atexit.register(gc.freeze)  # spares the interpreter a last collection
    if sys.platform == "linux":
        import ctypes

        # glibc would reserve 64 MB for each fetching thread, which a `ulimit -v` soon refuses.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)


class _Process(SpawnProcess):
    def start(self) -> None:
        with ExitStack() as undo:
            # multiprocessing would run the caller's script again in the worker, if it could see one.
            undo.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
            sys.modules["__main__"] = types.ModuleType("__main__")
            if sys.platform != "win32":  # inherited, so that Ctrl-C cannot catch a worker as it starts
                before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
            super().start()


class _Context(SpawnContext):
    Process = _Process


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would wait for C code to return
    limit_process()
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)


def limit_process() -> None:
    """For a process of our own that converts: one core, and the limit on memory."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (limits.CONVERSION_MEMORY_BYTES,) * 2)
