"""`--single -o -`: pages for standard output, with nothing stored."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from archiver.crawler.running import Hooks, run_to_end
from archiver.crawler.summary import Summary
from archiver.model.blob import spool
from archiver.model.errors import UsageError
from archiver.model.page import Draft
from archiver.model.settings import Settings
from archiver.store import standalone
from archiver.store.archive import Archive, open_archive


def print_pages(settings: Settings, hooks: Hooks, stream: BinaryIO) -> Summary:
    if not settings.single:
        raise UsageError("-o - prints pages and stores nothing, so it needs --single")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "page")
        summary = run_to_end(replace(settings, output=root, images="none"), hooks)
        with open_archive(root) as archive:
            stream.writelines(_pages(archive))
    stream.flush()
    return summary


def _pages(archive: Archive) -> Iterator[bytes]:
    for page in archive.pages.where("file != ''"):
        assert page.version
        if not (name := page.version.draft):
            yield from archive.blobs.original_chunks(page.version.original)
            continue
        outline = archive.blobs.outline(name)
        text = spool(map(str.encode, archive.blobs.text(name)), archive.scratch)
        draft = Draft(outline.metadata, text, archive.blobs.anchors(name), outline.targets, outline.images)
        yield from map(str.encode, standalone.markdown(draft, page.type, page.url))
