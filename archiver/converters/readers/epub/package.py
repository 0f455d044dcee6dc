"""What a book's package says: its metadata, its files and their reading order."""

import posixpath
import re
import unicodedata
import zipfile
from contextlib import suppress
from urllib.parse import unquote

from ebooklib.epub import NAMESPACES, EpubReader
from ebooklib.utils import parse_string
from lxml import etree

from archiver.converters.readers.container import parse_xml, read_member
from archiver.model.errors import ConversionError
from archiver.model.page import Metadata

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_OPF = f"{{{NAMESPACES['OPF']}}}"
_PARTS = ("manifest", "spine")
_DATE = re.compile(r"(?!0)\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")


class _PackageReader(EpubReader):  # type: ignore[misc]
    """ebooklib's reader, less its habit of loading every file, and failing if one is missing."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        super().__init__("")
        self._archive = archive

    def read_file(self, name: str) -> bytes:
        return read_member(self._archive, name) if name == _CONTAINER else b""

    def _package_name(self) -> str:
        """The package that the container names or, where that is damaged, the first that there is."""
        names = self._archive.namelist()
        with suppress(ConversionError, etree.XMLSyntaxError, AssertionError, TypeError):
            self._load_container()
        for name in [self.opf_file, *(name for name in names if name.endswith(".opf"))]:
            if name in names:
                return str(name)
        raise ConversionError("the file is damaged: the book's package (.opf) is missing")

    def _load(self) -> None:
        name = self._package_name()
        self.opf_dir = posixpath.dirname(name)
        # Packages often hold a bare `&` or an HTML entity, which ebooklib's parser gets over.
        self.container = parse_string(read_member(self._archive, name))
        root = self.container.getroot()
        if root is None or any(root.find(f"{_OPF}{part}") is None for part in _PARTS):
            raise ConversionError(f"the file is damaged: {name} does not list the book's chapters")
        etree.strip_elements(root, etree.Comment, etree.Entity, etree.ProcessingInstruction, with_tail=False)
        etree.strip_attributes(root, "properties", "toc")  # they make ebooklib read navigation files
        for item in root.xpath("*/*[local-name() = 'item'][not(@href)]"):
            item.getparent().remove(item)
        if root.find(f"*//{{{NAMESPACES['DC']}}}*") is not None and root.find(f"{_OPF}metadata") is not None:
            self._load_metadata()
        self._load_manifest()
        self._load_spine()


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        reader = _PackageReader(archive)
        self._book = reader.load()
        self._archive = archive
        self._members = {_comparable(name): name for name in archive.namelist()}
        items = list(self._book.get_items())
        paths = {
            item.id: posixpath.normpath(posixpath.join(reader.opf_dir, item.file_name)) for item in items
        }
        self.media_types: dict[str, str] = {paths[item.id]: item.media_type or "" for item in items}
        self.spine: list[str] = list(
            dict.fromkeys(paths.get(name, str(name)) for name, _ in self._book.spine)
        )
        self._locked = self._encrypted_paths()
        if self._locked.intersection(self.spine):
            raise ConversionError("the book is protected by DRM: its chapters are encrypted")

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
