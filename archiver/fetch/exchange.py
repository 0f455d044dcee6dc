"""The state of one request in flight: its time and size limits, and how to abort it."""

import contextlib
import math
import queue
import socket
import threading
import time
from collections.abc import Callable, Sequence

from archiver.model import limits
from archiver.model.errors import FetchError

HEAD_BYTES = limits.MEGABYTE
_TIMEOUTS_WITHOUT_LENGTH = 10


class Exchange:
    def __init__(
        self,
        target: str,
        timeout: float,
        addresses: Callable[[], Sequence[str]],
        open_socket: Callable[[tuple[str, int], float], socket.socket] = socket.create_connection,
    ) -> None:
        self.target = target  # as it stands in the request line
        self.needs_new_connection = False
        self.reused_connection = True  # until `connect` is called
        self.reached_peer = False  # the host, or else its proxy
        self.received = 0
        self.allowance = HEAD_BYTES  # for bytes on the wire, which may never turn into content
        self.reached_end = False
        self.aborted = False
        self._timeout = timeout
        self._addresses = addresses
        self._open_socket = open_socket
        self._wake: Callable[[], None] | None = None
        self._window_start = 0.0
        self._received_before_window = 0
        self._deadline = math.inf

    def abort(self) -> None:
        """End the request at once. Called from another thread."""
        self.aborted = True
        if wake := self._wake:
            with contextlib.suppress(OSError):
                wake()

    def start_again(self) -> None:
        """Get ready to repeat the request on a new connection."""
        self.needs_new_connection = True
        self.reached_peer = self.reached_end = False

    def watch(self, sock: socket.socket) -> None:
        # The plain socket's method, as SSLSocket.shutdown takes the TLS state from under a reader.
        self._wake = lambda: socket.socket.shutdown(sock, socket.SHUT_RDWR)
        self._check_aborted()

    def connect(self, port: int) -> socket.socket:
        """Neither a look-up nor a connect can be interrupted, so they run on a thread that we can leave."""
        self.reused_connection = False
        results: queue.SimpleQueue[socket.socket | Exception] = queue.SimpleQueue()

        def run() -> None:
            try:
                results.put(self._first_that_answers(self._addresses(), port))
            except Exception as error:  # raised again below
                results.put(error)

        self._wake = lambda: results.put(ConnectionAbortedError())
        self._check_aborted()
        threading.Thread(target=run, name="connect", daemon=True).start()
        try:
            result = results.get(timeout=self._timeout)
        except queue.Empty:
            raise TimeoutError from None
        if isinstance(result, Exception):
            raise result
        result.settimeout(self._timeout)
        result.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return result

    def _first_that_answers(self, addresses: Sequence[str], port: int) -> socket.socket:
        # IPv4 first: where it is missing it fails at once, whereas broken IPv6 tends to hang.
        *others, last = sorted(addresses, key=lambda address: ":" in address)
        for address in others:
            with contextlib.suppress(OSError, FetchError):
                return self._open_socket((address, port), self._timeout / min(len(addresses), 4))
            self._check_aborted()
        return self._open_socket((last, port), self._timeout)

    def limit_duration(self) -> None:
        """For a body of no stated length, which may be a stream that never ends."""
        self._deadline = time.monotonic() + _TIMEOUTS_WITHOUT_LENGTH * self._timeout

    def check_speed(self) -> None:
        """Raise if too few bytes came in the last `timeout` seconds, however fast the reply began."""
        now = time.monotonic()
        if now > self._deadline:
            limit = f"{_TIMEOUTS_WITHOUT_LENGTH} times --timeout"
            raise FetchError(f"the reply states no length, and has not ended after {limit}", "timeout")
        elapsed = now - self._window_start
        if self.received and elapsed > self._timeout:
            if self.received - self._received_before_window < limits.SLOWEST_BYTES_PER_SECOND * elapsed:
                raise FetchError(
                    f"the reply came slower than {limits.SLOWEST_BYTES_PER_SECOND:,} bytes a second",
                    "timeout",
                )
            self._window_start, self._received_before_window = now, self.received

    def count(self, size: int) -> None:
        self._check_aborted()  # or an abort would pass for the end of a body that has no length
        if not self.received:
            self._window_start = time.monotonic()
        self.received += size
        self.reached_end = not size
        if self.received > self.allowance:
            raise FetchError("the reply goes on and on without content", "too_large")

    def _check_aborted(self) -> None:
        if self.aborted:
            raise ConnectionAbortedError
