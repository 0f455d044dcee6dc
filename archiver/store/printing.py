"""An archive's pages as one stream, for `--single -o -`."""

from collections.abc import Iterator

from archiver.model.blob import spool
from archiver.model.page import Draft
from archiver.store import standalone
from archiver.store.archive import Archive


def printed_pages(archive: Archive) -> Iterator[bytes]:
    for page in archive.catalog.saved():
        assert page.revision
        if not (name := page.revision.draft):
            yield from archive.blobs.original_chunks(page.revision.original)
            continue
        info = archive.blobs.info(name)
        text = spool(map(str.encode, archive.blobs.text(name)), archive.scratch)
        draft = Draft(info.metadata, text, archive.blobs.anchors(name), info.targets, info.images)
        yield from map(str.encode, standalone.markdown(draft, page.type, page.url))
