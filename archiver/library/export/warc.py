"""The stored originals as WARC 1.1 records, with the few headers that the archive keeps."""

import io
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from typing import IO, BinaryIO
from urllib.parse import quote

from archiver.library.reader import ArchiveReader
from archiver.model import limits
from archiver.model.errors import one_line
from archiver.model.extras import missing_extra
from archiver.model.saved import Revision, StoredPage
from archiver.version import VERSION

_PRINTABLE = "".join(map(chr, range(32, 127)))


def write_warc(reader: ArchiveReader, file: BinaryIO, compress: bool) -> tuple[int, list[str]]:
    """Returns the number of originals, and the URLs that have none. Records are compressed one by one."""
    with reader.originals() as originals:
        records = _Records(file, compress)
        records.info(originals.last_fetched_at())
        count, missing = 0, []
        for page in originals:
            if page.revision:
                records.original(page.url, page.revision, originals.chunks(page.revision))
                count += 1
            elif page.file:
                missing.append(page.url)
            elif (target := originals.get(page.alias_of)) and target.revision:
                records.redirect(page, target.url, target.revision.fetched_at)
        return count, missing


class _Records:
    def __init__(self, file: BinaryIO, compress: bool) -> None:
        try:
            from warcio.warcwriter import WARCWriter
        except ModuleNotFoundError as error:
            raise missing_extra("the warc format", "warc") from error
        self._writer = WARCWriter(file, gzip=compress, warc_version="1.1")

    def info(self, date: str) -> None:
        fields = (
            f"software: archiver/{VERSION}\r\nformat: WARC File Format 1.1\r\n"
            "description: Bodies are decompressed. Status lines and redirects are reconstructed.\r\n"
        )
        self._write("warcinfo", "", date, io.BytesIO(fields.encode()), len(fields))

    def original(self, url: str, revision: Revision, body: Iterable[bytes]) -> None:
        with tempfile.SpooledTemporaryFile(limits.IN_MEMORY_BYTES) as payload:
            for piece in body:
                payload.write(piece)
            length = payload.tell()
            payload.seek(0)
            headers = list(_headers(revision.headers, length))
            self._write("response", url, revision.fetched_at, payload, length, ("200 OK", headers))

    def redirect(self, alias: StoredPage, location: str, date: str) -> None:
        headers = list(_headers({"location": location}, 0))
        self._write("response", alias.url, date, io.BytesIO(), 0, ("302 Found", headers))

    def _write(
        self,
        type: str,
        url: str,
        date: str,
        payload: IO[bytes],
        length: int,
        reply: tuple[str, list[tuple[str, str]]] | None = None,
    ) -> None:
        from warcio.statusandheaders import StatusAndHeaders

        # An id that follows from the record, so that the same archive gives the same bytes.
        id = uuid.uuid5(uuid.NAMESPACE_URL, f"{url} {date} {length} {reply}")
        record = self._writer.create_warc_record(
            url,
            type,
            payload,
            length,
            warc_headers_dict={"WARC-Type": type, "WARC-Record-ID": f"<{id.urn}>", "WARC-Date": date},
            http_headers=reply and StatusAndHeaders(*reply, protocol="HTTP/1.1"),
        )
        self._writer.write_record(record)


def _headers(kept: dict[str, str], length: int) -> Iterator[tuple[str, str]]:
    for name, value in (kept | {"content-length": str(length)}).items():
        yield name.title(), quote(one_line(value), safe=_PRINTABLE)
