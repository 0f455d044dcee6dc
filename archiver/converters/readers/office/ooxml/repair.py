"""A copy of a package that python-docx and python-pptx can open.

They know only the Transitional spelling of the standard, and one missing or damaged part makes
them refuse the whole file.
"""

import io
import posixpath
import re
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from archiver.converters.readers.container import has_member, parse_xml, read_member
from archiver.model.errors import ConversionError

# A relationship to a part that is lost becomes an outside one, to this prefix and the cause.
LOST = "lost-part:"

_TYPES, _ROOT_RELATIONSHIPS = "[Content_Types].xml", "_rels/.rels"
_RELATIONSHIP = "{http://schemas.openxmlformats.org/package/2006/relationships}Relationship"
_STRICT = re.compile(rb"""(?<=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")


def needs_repair(archive: ZipFile) -> bool:
    """Whether it is Strict, or lacks a part that it lists. Other damage shows when it is opened."""
    if _STRICT.search(read_member(archive, _ROOT_RELATIONSHIPS)):
        return True
    listed = (entry.get("PartName") for entry in parse_xml(read_member(archive, _TYPES), _TYPES))
    return any(name and not has_member(archive, name.lstrip("/")) for name in listed)


def repaired(archive: ZipFile, warnings: list[str]) -> io.BytesIO:
    members: dict[str, bytes] = {}
    causes: dict[str, str] = {}
    for name in archive.namelist():
        try:
            members[name.replace("\\", "/")] = _checked_member(archive, name)
        except ConversionError as error:
            if name in (_TYPES, _ROOT_RELATIONSHIPS):
                raise
            causes[name] = error.args[0]
            if name.endswith(".rels"):
                warnings.append(f"some links and parts could not be found: {error}")
    spellings = {name.lower(): name for name in members}
    copy = io.BytesIO()
    with ZipFile(copy, "w") as written:
        for name, data in members.items():
            if name.endswith(".rels"):
                data = _relinked(data, name, spellings, causes)
            written.writestr(name, _with_every_type(data, spellings) if name == _TYPES else data)
    return copy


def member_at(folder: str, target: str) -> str:
    """The name in the zip file that a relationship's target stands for."""
    return posixpath.normpath(posixpath.join("/", folder, target.replace("\\", "/"))).lstrip("/")


def transitional(xml: bytes) -> bytes:
    """The XML with Transitional namespaces in place of Strict ones."""
    return _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", xml)


def _checked_member(archive: ZipFile, name: str) -> bytes:
    data = read_member(archive, name)
    if name.lower().endswith((".xml", ".rels")):
        data = transitional(data)
        parse_xml(data, name)
    return data


def _relinked(data: bytes, name: str, spellings: dict[str, str], causes: dict[str, str]) -> bytes:
    root = etree.Element(_RELATIONSHIP + "s")
    folder = posixpath.dirname(posixpath.dirname(name))
    for stated in parse_xml(data, name).iterchildren("*"):
        values = {key: stated.get(key, "") for key in ("Id", "Type", "Target")}
        relationship, target = etree.SubElement(root, _RELATIONSHIP, values), values["Target"]
        if stated.get("TargetMode") == "External":
            relationship.set("TargetMode", "External")
            continue
        member = member_at(folder, target)
        if found := spellings.get(member.lower()) or spellings.get(unquote(member).lower()):
            relationship.set("Target", f"/{found}")
            continue
        relationship.set("TargetMode", "External")
        if not relationship.get("Type", "").endswith("/hyperlink"):
            relationship.set("Target", LOST + causes.get(member, f"{member} is missing"))
    return etree.tostring(root)


def _with_every_type(data: bytes, spellings: dict[str, str]) -> bytes:
    root = parse_xml(data, _TYPES)
    tag = etree.QName(etree.QName(root).namespace, "Default")
    known = {entry.get("Extension", "").lower() for entry in root}
    for extension in sorted({posixpath.splitext(name)[1][1:] for name in spellings} - known):
        etree.SubElement(root, tag, Extension=extension, ContentType="application/octet-stream")
    return etree.tostring(root)
