"""What only the state knows of each page: its bytes as fetched, and the ids that its site uses."""

from collections.abc import Iterator

from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.saved import Revision, StoredPage
from archiver.store.archive import Archive


class Originals:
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

    def anchors(self, url: str) -> dict[str, str]:
        """For each of the site's ids in a web page, its heading's slug, or "" if it is no heading's."""
        return self._blobs.anchors(self._draft(url))

    def heading_ids(self, url: str) -> dict[str, str]:
        """For each heading's slug, the site's id: the same word if it has that, else the innermost."""
        anchors = list(self.anchors(url).items())
        while anchors and anchors[-1][0] == anchors[-1][1]:  # the writer adds each slug after the site's ids
            anchors.pop()
        return {slug: id for id, slug in anchors} | {slug: id for id, slug in anchors if id == slug}

    def _draft(self, url: str) -> str:
        page = self.get(urls.key(url))
        return page.revision.draft if page and page.revision and page.type == "html" else ""
