"""Originals and drafts, compressed, and named by their content."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import zstandard

from archiver.model import marks
from archiver.model.blob import Blob, spool
from archiver.model.errors import ArchiverError
from archiver.model.page import Draft, Metadata, Signals
from archiver.model.saved import DraftInfo
from archiver.store.encoding import decode_info, encode_info, encode_navigation, with_metadata

_ORIGINAL, _INFO, _ANCHORS, _TEXT, _NAVIGATION = "original", "outline", "anchors", "text", "navigation"
_USED = " UNION ALL ".join(
    (
        "SELECT sha256 FROM superseded UNION ALL SELECT before FROM file_history",
        "SELECT after FROM file_history UNION ALL SELECT written FROM page_history WHERE id",
        *(f"SELECT sha256 FROM {table} WHERE id" for table in ("pages", "page_history")),
        *(
            f"SELECT json_extract(version, '$.{part}') FROM {table} WHERE version != ''"
            for table in ("pages", "page_history")
            for part in ("original", "draft")
        ),
    )
)


class DamagedBlobError(ArchiverError):
    """What was read back is not what was stored. `Archive.repair` deals with it."""

    def __init__(self) -> None:
        super().__init__("a stored original or draft is damaged: run the crawl again to fetch it anew")


@dataclass
class PackedDraft:
    """A draft as it is stored. Workers pack, since the thread that stores has all else to do."""

    name: str
    info: bytes
    anchors: bytes
    text: Blob
    assets: dict[str, Blob]
    signals: Signals
    navigation: bytes


def pack(draft: Draft) -> PackedDraft:
    info, anchors = encode_info(draft), json.dumps(draft.anchors).encode()
    navigation = encode_navigation(draft.navigation)
    name = draft.text.sha256(info + anchors + navigation)
    return PackedDraft(name, info, anchors, draft.text, draft.assets, draft.signals, navigation)


class Blobs:
    """Each blob is a row per piece, so none has to fit in memory, and all share the state's transactions."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
        self._decompressor = zstandard.ZstdDecompressor()
        self._latest_info = ("", DraftInfo())

    def put_original(self, sha256: str, body: Blob) -> None:
        if not self.has_original(sha256):
            self._put(sha256, _ORIGINAL, body.chunks() if body.size else [b""])

    def original_chunks(self, sha256: str) -> Iterator[bytes]:
        """Raises DamagedBlobError after the last chunk if the bytes are not those of the name."""
        digest = hashlib.sha256()
        for piece in self._pieces(sha256, _ORIGINAL):
            digest.update(piece)
            yield piece
        if digest.hexdigest() != sha256:
            raise DamagedBlobError

    def has_original(self, sha256: str) -> bool:
        return self._has(sha256, _ORIGINAL)

    def original(self, sha256: str, scratch: Path | None) -> Blob:
        return spool(self.original_chunks(sha256), scratch)

    def put_draft(self, draft: PackedDraft) -> None:
        if not self._has(draft.name, _INFO):
            self._put(draft.name, _INFO, [draft.info])
            self._put(draft.name, _ANCHORS, [draft.anchors])
            self._put(draft.name, _NAVIGATION, filter(None, [draft.navigation]))
            self._put(draft.name, _TEXT, map(str.encode, marks.pieces(draft.text)))
            for asset, content in draft.assets.items():
                self._put(draft.name, marks.ASSET + asset, content.chunks())
        for blob in (draft.text, *draft.assets.values()):
            blob.discard()

    def copy_draft(self, draft: str, metadata: Metadata) -> str:
        """Store a draft again with other metadata. Returns the name that `pack` would give it."""
        info = with_metadata(b"".join(self._pieces(draft, _INFO)), metadata)
        digest = hashlib.sha256(info)
        for piece in (
            piece for part in (_ANCHORS, _NAVIGATION, _TEXT) for piece in self._pieces(draft, part)
        ):
            digest.update(piece)
        if not self._has(name := digest.hexdigest(), _INFO):
            self._put(name, _INFO, [info])
            query = "INSERT INTO blobs SELECT ?, name, part, data FROM blobs WHERE owner = ? AND name != ?"
            self._database.execute(query, (name, draft, _INFO))
        return name

    def info(self, draft: str) -> DraftInfo:
        """Not to be changed: the latest is kept for the next caller."""
        if self._latest_info[0] != draft:
            info = decode_info(b"".join(self._pieces(draft, _INFO))) if draft else DraftInfo()
            self._latest_info = (draft, info)
        return self._latest_info[1]

    def anchors(self, draft: str) -> dict[str, str]:
        anchors: dict[str, str] = json.loads(b"".join(self._pieces(draft, _ANCHORS)) or b"{}")
        return anchors

    def navigation(self, draft: str) -> bytes:
        return b"".join(self._pieces(draft, _NAVIGATION))

    def text(self, draft: str) -> Iterator[str]:
        return map(bytes.decode, self._pieces(draft, _TEXT))

    def opening(self, draft: str) -> str:
        """The first piece of the text, which is all of it for any ordinary page."""
        return next(self.text(draft), "")

    def asset(self, draft: str, name: str) -> Iterator[bytes]:
        return self._pieces(draft, marks.ASSET + name)

    def supersede(self, sha256: str, url: str, fetched_at: str) -> None:
        """Keep an original that no page shows, until the archive is pruned."""
        self._database.execute("INSERT OR IGNORE INTO superseded VALUES (?, ?, ?)", (sha256, url, fetched_at))

    def forget_superseded(self) -> None:
        self._database.execute("DELETE FROM superseded")

    @property
    def is_empty(self) -> bool:
        return not self._database.execute("SELECT 1 FROM blobs").fetchone()

    def remove_unused(self) -> None:
        """Not while a run can be resumed: what it has fetched may have no page yet."""
        self._database.execute(
            f"DELETE FROM blobs WHERE rowid IN (SELECT rowid FROM blobs WHERE owner NOT IN ({_USED}))"
        )

    def remove_damaged(self) -> set[str]:
        """Check every blob, and return the names of those that are dropped."""
        damaged = set()
        for owner, name in self._database.execute("SELECT DISTINCT owner, name FROM blobs"):
            try:
                for _ in self.original_chunks(owner) if name == _ORIGINAL else self._pieces(owner, name):
                    pass
            except DamagedBlobError:
                damaged.add(owner)
        self._database.executemany("DELETE FROM blobs WHERE owner = ?", ((owner,) for owner in damaged))
        self._latest_info = ("", DraftInfo())
        return damaged

    def _has(self, owner: str, name: str) -> bool:
        query = "SELECT 1 FROM blobs WHERE owner = ? AND name = ?"
        return bool(self._database.execute(query, (owner, name)).fetchone())

    def _put(self, owner: str, name: str, pieces: Iterable[bytes]) -> None:
        rows = ((owner, name, part, self._compressor.compress(piece)) for part, piece in enumerate(pieces))
        self._database.executemany("INSERT INTO blobs VALUES (?, ?, ?, ?)", rows)

    def _pieces(self, owner: str, name: str) -> Iterator[bytes]:
        query = "SELECT data FROM blobs WHERE owner = ? AND name = ? ORDER BY part"
        for (data,) in self._database.execute(query, (owner, name)):
            try:
                piece = self._decompressor.decompress(data)
            except (zstandard.ZstdError, MemoryError, OverflowError):  # a damaged header can claim any size
                raise DamagedBlobError from None
            yield piece
