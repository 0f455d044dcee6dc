"""Loopback servers, each in a process of its own, whose CPU no run is charged for."""

import multiprocessing
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tools.bench import pages


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Folder(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, *connection, latency: float, **options) -> None:
        self.latency = latency
        super().__init__(*connection, **options)

    def do_GET(self) -> None:
        time.sleep(self.latency)
        super().do_GET()

    def log_message(self, *_) -> None:
        pass


class _Generated(_Folder):
    def __init__(self, *connection, size: int) -> None:
        self.size = size
        super().__init__(*connection, latency=0)

    def do_GET(self) -> None:
        if not (found := re.fullmatch(r"/(?:index|page-(\d+))\.html", self.path)):
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        number = int(found[1] or 0)
        tag = f'"{number}"'
        unchanged = self.headers["If-None-Match"] == tag
        body = b"" if unchanged else pages.article(number, self.size).encode()
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
        self.send_header("ETag", tag)
        if body:
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def folder(root: Path, latency: float = 0):
    return serving(partial(_Folder, directory=root, latency=latency))


def generated(size: int):
    """A site of `size` articles, each made when it is asked for."""
    return serving(partial(_Generated, size=size))


@contextmanager
def serving(handler) -> Iterator[str]:
    with _Server(("127.0.0.1", 0), handler) as server:
        process = multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True)
        process.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            process.kill()
            process.join()
