"""The one way to read an archive: in a clone, in a read-only folder, and while a crawl writes to it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from archiver.library.readback.pages import require_pages
from archiver.library.readback.state import read_state
from archiver.model import urls
from archiver.model.errors import ArchiverError
from archiver.store.archive import require_state
from archiver.store.blobs import Blobs
from archiver.store.pages import Pages, StoredPage, Version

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
        with read_state(self.root) as state:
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

    def __init__(self, state: Connection) -> None:
        self._state = state
        self._blobs = Blobs(state)
        self._pages = Pages(state, self._blobs)

    def __iter__(self) -> Iterator[StoredPage]:
        """Each saved URL and each alias."""
        return self._pages.where("file != '' OR alias_of != ''")

    def get(self, key: str) -> StoredPage | None:
        return self._pages.get(key)

    def last_fetched_at(self) -> str:
        return str(self._state.execute("SELECT max(fetched_at) FROM pages").fetchone()[0])

    def chunks(self, version: Version) -> Iterator[bytes]:
        return self._blobs.original_chunks(version.original)

    def links(self, url: str) -> list[str]:
        """The URLs that a web page links to, those in its navigation included."""
        return [link.url for link in self._blobs.outline(self._draft(url)).links]

    def heading_ids(self, url: str) -> dict[str, str]:
        """For each heading's slug, the site's id: the same word if it has that, else the innermost."""
        anchors = list(self._blobs.anchors(self._draft(url)).items())
        while anchors and anchors[-1][0] == anchors[-1][1]:  # the writer adds each slug after the site's ids
            anchors.pop()
        return {slug: id for id, slug in anchors} | {slug: id for id, slug in anchors if id == slug}

    def _draft(self, url: str) -> str:
        page = self.get(urls.key(url))
        return page.version.draft if page and page.version and page.type == "html" else ""
