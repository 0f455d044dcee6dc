"""Taking over pages that only index.jsonl knows of, as after a git clone or pull."""

import hashlib
import re
from pathlib import Path
from sqlite3 import Connection

from archiver.model import urls
from archiver.model.blob import Blob
from archiver.model.saved import StoredPage
from archiver.store import index, names, page_rows
from archiver.store.catalog import Catalog
from archiver.store.references import References

_ANCHORED_LINK = re.compile(rf"""[("]({names.PATTERN})#([^\s)"]+)""")


def adopt(root: Path, database: Connection, catalog: Catalog, references: References) -> None:
    keys = {}
    for row in index.read(root):
        key = keys[row.file] = urls.key(row.url)
        page = catalog.applied(key)
        if page and page.file:
            continue
        path = root / row.file
        catalog.put(
            StoredPage(
                page.id if page else None,
                key,
                row.url,
                row.file,
                row.assets,
                alias_of=page.alias_of if page else "",
                type=row.type,
                title=row.title,
                depth=row.depth,
                gone=row.gone,
                sha256=row.sha256,
                fetched_at=row.fetched_at,
                written=_as_written(path) if path.exists() else "",
            )
        )
    for row in index.read(root):
        for url in row.aliases:
            alias = catalog.applied(urls.key(url)) or StoredPage(None, urls.key(url), url, depth=row.depth)
            if not alias.run:
                alias.leads_to = urls.key(row.url)
                catalog.put(alias)
    for page in page_rows.where(database, "pages", "file LIKE '%.md' AND version = ''"):
        # Its links must keep landing, even if the page is never fetched again.
        if page.id and (root / page.file).exists():
            links = _ANCHORED_LINK.findall((root / page.file).read_text("utf-8", "replace"))
            references.add(page.id, ((keys[file], anchor) for file, anchor in links if file in keys))
    database.execute("UPDATE pages SET stale = 1 WHERE file != '' AND version != ''")


def _as_written(path: Path) -> str:
    """The file's SHA-256, less the line ends that git gives text on Windows."""
    if path.parent.name == names.ASSET_FOLDER.rstrip("/"):
        return Blob(path).sha256()
    digest = hashlib.sha256()
    with path.open("rb") as lines:
        for line in lines:
            digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()
