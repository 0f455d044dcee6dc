"""The one way to read an archive: in a clone, in a read-only folder, and while a crawl writes to it."""

import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING
from urllib.parse import unquote

from archiver.library.listing import ListedPage, Listing, listing_stamp
from archiver.library.originals import Originals
from archiver.library.readback.blocks import Block
from archiver.library.readback.pages import is_own_file, open_page
from archiver.library.sections import Section, blocks_at, read_sections
from archiver.library.site_links import SiteLinks
from archiver.model import marks, urls
from archiver.model.errors import ArchiverError, one_line
from archiver.store import index
from archiver.store.archive import has_state, read_archive, require_state
from archiver.store.database import require_sqlite

if TYPE_CHECKING:
    from archiver.library.chunks import Chunk
    from archiver.library.search import Hit, Searcher
    from archiver.library.status import Status
    from archiver.model.options import StrPath


class ArchiveReader:
    """Any number of threads may share one. Each call sees the archive as the latest run left it."""

    def __init__(self, archive: "StrPath") -> None:
        require_sqlite()
        self.root = Path(archive)
        self._lock = Lock()
        self._listing: Listing | None = None

    @property
    def name(self) -> str:
        return Path(os.path.abspath(self.root)).name

    def require_archive(self) -> None:
        """Raises ArchiverError if this is no archive. One whose first crawl is running counts."""
        if not has_state(self.root):
            index.require(self.root)

    def require_pages(self) -> None:
        """Raises ArchiverError if this is no archive, or none with pages yet."""
        if has_state(self.root) and not (self.root / index.NAME).is_file():
            raise ArchiverError(f"{self.root} has no {index.NAME} yet: let its crawl end, or run that again")
        index.require(self.root)

    def listing(self) -> Listing:
        """The pages by URL and in reading order, as of now."""
        self.require_pages()
        with self._lock:
            if self._listing is None or self._listing.stamp != listing_stamp(self.root):
                self._listing = Listing(self.root)
            return self._listing

    def pages(self) -> Iterator[ListedPage]:
        """All that index.jsonl lists, by URL."""
        return iter(self.listing())

    def page(self, name: str) -> ListedPage | None:
        """By its file's name, or by any of its URLs, with or without the scheme, or by a path on its site."""
        routed, name = urls.split_anchor(one_line(name))[0], one_line(name).partition("#")[0]
        return (self._page(routed) if routed != name else None) or self._page(name)

    def _page(self, name: str) -> ListedPage | None:
        listing = self.listing()
        if page := listing.by_file(name) or listing.by_file(name.replace("\\", "/").rpartition("/")[2]):
            return page
        start = None if "://" in name else listing.start_page()
        for url in (name, f"https://{name}", start and urls.resolve(name, start.url)):
            if name and url and (url := urls.resolve(url, "")) and urls.is_web(url):
                key = urls.key(url)
                for spelling in (key, f"{key}/", key.rstrip("/"), f"{key.rstrip('/')}/index.html"):
                    if page := listing.by_key(spelling):
                        return page
        return None

    def file(self, name: str) -> Path | None:
        """The path of a file that index.jsonl names, if the archive has it."""
        return self.root / name if self.listing().by_file(name) and is_own_file(self.root, name) else None

    def has_file(self, page: ListedPage) -> bool:
        return is_own_file(self.root, page.file)

    def open(self, page: ListedPage) -> AbstractContextManager[tuple[dict[str, str], Iterator[Block]]]:
        """A Markdown page's front matter, and its blocks as they are read. Their sources make its text."""
        return open_page(self.root, page.file)

    def sections(self, page: ListedPage) -> list[Section]:
        with self.open(page) as (_, blocks):
            return [section for section, _ in read_sections(blocks)]

    def blocks(self, page: ListedPage, fragment: str = "") -> Iterator[Block]:
        """The page's blocks, or those that a fragment names: an anchor in the Markdown, or the site's id."""
        anchor = marks.anchor_name(unquote(fragment))
        with self.optional_originals() if anchor else nullcontext() as originals:
            slug = originals and originals.anchors(page.url).get(anchor)
        with self.open(page) as (_, blocks):
            yield from blocks_at(blocks, slug or anchor) if anchor else blocks

    def chunks(self, page: ListedPage, size: int, fragment: str = "") -> Generator["Chunk", None, None]:
        """The page, or what a fragment names, in pieces of about `size` characters with the site's links."""
        from archiver.library.chunks import cut

        with self.optional_originals() as originals:
            blocks = SiteLinks(self.listing(), originals).relinked(page, self.blocks(page, fragment))
            yield from cut(blocks, size, page.type == "txt")

    def site_url(self, url: str, anchor: str) -> str:
        """The URL that leads to one of a page's anchors on the site itself, as far as the state tells."""
        return url + (anchor and f"#{self.site_fragments(url, [anchor])[0]}")

    def site_fragments(self, url: str, anchors: list[str]) -> list[str]:
        with self.optional_originals() as originals:
            ids = originals.heading_ids(url) if originals else {}
        return [ids.get(anchor, anchor) for anchor in anchors]

    def original(self, page: ListedPage) -> Iterator[bytes]:
        """The bytes as they were fetched. The first step raises ArchiverError if the archive lacks them."""
        with self.originals() as originals:
            stored = originals.get(urls.key(page.url))
            if not (stored and stored.revision):
                raise ArchiverError(f"{self.root} has no original of {page.url}: crawl it once")
            yield from originals.chunks(stored.revision)

    def search(
        self, query: str, limit: int = 10, within: Sequence[str] = (), semantic: "bool | StrPath" = False
    ) -> list["Hit"]:
        """See `archiver.search`."""
        self.require_pages()
        return self._searcher.search(query, limit, within, _model(semantic))

    @cached_property
    def _searcher(self) -> "Searcher":
        from archiver.library.search import Searcher

        return Searcher(self.root)

    def status(self) -> "Status":
        from archiver.library.status import status

        return status(self.root)

    def unread_parts(self, page: ListedPage) -> list[str]:
        """A message for each part of the page that could not be read. A clone knows of none."""
        with suppress(ArchiverError), read_archive(self.root) as state:
            return state.errors.messages(urls.key(page.url), "partial") if state else []
        return []

    def linking_urls(self, targets: Iterable[str]) -> dict[str, list[str]]:
        """For each URL, the pages whose content links to it, and the one on which the last run found it."""
        with read_archive(self.root) as state:
            if not state:
                return {}
            found = {}
            for url in targets:
                entry = state.frontier.get(key := urls.key(url))
                referrers = [urls.clean(entry.referrer)] if entry and entry.referrer else []
                found[url] = sorted({*state.references.linking_urls(key), *referrers})
            return found

    @contextmanager
    def originals(self) -> Iterator[Originals]:
        """What was fetched, as of now. Raises ArchiverError if there is no state, as in a clone."""
        require_state(self.root)
        with read_archive(self.root) as state:
            if not state:
                raise ArchiverError(f"{self.root} has no originals yet: crawl it once")
            yield Originals(state)

    @contextmanager
    def optional_originals(self) -> Iterator[Originals | None]:
        """As `originals`, but None where the state is missing or unreadable."""
        with ExitStack() as stack:
            originals = None
            with suppress(ArchiverError):
                originals = stack.enter_context(self.originals())
            yield originals


def load_model(semantic: "bool | StrPath") -> None:
    """Have the model ready, downloaded if need be, before the first search that uses it."""
    from archiver.library import search

    search.load_model(_model(semantic))


def _model(semantic: "bool | StrPath") -> bool | Path:
    return Path(semantic) if semantic and semantic is not True else bool(semantic)
