"""A copy of an example page that shows what was learned, and can run or load nothing."""

import copy
from collections.abc import Mapping

from lxml import etree

from archiver.records import labels, tree
from archiver.records.fields import Field
from archiver.records.tree import Element

_ACTIVE = ("script", "iframe", "frame", "object", "embed", "applet", "base", "link", "meta", "noscript")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'"
_STYLE = """
[data-archiver-field] { outline: 3px solid #e11d48 !important; background: #fef08a !important; color: #000 }
[data-archiver-field]::before { content: attr(data-archiver-field); background: #e11d48; color: #fff;
  font: bold 12px sans-serif; padding: 1px 4px; margin-right: 4px }
title[data-archiver-field], head { display: block }
"""


def highlighted(root: Element, fields: Mapping[str, Field], each: str = "", siblings: int = 0) -> str:
    root = copy.deepcopy(root)
    marked = []
    for row in tree.rows(root, each, siblings) if each else [[root]]:
        scope = tree.wrapped(row)
        originals = [element for part in row for element in part.iter()]
        original = dict(zip(list(scope.iter())[::-1], originals[::-1], strict=False))  # less the wrapper
        for name, field in fields.items():
            holders = [] if field.json_ld else _holders(scope, field)
            marked += [(original.get(holder, row[0]), name) for holder in holders]
    for element, name in marked:
        element.set("data-archiver-field", f"{element.get('data-archiver-field', '')} {name}".strip())
    etree.strip_elements(root, *_ACTIVE, with_tail=False)
    for element in root.iter("*"):
        for name, value in element.items():
            if name.startswith("on") or "javascript:" in "".join(value.lower().split()):
                del element.attrib[name]
    head = root[0]
    head.insert(0, etree.Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}))
    head.insert(0, etree.Element("meta", charset="utf-8"))
    etree.SubElement(head, "style").text = _STYLE
    return etree.tostring(root, method="html", encoding="unicode", doctype="<!DOCTYPE html>")


def _holders(root: Element, field: Field) -> list[Element]:
    """The elements that the field reads or, for a bare run of text, the element around it."""
    holders = []
    for match in field.matches(root):
        if field.texts(match):
            holders += [node for node in match if not isinstance(node, str)] or _around(
                root, field, str(match[0])
            )
            if not field.many:
                break
    return list(dict.fromkeys(holders))


def _around(root: Element, field: Field, text: str) -> list[Element]:
    holders = (text_node.parent for text_node in labels.text_nodes(root) if text_node.text.endswith(text))
    return [holder for holder in holders if labels.stem(field.label) in tree.text_of(holder).lower()][:1]
