"""The HTTP server, on loopback."""

import errno
import logging
import os
import socket
import threading
from collections.abc import Callable, Sequence

from waitress.server import create_server

from archiver.model.errors import ArchiverError
from archiver.web.app import create_app

_HOST = "127.0.0.1"
_THREADS = 8
_STACK_BYTES = 16 << 20  # for the deepest formula; some systems give a thread far less


def serve(archives: Sequence[str], port: int, may_move: bool, on_ready: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. With `may_move`, any free port replaces a busy one. `on_ready` gets the address."""
    app = create_app(archives)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
    threading.stack_size(_STACK_BYTES)
    with _listen(port, may_move) as listener:
        server = create_server(
            app, sockets=[listener], threads=_THREADS, ident="archiver", max_request_body_size=1 << 16
        )
        on_ready(f"http://{_HOST}:{listener.getsockname()[1]}/")
        server.run()


def _listen(port: int, may_move: bool) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        if may_move:
            return _listen(0, may_move=False)
        cause = (
            "is already in use"
            if error.errno == errno.EADDRINUSE
            else f"cannot be used ({os.strerror(error.errno or 0)})"
        )
        raise ArchiverError(
            f"port {port} {cause}: choose another with --port, or leave --port out"
        ) from error
