"""Zipped documents and their XML, opened within limits and without a look outside the file."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from lxml import etree

from archiver.converters import ole
from archiver.converters.document import Element, Source
from archiver.model import limits
from archiver.model.errors import ConversionError

ENCRYPTED = "the file is encrypted: it needs a password to open"
# What reading a damaged member raises, beside the parser's errors.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)

# huge_tree admits deep nesting and long text; libxml2 still refuses entities that multiply.
_SEALED: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}
_END_RECORD = b"PK\x05\x06"
_END_RECORD_REACH = 65_557


class DamagedError(ConversionError):
    """A damaged file. Its one argument says what is wrong with which part."""

    def __str__(self) -> str:
        return f"the file is damaged: {self.args[0]}"


def open_zip(source: Source) -> zipfile.ZipFile:
    """The document's container. Closing it closes the file."""
    content = source.body.content
    try:
        archive = zipfile.ZipFile(io.BytesIO(content) if isinstance(content, bytes) else content)
    except (*ZIP_ERRORS, ValueError) as error:
        raise ConversionError(_why_unopened(source)) from error
    try:
        _check(archive)
    except BaseException:
        archive.close()
        raise
    return archive


def has_member(archive: zipfile.ZipFile, name: str) -> bool:
    try:
        return bool(archive.getinfo(name))
    except KeyError:
        return False


@contextmanager
def open_member(archive: zipfile.ZipFile, name: str) -> Iterator[IO[bytes]]:
    if not has_member(archive, name):
        raise DamagedError(f"{name} is missing")
    try:
        with archive.open(name) as file:
            yield file
    except (*ZIP_ERRORS, ValueError, OSError) as error:
        raise DamagedError(f"{name} cannot be unpacked") from error


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    with open_member(archive, name) as file:
        return file.read()


def member_chunks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    with open_member(archive, name) as file:
        while chunk := file.read(limits.MEGABYTE):
            yield chunk


def parse_xml(data: bytes, name: str = "its XML") -> Element:
    """The root element, without comments. Entities are never expanded or fetched."""
    try:
        root: Element = etree.fromstring(data, etree.XMLParser(**_SEALED))
    except etree.XMLSyntaxError as error:
        raise _malformed(name, error) from error
    return root


def stream_xml(archive: zipfile.ZipFile, name: str, tags: Sequence[str]) -> Iterator[Element]:
    """Each element of a member that has one of the tags, as it ends. `discard` keeps the tree small."""
    with open_member(archive, name) as file:
        try:
            for _, found in etree.iterparse(file, tag=tags, **_SEALED):
                yield found
        except etree.XMLSyntaxError as error:
            raise _malformed(name, error) from error


def discard(found: Element) -> None:
    """Free a streamed element. It leaves the tree when the next one does, as the parser still needs it."""
    found.clear()
    before, parent = found.getprevious(), found.getparent()
    if before is not None and parent is not None and before.tag == found.tag:
        parent.remove(before)


def _malformed(name: str, error: etree.XMLSyntaxError) -> ConversionError:
    return DamagedError(f"{name} is not well-formed ({' '.join(str(error.msg).split())})")


def _check(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    # zipfile reads no more of a member than its stated size, so the sum can be trusted.
    size = sum(member.file_size for member in members)
    if size > limits.UNPACKED_BYTES:
        raise ConversionError(
            f"the file is too large: it unpacks to {size / limits.GIGABYTE:.1f} GB,"
            f" and the limit is {limits.UNPACKED_BYTES / limits.GIGABYTE:g} GB",
            "too_large",
        )
    if any(member.flag_bits & 1 for member in members) or _is_encrypted_odf(archive):
        raise ConversionError(ENCRYPTED)


def _is_encrypted_odf(archive: zipfile.ZipFile) -> bool:
    manifest = "META-INF/manifest.xml"
    return has_member(archive, manifest) and b":encryption-data" in read_member(archive, manifest)


def _why_unopened(source: Source) -> str:
    with source.body.open() as file:
        head = file.read(len(ole.SIGNATURE))
        if not head:
            return "the file is empty"
        if head == ole.SIGNATURE:
            is_encrypted = ole.ENCRYPTED_STREAM in ole.stream_names(file)
            return (
                ENCRYPTED
                if is_encrypted
                else "the file is damaged or truncated: its OLE container is unreadable"
            )
        file.seek(max(0, source.body.size - _END_RECORD_REACH))
        if head.startswith(b"PK") and _END_RECORD not in file.read()[:-18]:
            return "the file is truncated: the end of its zip container is missing"
    return "the file is damaged: its zip container is unreadable"
