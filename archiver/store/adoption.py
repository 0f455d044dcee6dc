"""Taking in what git has done to the visible files: a clone, a pull, or the checkout of an older commit.

A page whose file is not the one that we wrote is known only from that file until it is fetched again.
"""

import re
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection

from archiver.model import urls
from archiver.model.saved import StoredPage
from archiver.store import index, names, page_rows
from archiver.store.catalog import Catalog
from archiver.store.references import References
from archiver.store.visible_files import VisibleFiles

_LINK = re.compile(rf"""[("]({names.PATTERN})(?:#([^\s)"]+))?""")


def adopt(root: Path, database: Connection, catalog: Catalog, files: VisibleFiles) -> None:
    unlisted: dict[str, str] = dict(database.execute("SELECT file, key FROM pages WHERE file != ''"))
    keys = set()
    for row in index.read(root):
        # An earlier release may have kept apart URLs that differ only in a signature.
        if is_repeat := (key := urls.key(row.url)) in keys:
            key += f"#{row.file}"
        keys.add(key)
        known = catalog.applied(old_key := unlisted.pop(row.file, key))
        if known and old_key != key:
            known = catalog.rename(known, key)
        found = files.sha256(row.file)
        if known and known.revision and known.file == row.file and found in ("", known.written):
            page = known
        else:
            page = StoredPage(known.id if known else None, key, row.url, row.file, row.assets)
            page.type, page.title, page.version, page.written = row.type, row.title, row.version, found
            page.content_key = row.sha256 + row.type if row.file.startswith(names.ASSET_FOLDER) else ""
        page = replace(page, depth=row.depth, sha256=row.sha256, fetched_at=row.fetched_at)
        if (page := replace(page, gone=row.gone or is_repeat)) != known:
            catalog.put(page)
    for file, key in unlisted.items():
        stored = catalog.applied(key)
        if stored and stored.file == file and stored.written and not files.has_content(file):
            catalog.remove(stored)
    _adopt_aliases(root, database, catalog)


def _adopt_aliases(root: Path, database: Connection, catalog: Catalog) -> None:
    for alias in page_rows.where(database, "pages", "file = ''"):
        if alias.key != urls.key(alias.url):
            catalog.remove(alias)
    for row in index.read(root):
        target = urls.key(row.url)
        for url in row.aliases:
            key = urls.key(url)
            alias = catalog.applied(key) or StoredPage(None, key, urls.clean(url), depth=row.depth)
            if target not in (key, alias.alias_of):
                catalog.put(replace(alias, leads_to=target, alias_of=target))


def read_links(root: Path, database: Connection, references: References) -> None:
    """Note what each page without a draft links to, so that those links keep landing."""
    keys: dict[str, str] = {}
    for page in page_rows.where(database, "pages", "file LIKE '%.md' AND version = ''"):
        keys = keys or dict(database.execute("SELECT file, key FROM pages WHERE file != ''"))
        if page.id and (root / page.file).exists():
            links = _LINK.findall((root / page.file).read_text("utf-8", "replace"))
            references.add(page.id, ((keys[file], anchor) for file, anchor in links if file in keys))
