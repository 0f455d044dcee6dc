"""Settings that onnxruntime takes only from the environment."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# It would send telemetry, and take every core where pages are spread over the cores already.
_SETTINGS = {"ORT_DISABLE_TELEMETRY": "1", "ORT_INTRA_OP_NUM_THREADS": "1", "ORT_INTER_OP_NUM_THREADS": "1"}
_lock = threading.Lock()


@contextmanager
def offline_on_one_thread() -> Iterator[None]:
    """For importing onnxruntime and loading a model. The caller's environment is restored afterwards."""
    with _lock:
        before = {name: os.environ[name] for name in _SETTINGS if name in os.environ}
        os.environ.update(_SETTINGS)
        try:
            yield
        finally:
            for name in _SETTINGS:
                del os.environ[name]
            os.environ.update(before)
