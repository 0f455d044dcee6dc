"""index.jsonl: one line for each saved URL. It also says which files are the archive's own."""

import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path

from archiver.model import urls
from archiver.model.errors import ArchiverError
from archiver.model.url_parameters import differ_in_cache_busters
from archiver.store import names

NAME = "index.jsonl"
_FILE = re.compile(names.PATTERN)
_ROWS = """SELECT url, file, type, title, depth, sha256, fetched_at, (
        SELECT group_concat(url, ' ') FROM pages AS alias WHERE alias_of = pages.key AND alias_of != ''
    ), gone, assets, manual_version FROM pages WHERE file != '' ORDER BY url"""


@dataclass
class Row:
    url: str
    file: str
    type: str
    title: str
    depth: int
    sha256: str
    fetched_at: str
    aliases: list[str]
    gone: bool
    assets: list[str] = field(default_factory=list)
    version: str = ""


_KEYS = [known.name for known in fields(Row)]  # a later version, or another tool, may add more


def lines(database: sqlite3.Connection) -> Iterator[bytes]:
    for *plain, aliases, gone, assets, version in database.execute(_ROWS):
        # A cache-buster would change the line with each deployment.
        lasting = (url for url in (aliases or "").split() if not differ_in_cache_busters(url, plain[0]))
        row = dict(zip(_KEYS, plain, strict=False), aliases=sorted(lasting), gone=bool(gone))
        if assets:
            row["assets"] = json.loads(assets)
        if version:
            row["version"] = version
        yield json.dumps(row, ensure_ascii=False).encode() + b"\n"


def require(root: Path) -> None:
    if not (root / NAME).is_file():
        raise ArchiverError(
            f"{root} is not an archive: {f'it has no {NAME}' if root.is_dir() else 'no such folder'}"
        )


def read(root: Path) -> Iterator[Row]:
    """The rows of an archive's index. No row can name a file outside the archive."""
    with (root / NAME).open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                row = Row(**{key: value for key, value in json.loads(line).items() if key in _KEYS})
                is_sound = all(map(_FILE.fullmatch, (row.file, *row.assets))) and all(
                    urls.is_web(url) and urls.resolve(url, "") for url in (row.url, *row.aliases)
                )
            except (ValueError, TypeError, AttributeError):
                is_sound = False
            if not is_sound:
                raise ArchiverError(f"{root / NAME} is not an archive's index: see its line {number}")
            yield row
