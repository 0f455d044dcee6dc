"""Crawling a test site, and reading the archive by the site's own paths."""

import json
import random
import re
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import archiver
from tests.support.server import Reply, Site

COMMAND = [sys.executable, "-m", "archiver"]
LOGIN = (
    '<title>Sign in</title><form><input name="user"><input type="password"><button>Sign in</button></form>'
)


def page(title, *links, body=""):
    anchors = " ".join(f'<a href="{link}">to {number}</a>' for number, link in enumerate(links))
    return f"<title>{title}</title><main><h1>{title}</h1>{body}<p>{anchors}</p></main>"


def png(seed=0):
    """Bytes that open as a PNG does."""
    return Reply(b"\x89PNG\r\n\x1a\n" + b"%d" % seed, headers={"Content-Type": "image/png"})


def pdf(text):
    import pymupdf

    document = pymupdf.open()
    document.new_page().insert_text((72, 72), text)
    return document.tobytes(no_new_id=True)


def word(number):
    """A made-up word that no other number has."""
    return "".join(chr(97 + int(digit)) for digit in str(zlib.crc32(b"%d" % number)))


def prose(seed, words=80):
    """A paragraph that shares no word with that of another seed."""
    draw = random.Random(str(seed))
    return "<p>" + " ".join("".join(draw.choices("abcdefghilmnoprstu", k=6)) for _ in range(words)) + "</p>"


def command(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def json_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def visible_files(root):
    """Every file outside .archiver/, less the times in the index."""
    return {
        path.relative_to(root).as_posix(): re.sub(rb'"fetched_at": "[^"]*"', b"", path.read_bytes())
        for path in sorted(root.rglob("*"))
        if path.is_file() and ".archiver" not in path.parts
    }


@dataclass
class Mirror:
    site: Site
    root: Path

    def crawl(self, *starts, **options):
        self.site.requests.clear()
        urls = [start if "://" in start else self.site.url(start) for start in starts or ["/"]]
        return archiver.archive(
            urls, **{"output": self.root, "delay_ms": 0, "workers": 1, "retries": 0} | options
        )

    def arguments(self, *more, start="/"):
        return [self.site.url(start), "-o", str(self.root), "--delay-ms", "0", "--workers", "1", *more]

    def path(self, url):
        return url and url.removeprefix(self.site.url(""))

    @property
    def rows(self):
        return {self.path(row["url"]): row for row in json_lines(self.root / "index.jsonl")}

    @property
    def saved(self):
        return list(self.rows)

    @property
    def aliases(self):
        return {
            path: list(map(self.path, row["aliases"])) for path, row in self.rows.items() if row["aliases"]
        }

    @property
    def requested(self):
        return sorted(path for path in self.site.paths if path != "/robots.txt")

    @property
    def log(self):
        return json_lines(self.root.with_name(self.root.name + "_logs") / "scrape_errors.jsonl")

    @property
    def errors(self):
        return [(self.path(error["url"]), error["error_type"]) for error in self.log]

    def text(self, path):
        """A page's body, with each file name written as {the path that it is saved from}."""
        body = (self.root / self.rows[path]["file"]).read_text("utf-8").split("---\n\n", 1)[1]
        for other, row in self.rows.items():
            body = body.replace(row["file"], f"{{{other}}}")
        return body.replace(self.site.url(""), "SITE")

    def stamps(self):
        files = (path for path in self.root.rglob("*") if path.is_file() and ".archiver" not in path.parts)
        return {path.name: (path.stat().st_mtime_ns, path.stat().st_ino) for path in files}
