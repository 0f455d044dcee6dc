"""Taking over pages that only index.jsonl knows of, as after a git clone or pull."""

import hashlib
import re
from pathlib import Path

from archiver.model import urls
from archiver.model.blob import Blob
from archiver.store import index, names
from archiver.store.pages import Pages, StoredPage

_ANCHORED_LINK = re.compile(rf"""[("]({names.PATTERN})#([^\s)"]+)""")


def adopt(root: Path, pages: Pages) -> None:
    keys = {}
    for row in index.read(root):
        key = keys[row.file] = urls.key(row.url)
        page = pages.get(key)
        if page and page.file:
            continue
        path = root / row.file
        pages.put(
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
            alias = pages.get(urls.key(url)) or StoredPage(None, urls.key(url), url, depth=row.depth)
            if not alias.run:
                alias.leads_to = urls.key(row.url)
                pages.put(alias)
    for page in pages.where("file LIKE '%.md' AND version = ''"):
        # Its links must keep landing, even if the page is never fetched again.
        if page.id and (root / page.file).exists():
            links = _ANCHORED_LINK.findall((root / page.file).read_text("utf-8", "replace"))
            pages.references.add(page.id, ((keys[file], anchor) for file, anchor in links if file in keys))


def _as_written(path: Path) -> str:
    """The file's SHA-256, less the line ends that git gives text on Windows."""
    if path.parent.name == names.ASSET_FOLDER.rstrip("/"):
        return Blob(path).sha256()
    digest = hashlib.sha256()
    with path.open("rb") as lines:
        for line in lines:
            digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()
