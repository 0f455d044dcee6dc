"""Markdown, unchanged but for its destinations, its front matter and its scripts.

A parser does not say where in the text a destination stands. So whatever looks like one gets a
numbered tag, and the tags that come out of the parser in links and images show the real ones.
"""

import re
from collections.abc import Iterator
from datetime import date
from html import unescape
from itertools import count

import yaml
from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from archiver.converters.document import Document, Element, Source, Verbatim, element
from archiver.converters.markdown.escaping import without_controls
from archiver.converters.readers.markdown.sanitising import without_scripts
from archiver.converters.readers.text import open_text
from archiver.model import urls
from archiver.model.page import Metadata

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n+|\Z)", re.DOTALL)
_FIELDS = {name: name for name in vars(Metadata())} | {"authors": "author", "lang": "language"}

_PLAIN = r"(?:\\\S|[^\s()])"
_DESTINATION = re.compile(
    rf"""(?: \]\( | \[(?!\^)[^\[\]\n]+\]: ) \s*
         (?: <(?P<angled>[^<>\n]+)(?=>) | (?P<bare>(?!<)(?:{_PLAIN}|\((?:{_PLAIN}|\({_PLAIN}*+\))*+\))++) )
       | \s(?:href|src)=["'](?P<attribute>[^"'\n]+)
       | <(?P<autolink>https?://[^\s<>\[\]]+)(?=>)""",
    re.VERBOSE,
)
_TAG = re.compile(r"destination(\d+)tag")
_TAG_IN_HTML = re.compile(r"""<(a|img)\s[^<>]*?(?:href|src)=["']destination(\d+)tag""", re.IGNORECASE)
_ID_IN_HTML = re.compile(r"""<\w+(?:\s[^<>]*?)?\s(?:id|name)=["']?([^\s"'<>]+)""")
_SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:")


def read(source: Source) -> Document:
    with open_text(source) as file:
        # Controls go first: removing them later could join the halves of a tag.
        text = without_controls(file.read().removeprefix("\ufeff"))
    metadata, other_fields, text = _split_front_matter(text)
    if (safe := without_scripts(text)) is None:
        blocks = [
            element("pre", other_fields, data_language="yaml"),
            element("pre", text, data_language="md"),
        ]
        return Document(blocks, metadata)
    text = safe
    candidates = list(_DESTINATION.finditer(text))
    tokens = MarkdownIt("js-default", {"html": True}).parse(_tagged(text))
    headings = [
        (token.tag, _plain_text(tokens[place + 1]))
        for place, token in enumerate(tokens)
        if token.type == "heading_open"
    ]
    metadata.title = metadata.title or next((title for tag, title in headings if tag == "h1"), "")
    tokens += [child for token in tokens for child in token.children or ()]
    tokens += [child for token in tokens if token.type == "image" for child in token.children or ()]
    ids = [name for token in tokens if "html" in token.type for name in _ID_IN_HTML.findall(token.content)]
    parts = [
        *_parts(text, candidates, dict(_real(tokens)), source.url),
        *(element("span", id=i) for i in ids),
    ]
    body = Verbatim(parts, [title for _, title in headings])
    return Document([element("pre", other_fields, data_language="yaml"), body], metadata)


def _split_front_matter(text: str) -> tuple[Metadata, str, str]:
    """The metadata, the fields that it has no place for, and the body."""
    metadata, match = Metadata(), _FRONT_MATTER.match(text)
    try:
        fields = match and yaml.compose(match[1], yaml.BaseLoader)
    except yaml.YAMLError:
        fields = None
    if not (match and isinstance(fields, yaml.MappingNode)):
        return metadata, "", text
    others = []
    starts = [key.start_mark.index for key, _ in fields.value]
    for (key, node), start, end in zip(fields.value, starts, [*starts[1:], None], strict=True):
        name = _FIELDS.get(_scalar(key).lower())
        value = _date(_scalar(node)) if name == "date" else _scalar(node)
        if name and value and not getattr(metadata, name):
            setattr(metadata, name, value)
        else:
            others.append(match[1][start:end])
    return metadata, "".join(others), text[match.end() :]


def _scalar(node: yaml.Node) -> str:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    is_text = all(isinstance(item, yaml.ScalarNode) for item in items)
    return ", ".join(item.value.strip() for item in items) if is_text else ""


def _date(value: str) -> str:
    try:
        return date.fromisoformat(value[:10]).isoformat()
    except ValueError:
        return ""


def _tagged(text: str) -> str:
    numbers = count()

    def tag(match: re.Match[str]) -> str:
        # An autolink is known by how it starts.
        place = len(match[0]) if match["autolink"] else match.start(match.lastgroup or 0) - match.start()
        return f"{match[0][:place]}destination{next(numbers)}tag{match[0][place:]}"

    return _DESTINATION.sub(tag, text)


def _plain_text(inline: Token) -> str:
    shown = (child.content for child in inline.children or () if child.type in ("text", "code_inline"))
    return _TAG.sub("", "".join(shown))


def _real(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    """The number of each destination that the parser saw, with "a" or "img"."""
    for token in tokens:
        if "html" in token.type:
            yield from ((int(number), tag.lower()) for tag, number in _TAG_IN_HTML.findall(token.content))
        elif tag := _TAG.search(str(token.attrs.get("href") or token.attrs.get("src") or "")):
            yield int(tag[1]), token.tag


def _parts(
    text: str, candidates: list[re.Match[str]], real: dict[int, str], base: str
) -> Iterator[str | Element]:
    position = 0
    for number, match in enumerate(candidates):
        form = match.lastgroup or ""
        if number not in real or not (target := _target(match[form], form, base)):
            continue
        destination = element("img", src=target) if real[number] == "img" else element("a", href=target)
        start, end = match.span(form)
        if form == "autolink":
            yield from (text[position : start - 1], f"[{match[form]}](", destination, ")")
            position = end + 1
        else:
            yield from (text[position:start], destination)
            position = end
    yield text[position:]


def _target(written: str, form: str, base: str) -> str:
    """Where a destination leads, or "" if it is to stay as it is."""
    if form == "autolink":
        # It must become an ordinary link, which is worth it only where the archive may hold the page.
        url = urls.resolve(written, base) or ""
        return url if urls.is_web(url) and urls.is_web(base) and urls.site(url) == urls.site(base) else ""
    href = unescape(written) if form == "attribute" else unescapeAll(written)
    if href.startswith("#") or not (base or _SCHEME.match(href)):
        return href
    url = urls.resolve(href, base) or ""
    return url if urls.is_web(url) and base else ""
