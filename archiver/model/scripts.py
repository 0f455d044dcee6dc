"""Keeps a site's scripts out of the archive: what counts as a script, and SVG files without any."""

import re

from lxml import etree

_IGNORED_IN_URLS = re.compile(r"[\x00-\x20]")
_SCRIPT_URL = re.compile(r"(?:java|vb)script:|data:(?!image/|font/|application/(?:x-)?font)", re.I)
_ACTIVE_IN_SVG = frozenset("script handler listener iframe frame embed object applet meta base".split())
_URL_ATTRIBUTES = frozenset("href src srcset action formaction data poster background to from by".split())


def is_script_url(url: str) -> bool:
    """Whether opening the URL could run code."""
    return bool(_SCRIPT_URL.match(_IGNORED_IN_URLS.sub("", url)))


def is_script_attribute(name: str, value: str) -> bool:
    local = name.rpartition("}")[2].rpartition(":")[2].lower()
    if local == "attributename":  # an animation can set another attribute
        return value.strip().lower().startswith("on")
    if local == "values":
        return any(map(is_script_url, value.split(";")))
    return local.startswith("on") or local == "srcdoc" or (local in _URL_ATTRIBUTES and is_script_url(value))


def svg_without_scripts(data: bytes) -> bytes:
    """The SVG file with its scripts removed. A well-formed one that has none is returned unchanged."""
    parser = etree.XMLParser(recover=True, huge_tree=True, resolve_entities="internal")
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        return b'<svg xmlns="http://www.w3.org/2000/svg"/>'
    # Outside the root, a default attribute or a transformation could add a script.
    whole = etree.tostring(root.getroottree()) if root.getroottree().docinfo.doctype else b""
    is_changed = b"<!ATTLIST" in whole or bool(parser.error_log.filter_from_errors())
    is_changed |= any("xml-stylesheet" in str(node) for node in root.itersiblings(preceding=True))
    for node in list(root.iter("*")):
        if str(node.tag).rpartition("}")[2].rpartition(":")[2].lower() in _ACTIVE_IN_SVG:
            node.clear(keep_tail=True)
            node.tag, is_changed = "{http://www.w3.org/2000/svg}g", True
        for name, value in node.items():
            if is_script_attribute(name, value):
                del node.attrib[name]
                is_changed = True
    return etree.tostring(root, encoding="utf-8") if is_changed else data
