"""Code blocks as exact text with their language, and API signatures as code."""

import re
from functools import lru_cache
from itertools import islice

from lxml import etree

from archiver.converters.document import Element, element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import (
    anchors_in,
    become,
    classes_of,
    discard,
    has,
    is_crowded,
    is_in,
    put_before,
    text_of,
    words_of,
    wrap_content,
)
from archiver.converters.readers.html.index import Index

_NAMED_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|lang:|highlight-(?:source-|text-)?|sp-(?=\w+$)|src-|brush:\s*)([\w+#.-]+)"
)
_BARE_LANGUAGE = re.compile(markup.BARE_LANGUAGES, re.VERBOSE)
_LANGUAGE_ATTRIBUTES = ("data-language", "data-lang", "data-code-language", "data-enlighter-language")
_NAMING = frozenset({"class", "lang", *_LANGUAGE_ATTRIBUTES})
_WRAPPERS = 8  # how far above a block its language may be named, as in a table with line numbers
_LINES = ("div", "p", "li", "tr", "pre")
# Where a line's element starts and ends. Private to this module: `parse` lets no control character through.
_EDGE, _EMPTY_LINE = "\x01", "\x02"
_EDGES = re.compile(f"{_EDGE}+")
_EDGES_AT_A_BREAK = re.compile(f"(?:^|(?<=\n)){_EDGE}+|(?<!{_EDGE}){_EDGE}+(?=\n|$)")


def normalise_code(page: Index, body: Element) -> None:
    for gutter in page.select(markup.CODE_GUTTERS):
        become(gutter, "span", *anchors_in(gutter))
    for block in page.select(markup.CODE_BLOCKS):
        if block.tag != "code" or (not is_in(block, "pre") and "\n" in text_of(block).strip()):
            block.tag = "pre"
    for area in page.select("textarea"):
        area.tag = "pre" if text_of(area).strip() else "span"
    lines = set(page.select(markup.CODE_LINES))
    for pre in [pre for pre in body.iter("pre") if not is_in(pre, "pre")]:
        _flatten(pre, lines)
    _signatures(page)


def _flatten(pre: Element, lines: set[Element]) -> None:
    language = _language(pre)
    if len(pre):
        put_before(pre, anchors_in(pre))
        _lift_images(pre)
    text = _lines(pre, lines) if len(pre) and (lines or has(pre, "br", *_LINES)) else text_of(pre)
    become(pre, "pre", **({"data_language": language} if language else {}))
    pre.text = text


def _lift_images(pre: Element) -> None:
    """A callout's number stays in its line. Any other picture goes before the block."""
    for image in list(pre.iter("img")):
        if (alt := image.get("alt", "")).strip("()").isdigit():
            become(image, "span", f"({alt.strip('()')})")
        else:
            pre.addprevious(element("img", src=image.get("src", ""), alt=alt))


def _lines(pre: Element, lines: set[Element]) -> str:
    """The text, with one line break wherever an element makes one and the text has none."""
    pieces = []
    for event, node in etree.iterwalk(pre, events=("start", "end")):
        is_line = node is not pre and (node.tag in _LINES or node in lines)
        if event == "start":
            if is_line:
                pieces.append(_EDGE if text_of(node) or has(node, "br") else _EDGE + _EMPTY_LINE)
            pieces.append("\n" if node.tag == "br" else node.text or "")
        elif node is not pre:
            pieces += (_EDGE if is_line else "", node.tail or "")
    return _EDGES.sub("\n", _EDGES_AT_A_BREAK.sub("", "".join(pieces))).replace(_EMPTY_LINE, "")


def _language(pre: Element) -> str:
    own = [*islice(pre.iter("code"), 1), pre]
    for node in (*own, *islice(pre.iterancestors(), _WRAPPERS)):
        if node.tag in ("body", "section", "article", "main", "li", "dd"):
            break
        is_own = node in own
        naming = tuple([pair for pair in node.items() if pair[0] in _NAMING])
        if name := _named_language(naming, is_own):
            return markup.LANGUAGE_ALIASES.get(name, name)
        if not is_own and is_crowded(node):
            break
    return ""


@lru_cache(256)  # a site marks up all its blocks in a few ways
def _named_language(naming: tuple[tuple[str, str], ...], is_own: bool) -> str:
    attributes = dict(naming)
    classes = attributes.get("class", "")
    names = [*_NAMED_LANGUAGE.findall(classes), *(attributes.get(name, "") for name in _LANGUAGE_ATTRIBUTES)]
    if is_own or "highlight" in classes:
        names += filter(_BARE_LANGUAGE.fullmatch, [*classes.lower().split(), attributes.get("lang", "")])
    names = [name.strip().lower() for name in names if name]
    return next((name for name in names if name not in markup.NOT_A_LANGUAGE), "")


def _signatures(page: Index) -> None:
    for signature in page.select(markup.SIGNATURES):
        links = [link for link in signature.iter("a") if _is_source_link(link)]
        after = [element("a", words_of(link), href=link.get("href", "")) for link in links]
        discard(links)
        code = element("code", _one_line(signature))
        become(signature, str(signature.tag), *anchors_in(signature), code, *(" " * bool(after)), *after[:1])
    for heading in page.select(markup.SIGNATURE_HEADINGS):
        wrap_content(heading, "code")
    for signature in page.select(markup.SIGNATURE_BLOCKS):
        if not has(signature, "pre"):
            put_before(signature, anchors_in(signature))
            become(signature, "pre", _one_line(signature))


def _is_source_link(link: Element) -> bool:
    return any("viewcode-link" in classes_of(span) for span in link.iter("span"))


def _one_line(signature: Element) -> str:
    for part in signature.iterdescendants("br", "td", "div", "dd", "span"):
        if part.tag != "span" or "mlabel" in classes_of(part):
            part.text = f" {part.text or ''}"
    return words_of(signature)
