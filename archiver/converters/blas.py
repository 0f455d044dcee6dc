"""Our matrix products are small, and BLAS's other threads would spin for longer than they help."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy  # noqa: F401  (its BLAS must be loaded before it can be found)
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock = threading.RLock()  # the limit is the whole process's, so two threads would restore it out of order


@contextmanager
def one_thread() -> Iterator[None]:
    with _lock, _controller().limit(limits=1, user_api="blas"):
        yield
