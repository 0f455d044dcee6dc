"""The pieces that sections are built from: descriptions, which are CommonMark, values and tables."""

import json
import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from html import escape
from typing import Any, TypeAlias
from urllib.parse import unquote

from lxml import etree
from markdown_it import MarkdownIt

from archiver.converters.document import HEADINGS, Element, append, element, xml_safe
from archiver.converters.readers.openapi.files import string
from archiver.model import urls

Inline: TypeAlias = list[str | Element]

_MARKUP = re.compile(r"[\n*`\[<&\\]|(?<![^\W_])_|~~|://|^\W|^\d+[.)]")
_KEPT = frozenset(
    "h1 h2 h3 h4 h5 h6 p hr div pre ul ol li dl dt dd blockquote table caption tr th td"
    " a img em strong del code sup sub br".split()
)
_RENAMED = {
    "b": "strong",
    "i": "em",
    "s": "del",
    "tt": "code",
    "kbd": "code",
    "details": "div",
    "summary": "p",
}
_UNWRAPPED = ("thead", "tbody", "tfoot", "span", "u", "small", "center", "font")
_KEPT_ATTRIBUTES = ("href", "src", "alt", "start", "colspan", "rowspan")
_TAG = re.compile(r"<!--.*?-->|</?([a-zA-Z][\w-]*)[^<>]*>|<", re.DOTALL)
# The anchors that viewers give to the parts of a reference.
_VIEWER_ANCHOR = re.compile(r"#/?(?:.*/)?(operation|tag|schema|definition|model)s?/([^/]+)|#/[^/]+/([^/]+)")


class Prose:
    """Reads the descriptions of one API. `prefix` starts its ids, and `base` is the URL of relative links."""

    def __init__(self, base: str, prefix: str) -> None:
        self._base = base
        self._prefix = prefix
        self._parser = MarkdownIt("js-default", {"html": True})
        for rule in ("html_inline", "html_block"):
            self._parser.add_render_rule(
                rule, lambda _, tokens, place, *__: _known_html(tokens[place].content)
            )
        self._parsed: dict[tuple[str, int], Element] = {}

    def anchor(self, kind: str, name: str) -> str:
        return f"{self._prefix}{kind}/{name}"

    def blocks(self, value: Any, level: int = 6) -> list[Element]:
        """A description's blocks, with its highest headings at `level`."""
        if not (text := string(value).strip()):
            return []
        if not _MARKUP.search(text):
            return [element("p", text)]
        if (text, level) not in self._parsed:
            self._parsed[text, level] = self._parse(text, level)
        return [deepcopy(self._parsed[text, level])]

    def link(self, text: str, href: Any) -> Element:
        target = self._target(string(href))
        return element("a", text or target, href=target) if target else element("span", text)

    def _parse(self, text: str, level: int) -> Element:
        root = etree.HTML(f"<body><p></p>{self._parser.render(xml_safe(text))}")[0]
        for block in root.iterfind(".//pre/code"):
            language = block.get("class", "").removeprefix("language-")
            parent = block.getparent()
            assert parent is not None
            parent.set("data-language", language)
        highest = min((int(str(heading.tag)[1]) for heading in root.iter(*HEADINGS)), default=1)
        for node in root.iterdescendants(etree.Element):
            tag = _RENAMED.get(str(node.tag), str(node.tag))
            node.tag = f"h{min(int(tag[1]) - highest + level, 6)}" if tag in HEADINGS else tag
            for name, value in node.items():
                if name in ("href", "src") and (target := self._target(value)):
                    node.set(name, target)
                elif name in ("href", "src") or name not in (*_KEPT_ATTRIBUTES, "data-language"):
                    del node.attrib[name]
            if tag in HEADINGS:
                node.set("id", self.anchor("section", "-".join("".join(node.itertext()).split())))
        for block in root.iter("pre"):
            etree.strip_tags(block, "*")
        etree.strip_tags(root, *_UNWRAPPED)
        root.tag = "div"
        return root

    def _target(self, href: str) -> str:
        if href.startswith("#section/"):
            return "#" + self.anchor("section", unquote(href).rpartition("/")[2])
        if found := _VIEWER_ANCHOR.fullmatch(unquote(href)):
            kind = {"definition": "schema", "model": "schema", None: "operation"}.get(found[1], found[1])
            return "#" + self.anchor(kind, found[2] or found[3])
        if href.startswith("#"):
            return href
        url = (href and urls.resolve(href, self._base)) or ""
        return urls.without_credentials(url) if urls.is_web(url) or url.startswith("mailto:") else ""


def _known_html(source: str) -> str:
    """Any other tag is text, such as the `<name>` in "/users/<name>"."""

    def kept(tag: re.Match[str]) -> str:
        name = (tag[1] or "").lower()
        is_known = name in _KEPT or name in _RENAMED or name in _UNWRAPPED
        return tag[0] if is_known else "" if tag[0].startswith("<!--") else escape(tag[0])

    return _TAG.sub(kept, source)


def code(value: Any) -> Element:
    """A value within a sentence."""
    return element("code", value if isinstance(value, str) and value.strip() else _as_json(value, None))


def example(value: Any, media_type: str = "") -> Element:
    """A value as a code block. A string is the body itself."""
    if not isinstance(value, str):
        return element("pre", _as_json(value, 2), data_language="json")
    language = re.search(r"json|xml|yaml|html|csv", media_type)
    return element("pre", value, data_language=language[0] if language else "")


def _as_json(value: Any, indent: int | None) -> str:
    return str(value) if isinstance(value, float) else json.dumps(value, indent=indent, ensure_ascii=False)


def label(text: str, *rest: str | Element) -> Element:
    return element("p", element("strong", text), *rest)


def joined(parts: Iterable[Inline], separator: str = ", ") -> Inline:
    content: Inline = []
    for part in filter(None, parts):
        content += [separator, *part] if content else part
    return content


def table(header: Sequence[str], rows: Sequence[Sequence[Inline]]) -> list[Element]:
    """A table without its empty columns, or nothing if there are no rows."""
    if not rows:
        return []
    columns = [place for place in range(len(header)) if any(row[place] for row in rows)]
    made = element("table", element("tr", *(element("th", header[place]) for place in columns)))
    for row in rows:
        line = etree.SubElement(made, "tr")
        for place in columns:
            append(etree.SubElement(line, "td"), *row[place])
    return [made]
