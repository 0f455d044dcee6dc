"""The saved pages with their navigation, read from the state. Links become the ids of pages."""

from collections.abc import Iterator
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from archiver.model import urls
from archiver.model.navigation import Menu, Navigation
from archiver.model.page import IMAGE_TYPES
from archiver.store.blobs import Blobs
from archiver.store.encoding import decode_menu, decode_navigation
from archiver.store.order import paths
from archiver.store.order.tree import Item, nested

DEEPEST = 12  # levels of the contents
_IS_LISTED = f"file != '' AND type NOT IN {tuple(IMAGE_TYPES)}"
# A page that has moved has both a file and an alias; links lead to where it went.
_ID = f"""SELECT id FROM pages WHERE key IN (?1, (SELECT alias_of FROM pages WHERE key = ?1))
    AND {_IS_LISTED} ORDER BY key = ?1"""
_DRAFT = "CASE WHEN version = '' OR gone THEN '' ELSE json_extract(version, '$.draft') END"


class Page(NamedTuple):
    id: int
    key: str
    file: str
    type: str
    title: str
    depth: int
    gone: bool
    draft: str  # "" for a gone page, whose menus are out of date


_PAGE = f"SELECT id, key, file, type, title, depth, gone, {_DRAFT} FROM pages"


class Site:
    def __init__(self, database: Connection, blobs: Blobs) -> None:
        self._database = database
        self._blobs = blobs
        self.id_of = lru_cache(1 << 15)(self._id_of)
        self.sidebar = lru_cache(32)(lambda stored: self.items(decode_menu(stored)))
        database.create_function("path_order", 1, paths.path_order, deterministic=True)
        query = f"SELECT max(id), count(*), min(key), max(key) FROM pages WHERE {_IS_LISTED}"
        last_id, self.count, *keys = database.execute(query).fetchone()
        self.last_id: int = last_id or 0
        self.folder = paths.common(*(paths.folder(key or "") for key in keys))  # that holds all pages

    def by_path(self) -> Iterator[Page]:
        query = f"{_PAGE} WHERE {_IS_LISTED} ORDER BY path_order(key), key"
        return map(Page._make, self._database.execute(query))

    def page(self, id: int) -> Page:
        return Page._make(self._database.execute(f"{_PAGE} WHERE id = ?", (id,)).fetchone())

    def ids_by_file(self) -> dict[str, int]:
        return dict(self._database.execute(f"SELECT file, id FROM pages WHERE {_IS_LISTED}"))

    @property
    def has_unread_pages(self) -> bool:
        """Whether a web page is known only from its file, as in a clone until it is fetched again."""
        query = "SELECT 1 FROM pages WHERE file != '' AND type = 'html' AND version = '' AND NOT gone"
        return bool(self._database.execute(query).fetchone())

    def navigation(self, page: Page) -> tuple[Navigation, list[bytes]]:
        """Its sidebars come apart and as they are stored, since most pages repeat them: see `sidebar`."""
        return decode_navigation(self._blobs.navigation(page.draft) if page.draft else b"")

    def items(self, menu: Menu) -> list[Item]:
        return nested(((level, self.id_of(url), label) for level, url, label in menu), DEEPEST)

    def id_of_key(self, key: str) -> int:
        return int((self._database.execute(_ID, (key,)).fetchone() or [0])[0])

    def _id_of(self, url: str) -> int:
        return self.id_of_key(urls.key(url)) if url else 0
