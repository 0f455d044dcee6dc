import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from archiver.jobs.workers import LocalWorkers
from archiver.model import limits
from archiver.model.errors import ConversionError
from tests.support.crawling import page


@pytest.fixture
def workers():
    with closing(LocalWorkers(1)) as workers:
        yield workers


def test_a_crash_costs_one_task(workers):
    crashing, following = workers.submit(os._exit, 9), workers.submit(abs, -1)
    with pytest.raises(ConversionError, match="crashed"):
        workers.result(crashing)
    assert workers.result(following) == 1


def test_a_task_that_hangs_is_ended(workers, monkeypatch):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0.3)
    with pytest.raises(ConversionError, match="longer than the limit") as caught:
        workers.result(workers.submit(time.sleep, 600))
    assert caught.value.kind == "too_large"
    assert workers.result(workers.submit(abs, -1)) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_task_cannot_take_more_memory_than_the_limit(workers):
    with pytest.raises(MemoryError):
        workers.result(workers.submit(bytes, limits.CONVERSION_MEMORY_BYTES))


def test_a_worker_that_is_killed_while_idle_is_replaced(workers):
    worker = psutil.Process(workers.result(workers.submit(os.getpid)))
    time.sleep(0.1)
    worker.kill()
    time.sleep(0.5)
    assert workers.result(workers.submit(abs, -1)) == 1


def test_a_script_needs_no_main_guard(serve, tmp_path):
    mirror = serve({"/": page("Home")})
    script = tmp_path / "script.py"
    script.write_text(f"import archiver\nprint(archiver.archive({mirror.site.url('/')!r}, delay_ms=0).saved)")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("1\n", "")
