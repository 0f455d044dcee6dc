"""Our matrix products are small, and BLAS's other threads would spin for longer than they help."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy  # noqa: F401  (its BLAS must be loaded before it can be found)

_environment = set(os.environ)
from threadpoolctl import ThreadpoolController  # noqa: E402

for _name in os.environ.keys() - _environment:  # it sets a variable, and the process may be our caller's
    del os.environ[_name]

_controller = cache(ThreadpoolController)
_lock = threading.RLock()  # the limit is the whole process's, so two threads would restore it out of order


@contextmanager
def one_thread() -> Iterator[None]:
    with _lock, _controller().limit(limits=1, user_api="blas"):
        yield
