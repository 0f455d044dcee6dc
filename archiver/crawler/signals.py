"""Turning Ctrl-C and SIGTERM into an orderly stop."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def on_first_signal(stop: Callable[[], None]) -> Iterator[None]:
    """The first signal calls `stop`; the second has its usual effect. A program's own handlers stay."""
    usual: dict[int, Any] = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number, handler in usual.items() if is_main and signal.getsignal(number) == handler]

    def restore() -> None:
        while taken:
            signal.signal(taken[-1], usual[taken.pop()])

    def interrupt(*_: object) -> None:
        restore()
        stop()

    for number in taken:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        restore()
