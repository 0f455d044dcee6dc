"""What a book's package says: its metadata, its files and their reading order."""

import io
import posixpath
import re
import unicodedata
import zipfile
from contextlib import suppress
from urllib.parse import unquote

from ebooklib.epub import NAMESPACES, EpubReader
from ebooklib.utils import parse_string
from lxml import etree

from archiver.converters.readers.container import DamagedError, parse_xml, read_member
from archiver.model.errors import ConversionError
from archiver.model.page import Metadata

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_OPF = f"{{{NAMESPACES['OPF']}}}"
_TYPE = "application/oebps-package+xml"
_POINTER = f'<c xmlns="{NAMESPACES["CONTAINERNS"]}"><rootfile media-type="{_TYPE}" full-path="/p"/></c>'
_EMPTY_ZIP = b"PK\x05\x06" + bytes(18)
_DATE = re.compile(r"(?!0)\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")


class _PackageReader(EpubReader):  # type: ignore[misc]
    """ebooklib's reader, given the package file alone: it would load every file, and fail on a lost one."""

    def __init__(self, package: bytes) -> None:
        super().__init__(io.BytesIO(_EMPTY_ZIP))
        self._files = {_CONTAINER: _POINTER.encode(), "/p": package}

    def read_file(self, name: str) -> bytes:
        return self._files.get(name, b"")


def _package_name(archive: zipfile.ZipFile) -> str:
    """The package that the container names or, where that is damaged, the first that there is."""
    names, stated = archive.namelist(), []
    with suppress(ConversionError, etree.XMLSyntaxError, AssertionError):
        stated = parse_string(read_member(archive, _CONTAINER)).xpath(
            f"//*[@media-type='{_TYPE}']/@full-path"
        )
    for name in [*stated[-1:], *(name for name in names if name.endswith(".opf"))]:
        if name in names:
            return str(name)
    raise DamagedError("the book's package (.opf) is missing")


def _cleaned(data: bytes, name: str) -> bytes:
    """The package file without what ebooklib fails on. Its parser gets over a bare `&` or an HTML entity."""
    root = parse_string(data).getroot()
    if root is None or any(root.find(f"{_OPF}{part}") is None for part in ("manifest", "spine")):
        raise DamagedError(f"{name} does not list the book's chapters")
    etree.strip_elements(root, etree.Comment, etree.Entity, etree.ProcessingInstruction, with_tail=False)
    etree.strip_attributes(root, "properties", "toc")  # they make ebooklib read navigation files
    for item in root.xpath("*/*[local-name() = 'item'][not(@href)]"):
        item.getparent().remove(item)
    for item in root.iterfind("*/*[@href]"):  # some list each section of a file
        item.set("href", item.get("href").partition("#")[0])
    if root.find(f"{_OPF}metadata") is None:
        etree.SubElement(root, f"{_OPF}metadata")
    etree.SubElement(root.find(f"{_OPF}metadata"), f"{{{NAMESPACES['DC']}}}type")  # it needs one such value
    return etree.tostring(root)


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        name = _package_name(archive)
        self._book = _PackageReader(_cleaned(read_member(archive, name), name)).load()
        self._archive = archive
        self._members = {_comparable(name): name for name in archive.namelist()}
        items = list(self._book.get_items())
        paths = {
            item.id: posixpath.normpath(posixpath.join(posixpath.dirname(name), item.file_name))
            for item in items
        }
        self.media_types: dict[str, str] = {paths[item.id]: item.media_type or "" for item in items}
        self.spine: list[str] = list(
            dict.fromkeys(paths.get(name, str(name)) for name, _ in self._book.spine)
        )
        self._locked = self._encrypted_paths()
        if self._locked.intersection(self.spine):
            raise ConversionError("the book is protected by DRM: its chapters are encrypted")

    def has(self, path: str) -> bool:
        return _comparable(path) in self._members

    def read(self, path: str) -> bytes:
        if path in self._locked:
            raise ConversionError(f"{path} is protected by DRM")
        return read_member(self._archive, self._members.get(_comparable(path), path))

    def metadata(self) -> Metadata:
        published = [date for date in self._values("date", "event", "publication") if _DATE.match(date)]
        return Metadata(
            title=next(iter(self._values("title")), ""),
            author=", ".join(self._values("creator", "role", "aut")),
            date=published[0][:10] if published else "",
            description=" ".join(re.sub(r"</?\w[^<>]*>", " ", " ".join(self._values("description"))).split()),
            language=next(iter(self._values("language")), ""),
        )

    def details(self) -> dict[str, str]:
        """What the package says of the book beyond its front matter, by label."""
        names = ("contributor", "publisher", "subject", "rights", "source", "identifier")
        return {name.title(): "; ".join(values) for name in names if (values := self._values(name))}

    def _values(self, name: str, qualifier: str = "", wanted: str = "") -> list[str]:
        """The Dublin Core values, less those that are qualified as something else."""
        entries = self._book.metadata.get(NAMESPACES["DC"], {}).get(name, [])
        key = f"{_OPF}{qualifier}"
        return [" ".join(text.split()) for text, more in entries if text and more.get(key, wanted) == wanted]

    def _encrypted_paths(self) -> set[str]:
        """Books without DRM list their obfuscated fonts here too, which are never read."""
        if _ENCRYPTION not in self._archive.namelist():
            return set()
        listing = parse_xml(read_member(self._archive, _ENCRYPTION), _ENCRYPTION)
        return {unquote(entry.get("URI", "")) for entry in listing.iter("{*}CipherReference")}


def _comparable(path: str) -> str:
    """Books made on Windows or macOS get away with the wrong case, or another form of an accent."""
    return unicodedata.normalize("NFC", path).casefold()
