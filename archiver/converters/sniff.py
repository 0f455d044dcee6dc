"""The type of a body, from its bytes. Header and extension only tell apart formats with no signature."""

import codecs
import csv
import io
import json
import re

from archiver.converters import file_types, ole
from archiver.converters.file_types import LEGACY, TEXTUAL, ZIPPED
from archiver.model.blob import Blob
from archiver.platforms import openapi

HEAD_BYTES = 8192
_DESCRIPTION_BYTES = 200_000_000  # in which the version of an OpenAPI file is looked for
_SIGNATURES = {type: re.compile(pattern, re.DOTALL) for type, pattern in file_types.SIGNATURES.items()}
_SIGNED = {*_SIGNATURES, *ZIPPED, *LEGACY, "zip", "svg", "mhtml"}
_PROLOG = re.compile(r"(?:\s+|<\?.*?>|<!--.*?-->)*+", re.DOTALL)
_ROOT = re.compile(r"<(?:!doctype\s+)?(?:\w+:)?([a-z][\w.-]*)(?=[\s/>])", re.IGNORECASE)
_PROSE = frozenset({"txt", "md", "csv"})
_PAGE_ROOTS = {"html", "head", "body", "frameset"}
_FRAGMENT_ROOTS = re.compile(
    r"title|meta|link|base|script|style|div|span|p|a|b|i|br|h[1-6]|table|[uod]l|pre|img|font|center"
    r"|form|iframe|main|article|section|header|nav|blockquote"
)
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_COLUMN_NAME = re.compile(r"(?![ *-])[^\t,;|:=!?<>{}()]{1,60}(?:\([^()]*\))?")
_WEB_ARCHIVE = re.compile(
    r"\s*(?=(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?mime-version:)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?"
    r"content-type:\s*(?:multipart/related|text/html)",
    re.IGNORECASE,
)
_LATE_PDF = re.compile(rb"%PDF-\d\.\d\s.*?\d+ \d+ obj", re.DOTALL)
_FIRST_MEMBERS = re.compile(rb"PK\x03\x04.{26}(word|xl|ppt)/", re.DOTALL)
_MIMETYPE_MEMBER = re.compile(rb"PK\x03\x04.{26}mimetype.*?application/([a-z.+-]+)", re.DOTALL)


def sniff(body: Blob, content_type: str = "", name: str = "") -> str:
    """A key of the registry where we can read the body, else a fit extension, else "bin"."""
    media_type = content_type.partition(";")[0].strip().lower()
    claims = [claim for claim in (_type_of_media(media_type), _type_of_name(name)) if claim]
    try:
        head = body.read(HEAD_BYTES)
        if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return _zip_type(body, head, claims)
        if head.startswith(ole.SIGNATURE):
            return _ole_type(body, claims)
    except OSError:
        return "bin"
    if openapi.may_be_description(head) and openapi.is_description(body.read(_DESCRIPTION_BYTES)):
        return "openapi"
    signed = next((type for type, signature in _SIGNATURES.items() if signature.match(head)), None)
    return signed or _unsigned_type(head, media_type, claims)


def type_of_extension(extension: str) -> str:
    """The type that a spelling such as "jpeg", ".HTM" or "tsv" stands for; else itself."""
    extension = extension.strip().lstrip(".").lower()
    return file_types.EXTENSIONS.get(extension, extension)


def unmarked_encoding(head: bytes) -> str:
    """UTF-16 or UTF-32 without a byte order mark, which zero bytes give away. Empty for anything else."""
    encoding = json.detect_encoding(head)
    is_wide = encoding.endswith(("-le", "-be")) and head.count(0) > 2 + len(head) // 32
    return encoding if is_wide and not _CONTROLS.search(head.decode(encoding, "ignore")) else ""


def _type_of_media(media_type: str) -> str:
    return file_types.MEDIA_SUBTYPES.get(media_type.strip().partition("/")[2], "")


def _type_of_name(name: str) -> str:
    found = re.search(r"\.([a-z][a-z0-9]{0,7}|7z)\Z", name.lower())
    return type_of_extension(found[1]) if found and found[1] not in file_types.SCRIPT_EXTENSIONS else ""


def _claimed(claims: list[str], types: frozenset[str]) -> str:
    """The extension's claim before the header's: servers guess the one from the other, or say a default."""
    return next((claim for claim in reversed(claims) if claim in types), "")


def _unsigned_claim(claims: list[str]) -> str:
    """A claim to be something that we have no means to check, such as "jar" or "py"."""
    return next((claim for claim in claims if claim not in _SIGNED and claim not in TEXTUAL), "")


def _zip_type(body: Blob, head: bytes, claims: list[str]) -> str:
    import zipfile
    import zlib

    try:
        with body.open() as file, zipfile.ZipFile(file) as archive:
            names, declared = archive.namelist(), ""
            if "mimetype" in names:
                with archive.open("mimetype") as member:
                    declared = _type_of_media(member.read(100).decode("latin-1"))
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError, OverflowError):
        return _type_of_first_members(head) or _claimed(claims, ZIPPED) or "zip"
    return declared or _type_of_members(names, claims) or _unsigned_claim(claims) or "zip"


