"""A page's finished Markdown: its draft, with each mark resolved against what the archive holds."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from sqlite3 import Connection

from archiver.model import marks, urls
from archiver.model.saved import DraftInfo, StoredPage
from archiver.model.url_parameters import without_cache_busters
from archiver.store import front_matter, names
from archiver.store.blobs import Blobs
from archiver.store.references import References

_ANCHOR = re.compile(r'<a id="([^"]+)">')
# A page that has moved has both a file and an alias; links lead to where it went.
_PLACE = """SELECT file, CASE version WHEN '' THEN '' ELSE json_extract(version, '$.draft') END FROM pages
    WHERE key IN (?1, (SELECT alias_of FROM pages WHERE key = ?1)) AND file != '' ORDER BY key = ?1"""
# A link's target or an anchor, as a draft's mark or as it is written to a file.
_LINK_MARKUP = re.compile(
    rf"[{marks.LINK}{marks.IMAGE}{marks.ANCHOR}][^{marks.TARGET_END}{marks.ANCHOR_END}]*."
    r'|(?<=\]\()[^\s)]+|<a id="[^"]*"></a>'
)
_HAS_ROUTES = "SELECT 1 FROM pages WHERE key > ?1 || '#' AND key < ?1 || '$' AND file != ''"


def without_links(markdown: str) -> str:
    """The text of a draft or of a page's file, less its links' targets and its anchors."""
    return _LINK_MARKUP.sub("", markdown)


class Linker:
    """Caches where URLs lead, so it serves one publication."""

    def __init__(self, database: Connection, blobs: Blobs, references: References, root: Path) -> None:
        self._database = database
        self._blobs = blobs
        self._references = references
        self._root = root
        self._place = lru_cache(1 << 15)(self._find_place)
        self._anchors = lru_cache(1 << 10)(self._load_anchors)

    def markdown(self, page: StoredPage, draft: str, info: DraftInfo) -> Iterator[str]:
        yield front_matter.write(page.url, page.type, info.metadata)
        linked = self._references.linked_anchors(page.key)
        destination = partial(self._destination, page, draft)
        for piece in self._blobs.text(draft):
            yield marks.resolve(piece, destination, linked)

    def links_to_unknown_anchors(self, info: DraftInfo) -> bool:
        """In a clone, a page may link to anchors of one that has not been fetched again."""
        places = (self._place(urls.key(url)) for url in info.targets if "#" in url and urls.is_web(url))
        return any(file.endswith(".md") and not draft for file, draft in places)

    def _destination(self, page: StoredPage, own_draft: str, kind: str, target: str) -> str:
        url, mark, fragment = target.partition("#")
        if not url:
            file, draft = page.file, own_draft
        elif not urls.is_web(url):
            is_asset = kind == marks.IMAGE and url.startswith(marks.ASSET)
            return names.asset_file(page.key, url.removeprefix(marks.ASSET)) if is_asset else target
        else:
            # Where the archive has no route of the page, "#/x" is an anchor like any other.
            if fragment.startswith(("/", "!/")) and self._has_routes(urls.key(url)):
                url, fragment = urls.split_anchor(target)
                mark = "#" * bool(fragment)
            file, draft = self._place(urls.key(url))
            if not file or (kind == marks.IMAGE and draft):
                return _unsaved_target(page, kind, url) + mark + fragment
        landing = fragment and marks.fragment(marks.anchor_of(f"#{fragment}"), self._anchors(file, draft))
        return landing if landing and file == page.file else file + landing

    def _find_place(self, key: str) -> tuple[str, str]:
        """The file and the draft that a URL leads to."""
        return self._database.execute(_PLACE, (key,)).fetchone() or ("", "")

    def _has_routes(self, key: str) -> bool:
        return bool(self._database.execute(_HAS_ROUTES, (key,)).fetchone())

    def _load_anchors(self, file: str, draft: str) -> dict[str, str]:
        if draft or file.startswith(names.ASSET_FOLDER):
            return self._blobs.anchors(draft)
        # A page from a clone has no draft, and only its explicit anchors are known.
        path = self._root / file
        return dict.fromkeys(_ANCHOR.findall(path.read_text("utf-8", "replace")) if path.exists() else (), "")


def _unsaved_target(page: StoredPage, kind: str, url: str) -> str:
    """Session ids, signatures and an image's cache-busters would change the file with each refresh."""
    url = urls.clean(url) if urls.site(url) == urls.site(page.url) else urls.without_secrets(url)
    return without_cache_busters(url) if kind == marks.IMAGE else url
