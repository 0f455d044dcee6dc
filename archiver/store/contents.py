"""index.md: a table of contents, nested by URL path."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from archiver.model.errors import one_line
from archiver.model.page import IMAGE_TYPES
from archiver.store import names

NAME = "index.md"
_FOLDER_PAGE = re.compile(r"/(index|default)(\.[a-z]{2}(-\w+)?)?\.\w+$", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*\[\]<>~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_ENTRY = re.compile(
    rf"(?P<indent> *)- (?:\[(?P<label>.*)\]\((?P<file>{names.PATTERN})\)|\*\*(?P<caption>.+)\*\*\s*$)"
)
_LISTED = f"FROM pages WHERE file != '' AND type NOT IN {tuple(IMAGE_TYPES)}"


def lines(database: sqlite3.Connection) -> Iterator[bytes]:
    database.create_function("path_order", 1, path_order, deterministic=True)
    first, last = database.execute(f"SELECT min(key), max(key) {_LISTED}").fetchone()
    shared = _common(*((key or "").partition("?")[0].split("/")[:-1] for key in (first, last)))
    yield f"# {escape_label('/'.join(shared)) or 'Contents'}\n\n".encode()
    above: list[str] = []
    query = f"SELECT key, file, type, title, gone {_LISTED} ORDER BY path_order(key), key"
    for key, file, type, title, gone in database.execute(query):
        path = _segments(key)[len(shared) :]
        kept = len(_common(above, path[:-1]))
        for level in range(kept, len(path) - 1):
            yield f"{'  ' * level}- **{escape_label(unquote(path[level]))}/**\n".encode()
        name = escape_label(title) or escape_label(unquote(path[-1] if path else key))
        notes = ", ".join(filter(None, ("" if type == "html" else type.upper(), "gone" if gone else "")))
        yield f"{'  ' * (len(path) - 1)}- [{name}]({file}){notes and f' ({notes})'}\n".encode()
        above = path


def read(root: Path) -> Iterator[tuple[int, str, str]]:
    """The indentation, label and file of each entry of index.md. A folder or caption has no file."""
    with suppress(FileNotFoundError), open(root / NAME, encoding="utf-8-sig", errors="replace") as file:
        for entry in filter(None, map(_ENTRY.match, file)):
            label = re.sub(r"\\(.)", r"\1", entry["label"] or entry["caption"] or "")
            yield len(entry["indent"]), label, entry["file"] or ""


def _common(first: list[str], second: list[str]) -> list[str]:
    return [pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))]


def _segments(key: str) -> list[str]:
    """A folder's own page stands for the folder, and each query is an entry beneath its path."""
    path, mark, query = key.partition("?")
    return [*filter(None, _FOLDER_PAGE.sub("", path).split("/")), *([mark + query] if mark else ())]


def path_order(key: str) -> str:
    """Folders stay together, and `2` comes before `10`."""
    return "\x01".join(
        re.sub(r"\d+", lambda number: number[0].zfill(12), segment.lower()) + "\x02" + segment
        for segment in _segments(key)
    )


def escape_label(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
