"""index.md: a table of contents, in the site's reading order."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from archiver.model.errors import one_line
from archiver.store import names
from archiver.store.blobs import Blobs

NAME = "index.md"
_MARKUP = re.compile(r"[\\`*\[\]<>~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_ENTRY = re.compile(
    rf"(?P<indent> *)- (?:\[(?P<label>.*)\]\((?P<file>{names.PATTERN})\)|\*\*(?P<caption>.+)\*\*\s*$)"
)


def lines(database: sqlite3.Connection, blobs: Blobs, root: Path) -> Iterator[bytes]:
    from archiver.store.order import reading_order  # only a run that writes needs these
    from archiver.store.order.paths import segments
    from archiver.store.order.site import Site

    site = Site(database, blobs)
    yield f"# {escape_label('/'.join(site.folder)) or 'Contents'}\n\n".encode()
    for level, id, caption in reading_order(site, read(root)):
        if not id:
            yield f"{'  ' * level}- **{escape_label(caption)}**\n".encode()
            continue
        page = site.page(id)
        name = escape_label(page.title)
        name = name or escape_label(unquote([page.key, *segments(page.key)[len(site.folder) :]][-1]))
        kind = "" if page.type == "html" else page.type.upper()
        notes = ", ".join(filter(None, (kind, "gone" if page.gone else "")))
        yield f"{'  ' * level}- [{name}]({page.file}){notes and f' ({notes})'}\n".encode()


def read(root: Path) -> Iterator[tuple[int, str, str]]:
    """The indentation, label and file of each entry of index.md. A folder or caption has no file."""
    with suppress(FileNotFoundError), open(root / NAME, encoding="utf-8-sig", errors="replace") as file:
        for entry in filter(None, map(_ENTRY.match, file)):
            label = re.sub(r"\\(.)", r"\1", entry["label"] or entry["caption"] or "")
            yield len(entry["indent"]), label, entry["file"] or ""


def escape_label(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
