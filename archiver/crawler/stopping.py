"""Ending a run in good order: at Ctrl-C, or when its time is up."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from archiver.crawler.run import Run, Stop

T = TypeVar("T")
_LONGEST_WAIT = 0.1


class Stopper:
    def __init__(self, run: Run, deadline: float, wake: Callable[[], None]) -> None:
        self._run = run
        self._deadline = deadline  # on the monotonic clock
        self._wake = wake

    def stop(self, cause: Stop) -> None:
        self._run.stopped = self._run.stopped or cause
        self._wake()

    def check_deadline(self) -> None:
        if time.monotonic() >= self._deadline:
            self.stop("max-time")

    def unless_stopped(self, task: Callable[[], T]) -> T | None:
        """Do something that waits for the network, but give None as soon as the run is stopped."""
        thread = ThreadPoolExecutor(1)
        future = thread.submit(task)
        thread.shutdown(wait=False)
        while not self._run.stopped:
            if wait([future], _LONGEST_WAIT).done:
                return future.result()
            self.check_deadline()
        return None

    @contextmanager
    def taking_signals(self) -> Iterator[None]:
        """The first signal stops the run; the second has its usual effect. A program's own handlers stay."""
        usual: dict[int, Any] = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
        is_main = threading.current_thread() is threading.main_thread()
        taken = [
            number for number, handler in usual.items() if is_main and signal.getsignal(number) == handler
        ]

        def give_back() -> None:
            while taken:
                signal.signal(taken[-1], usual[taken.pop()])

        def interrupt(*_: object) -> None:
            give_back()
            self.stop("interrupt")

        for number in taken:
            signal.signal(number, interrupt)
        try:
            yield
        finally:
            give_back()
