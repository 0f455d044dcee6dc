import subprocess
import sys

from threadpoolctl import threadpool_info, threadpool_limits

from archiver.converters import blas


def threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_the_callers_threads_are_given_back():
    with threadpool_limits(3, "blas"):
        with blas.one_thread():
            assert threads() == {1}
        assert threads() == {3}


def test_the_callers_environment_stays():
    script = "import os; old = dict(os.environ); import archiver.converters.blas; print(old == os.environ)"
    assert subprocess.check_output([sys.executable, "-c", script], env={}, text=True) == "True\n"