def _type_of_members(members: list[str], claims: list[str]) -> str:
    names = [name.lower().replace("\\", "/").lstrip("/") for name in members]
    if "xl/workbook.bin" in names:
        return "xlsb"
    if "meta-inf/container.xml" in names and any(name.endswith(".opf") for name in names):
        return "epub"
    is_package = not {"[content_types].xml", "_rels/.rels", "content.xml"}.isdisjoint(names)
    for name in names:
        folder = name.partition("/")[0]
        if folder in file_types.OOXML_FOLDERS and (is_package or file_types.OOXML_FOLDERS[folder] in claims):
            return file_types.OOXML_FOLDERS[folder]
    return _claimed(claims, ZIPPED) if is_package else ""


def _type_of_first_members(head: bytes) -> str:
    if found := _MIMETYPE_MEMBER.match(head):
        return _type_of_media(f"application/{found[1].decode()}")
    found = _FIRST_MEMBERS.search(head)
    return file_types.OOXML_FOLDERS[found[1].decode()] if found else ""


def _ole_type(body: Blob, claims: list[str]) -> str:
    with body.open() as file:
        streams = ole.stream_names(file)
    if ole.ENCRYPTED_STREAM in streams:
        # Nothing outside the encryption says which it is, and every reader gives the same refusal.
        return _claimed(claims, ZIPPED) or "docx"
    held = [type for stream, type in file_types.OLE_STREAMS.items() if stream in streams]
    if held:
        return _claimed(claims, frozenset(held)) or held[0]
    return _unsigned_claim(claims) or _claimed(claims, LEGACY | ZIPPED) or "bin"


def _unsigned_type(head: bytes, media_type: str, claims: list[str]) -> str:
    if not head and (document := _claimed(claims, ZIPPED | LEGACY | {"pdf"})):
        return document
    text = _as_text(head)
    if _WEB_ARCHIVE.match(text) and "eml" not in claims:
        return "mhtml"
    found = _ROOT.match(_PROLOG.sub("", text, count=1))
    root = found[1].lower() if found else ""
    if root in _PAGE_ROOTS:
        return "html"
    if not root and (pdf := _LATE_PDF.search(head)) and pdf.start() < 1024 and not _claimed(claims, _PROSE):
        return "pdf"
    if len(_CONTROLS.findall(text)) > 2 + len(text) // 32:
        wide_text = _claimed(claims, _PROSE) if unmarked_encoding(head) else ""
        return wide_text or _unsigned_claim(claims) or "bin"
    return _markup_type(text, root, media_type, claims) or _text_type(text, media_type, claims)


def _as_text(head: bytes) -> str:
    """Enough of a decoding to see tags and control characters."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return head.decode("utf-32", "replace")
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return head.decode("utf-16", "replace")
    return head.removeprefix(codecs.BOM_UTF8).decode("latin-1")


def _markup_type(text: str, root: str, media_type: str, claims: list[str]) -> str:
    is_declared_xml = text.lstrip().startswith("<?xml")
    if not root and not is_declared_xml:
        return ""
    if "md" in claims and "html" not in claims:
        return "md"
    if root == "svg" and (is_declared_xml or "html" not in claims or "svg" in claims):
        return "svg"
    is_fragment = bool(_FRAGMENT_ROOTS.fullmatch(root))
    if "html" in claims and (is_fragment or not is_declared_xml):
        return "html"
    if is_declared_xml or "xml" in claims:
        return _unsigned_claim(claims) or "xml"
    is_plain = media_type == "text/plain" or _claimed(claims, TEXTUAL) or _unsigned_claim(claims)
    return "html" if is_fragment and not is_plain else ""


def _text_type(text: str, media_type: str, claims: list[str]) -> str:
    if claims[:1] == ["html"] and re.search(r"</[a-z]+[1-6]?>", text) and not _claimed(claims, _PROSE):
        return "html"
    if claimed := _claimed(claims, TEXTUAL - {"html", "txt"}) or _claimed(claims, TEXTUAL):
        return claimed
    if "xls" in claims and re.search(r"[\t,;].*[\r\n]", text):
        return "csv"  # many an "export to Excel" is that
    if media_type == "text/plain":
        return "txt"
    if re.match(r'\s*(\{\s*"|\[\s*[{"])', text):
        return _unsigned_claim(claims) or "json"
    is_table = not claims and any(_is_table(text, delimiter) for delimiter in "\t;,|")
    return "csv" if is_table else _unsigned_claim(claims) or "txt"


def _is_table(text: str, delimiter: str) -> bool:
    """Whether short names head rows that are all as wide. Prose puts a space after its punctuation."""
    rows = list(filter(None, csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)))
    names = list(filter(None, rows[0])) if len(rows) > 1 else []
    if len(names) < 2 or not all(map(_COLUMN_NAME.fullmatch, names)):
        return False
    whole_rows = rows[:-1] if len(rows) > 2 else rows  # the head may end within the last
    return all(len(row) == len(rows[0]) for row in whole_rows)
