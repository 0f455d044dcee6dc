"""`make demo`: serve the sample site on loopback, and archive it with the real command."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SAMPLE_SITE = Path(__file__).parent.parent / "fixtures" / "site"
OUTPUT = Path("demo")
PORT = 8642  # the same each time, so that a second demo is a refresh


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def served(folder: Path, port: int = 0) -> Iterator[str]:
    """Serve a folder on this port or, if it is taken, on any."""
    handler = partial(_Quiet, directory=folder)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError:
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def main() -> None:
    OUTPUT.mkdir(exist_ok=True)
    with served(SAMPLE_SITE, PORT) as url:
        arguments = [url, "-o", str(OUTPUT / "sample"), "--delay-ms", "0"]
        print("$ archiver", *arguments, flush=True)
        status = subprocess.call([sys.executable, "-m", "archiver", *arguments])
    if not status:
        command, archive = Path(sys.executable).with_name("archiver"), OUTPUT / "sample"
        print(f"\nRead it in the browser:\n  {command} serve {archive}")
        print(f"Or open {archive / 'index.md'}, or search it:\n  {command} search {archive} heron")
    sys.exit(status)


if __name__ == "__main__":
    main()
