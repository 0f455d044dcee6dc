"""Writes docs/reader.png: the sample site in the reader. Needs the dev extra, and Chromium on PATH.

The picture is set in Inter and JetBrains Mono where those fonts are installed.
"""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import archiver
from tools.demo import PORT, SAMPLE_SITE, served

PICTURE = Path(__file__).parent.parent / "docs" / "reader.png"
_ONLY_LOOPBACK = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "sample"
        with served(SAMPLE_SITE, PORT) as url:
            archiver.archive(url, output=archive, delay_ms=0)
        page = next(archive.glob("guide-data-*.md")).name
        command = [sys.executable, "-m", "archiver", "serve", str(archive), "--port", "0", "--no-browser"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as reader:
            try:
                picture = _screenshot(f"{reader.stdout.readline().strip()}sample/{page}")
            finally:
                reader.terminate()
    Image.open(io.BytesIO(picture)).quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)


def _screenshot(url: str) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_ONLY_LOOPBACK)
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tab.goto(url)
        return tab.screenshot()


if __name__ == "__main__":
    main()
