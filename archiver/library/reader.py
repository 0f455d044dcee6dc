"""The one way to read an archive: in a clone, in a read-only folder, and while a crawl writes to it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from archiver.library.readback.pages import require_pages
from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.errors import ArchiverError
from archiver.model.saved import Revision, StoredPage
from archiver.store.archive import Archive, read_archive, require_state

if TYPE_CHECKING:
    from archiver.library.search import Hit
    from archiver.library.status import Status
    from archiver.model.options import StrPath


class ArchiveReader:
    def __init__(self, archive: "StrPath") -> None:
        self.root = Path(archive)

    def search(self, query: str, limit: int = 10) -> list["Hit"]:
        from archiver.library.search import search

        require_pages(self.root)
        return search(self.root, query, limit)

    def status(self) -> "Status":
        from archiver.library.status import status

        return status(self.root)

    @contextmanager
    def originals(self) -> Iterator["Originals"]:
        """What was fetched, as of now. Raises ArchiverError if there is no state, as in a clone."""
        require_state(self.root)
        with read_archive(self.root) as state:
            if not state:
                raise ArchiverError(f"{self.root} has no originals yet: crawl it once")
            yield Originals(state)

    @contextmanager
    def optional_originals(self) -> Iterator["Originals | None"]:
        """As `originals`, but None where the state is missing or unreadable."""
        with ExitStack() as stack:
            originals = None
            with suppress(ArchiverError):
                originals = stack.enter_context(self.originals())
            yield originals


class Originals:
    """What only the state knows of each page: its bytes as fetched, and what its Markdown leaves out."""

    def __init__(self, state: Archive) -> None:
        self._blobs, self._catalog = state.blobs, state.catalog

    def __iter__(self) -> Iterator[StoredPage]:
        """Each saved URL and each alias."""
        return self._catalog.saved_and_aliases()

    def get(self, key: str) -> StoredPage | None:
        return self._catalog.applied(key)

    def last_fetched_at(self) -> str:
        return self._catalog.last_fetched_at()

    def chunks(self, revision: Revision) -> Iterator[bytes]:
        return self._blobs.original_chunks(revision.original)

    def body(self, revision: Revision) -> Blob:
        return self._blobs.original(revision.original, None)

    def links(self, url: str) -> list[str]:
        """The URLs that a web page links to, those in its navigation included."""
        return [link.url for link in self._blobs.info(self._draft(url)).links]

    def heading_ids(self, url: str) -> dict[str, str]:
        """For each heading's slug, the site's id: the same word if it has that, else the innermost."""
        anchors = list(self._blobs.anchors(self._draft(url)).items())
        while anchors and anchors[-1][0] == anchors[-1][1]:  # the writer adds each slug after the site's ids
            anchors.pop()
        return {slug: id for id, slug in anchors} | {slug: id for id, slug in anchors if id == slug}

    def _draft(self, url: str) -> str:
        page = self.get(urls.key(url))
        return page.revision.draft if page and page.revision and page.type == "html" else ""
