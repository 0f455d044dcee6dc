"""The archives that are served, each under a name of its own in the URL."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from flask import abort, current_app

from archiver.api.reading import ArchiveReader
from archiver.model.errors import one_line

_RESERVED = ("search", "static")


@dataclass(frozen=True, eq=False)
class ServedArchive:
    name: str  # in URLs
    label: str
    reader: ArchiveReader


def open_archives(paths: Sequence[str]) -> dict[str, ServedArchive]:
    """By name. Raises ArchiverError for a folder that is no archive; one whose first crawl is running is."""
    served: dict[str, ServedArchive] = {}
    for path in {os.path.realpath(path): path for path in paths}.values():
        reader = ArchiveReader(path)
        reader.require_archive()
        label = one_line(reader.name).removesuffix("_scraped") or "archive"
        name = stem = re.sub(r"[^\w.]+", "-", label).strip("-.") or "archive"
        number = 1
        while name in served or name in _RESERVED:
            number += 1
            name = f"{stem}-{number}"
        is_repeat = any(other.label == label for other in served.values())
        served[name] = ServedArchive(name, f"{label} ({number})" if is_repeat else label, reader)
    return served


def all_archives() -> list[ServedArchive]:
    return list(current_app.config["ARCHIVES"].values())


def archive_named(name: str) -> ServedArchive:
    archive: ServedArchive = current_app.config["ARCHIVES"].get(name) or abort(404)
    return archive
