"""`make wheel`: build the wheel, install it outside the checkout with no extras, and use it."""

import json
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from archiver.converters.registry import READERS
from tools.demo import SAMPLE_SITE, served

PROJECT = Path(__file__).parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as name, served(SAMPLE_SITE) as url:
        folder = Path(name)
        pip = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([sys.executable, *pip, "wheel", "--no-deps", "-w", folder, PROJECT], check=True)
        (wheel,) = folder.glob("*.whl")
        venv.create(folder / "venv", with_pip=True)
        subprocess.run([folder / "venv/bin/python", *pip, "install", "--no-compile", wheel], check=True)

        def archiver(*arguments: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run(
                [folder / "venv/bin/archiver", *arguments], cwd=folder, capture_output=True, text=True
            )

        crawl = archiver(url, "-o", "site", "--delay-ms", "0", "--strict")
        assert crawl.returncode == 0, crawl.stderr
        rows = map(json.loads, (folder / "site/index.jsonl").read_bytes().splitlines())
        assert {row["type"] for row in rows if row["file"].endswith(".md")} == set(READERS)
        assert "heron" in archiver("search", "site", "heron").stdout.lower()
        _check_reader(folder / "venv/bin/archiver", folder / "site")
        for extra, arguments in {
            "browser": (url, "--render", "auto"),
            "cluster": (url, "--cluster", "tcp://127.0.0.1:1"),
            "warc": ("export", "site", "--format", "warc"),
        }.items():
            refusal = archiver(*arguments)
            assert refusal.returncode == 2 and extra in refusal.stderr, refusal.stderr
        data = {
            path.relative_to(PROJECT)
            for path in (PROJECT / "archiver").rglob("*.*")
            if "__pycache__" not in path.parts
        }
        (packages,) = (folder / "venv/lib").glob("python*/site-packages")
        assert not [path for path in data if not (packages / path).exists()]
    print(f"{wheel.name} installs and works")


def _check_reader(command: Path, archive: Path) -> None:
    """Its templates, styles and script must have been installed."""
    arguments = [command, "serve", archive, "--port", "0", "--no-browser"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as reader:
        try:
            address, opener = reader.stdout.readline().strip(), build_opener(ProxyHandler({}))
            page = opener.open(address).read().decode()
            static = re.findall(r'"/(static/[^"]+)"', page)
            assert "<article" in page and static
            assert all(opener.open(address + path).read() for path in static)
        finally:
            reader.terminate()


if __name__ == "__main__":
    main()
