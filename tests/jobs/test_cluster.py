"""A real Dask scheduler and two workers, on loopback."""

import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

import archiver
from tests.support.crawling import Mirror, command, page, pdf, visible_files, word


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def cluster(tmp_path):
    from distributed import Client

    port = free_port()
    address, local = (
        f"tcp://127.0.0.1:{port}",
        ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"],
    )
    with ExitStack() as stack:

        def dask(*arguments):
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *local], cwd=tmp_path, stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        dask("scheduler", "--port", str(port))
        workers = [
            dask(
                "worker",
                address,
                "--nthreads",
                "1",
                "--no-nanny",
                "--local-directory",
                str(tmp_path / "dask"),
            )
            for _ in range(2)
        ]
        with Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_a_cluster_gives_the_same_bytes_until_its_last_worker_is_killed(
    cluster, serve, tmp_path, monkeypatch
):
    address, workers = cluster
    pages = {f"/{number}": page(word(number), "/big.csv", "/r.pdf") for number in range(60)}
    local = serve(
        pages
        | {"/": page("Home", *pages), "/big.csv": b"a,b\n" + b"1,2\n" * 600_000, "/r.pdf": pdf("Report")}
    )
    local.crawl()
    local.site.pages["/40"] = lambda _: workers[0].kill() or pages["/40"]
    remote = Mirror(local.site, tmp_path / "remote")
    remote.crawl(cluster=address)
    assert workers[0].poll() is not None
    assert visible_files(remote.root) == visible_files(local.root)

    rebuilt = archiver.rebuild(remote.root, cluster=address)
    assert (rebuilt.converted, rebuilt.changed) == (63, 0)
    (tmp_path / "r.pdf").write_bytes(pdf("Report"))
    assert (
        command("convert", tmp_path / "r.pdf", "--cluster", address).stdout
        == archiver.convert(tmp_path / "r.pdf").markdown
    )

    monkeypatch.setattr("archiver.jobs.cluster._WORKER_SECONDS", 2)
    local.site.pages["/40"] = lambda _: workers[1].kill() or page("New")
    with pytest.raises(archiver.ArchiverError, match="has had no workers"):
        remote.crawl(cluster=address)


def test_an_unreachable_scheduler_is_a_clear_error(tmp_path):
    address = f"tcp://127.0.0.1:{free_port()}"
    (tmp_path / "a.csv").write_text("a,b\n")
    done = command("convert", tmp_path / "a.csv", "--cluster", address)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith(f"archiver: cannot reach the Dask scheduler at {address}")
