"""Bytes to the tree that a browser would build, as lxml elements.

lexbor builds the tree by the HTML5 rules, and lxml reads its tidy serialisation.
"""

import html
import re
from collections.abc import Callable

from lxml import etree
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from w3lib.encoding import html_to_unicode

from archiver.converters.document import Element, element
from archiver.model import limits
from archiver.model.errors import ConversionError

_VOID = "area|base|basefont|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr"
_ENDS_ITSELF = "p|li|dt|dd|tr|td|th|option"
_ATTRIBUTES = r"""(?:\s+[^\s<>="'/]+(?:\s*=\s*(?:"[^"]*"|'[^']*'))?)*+\s*"""
_EMPTY_TAG = re.compile(rf"<(?!(?:{_VOID})\b)([a-z][\w:.-]*){_ATTRIBUTES}", re.IGNORECASE)
_EMPTY_TAG_END = re.compile("/>")  # found twice as fast as by `str.split`
_RAW_TEXT = "title|script|style|textarea|iframe|noscript|template|select"
_EMPTY_RAW_TEXT_TAG = re.compile(rf"<({_RAW_TEXT}){_ATTRIBUTES}", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_NESTING_TAG = re.compile(rf"<(/?)(?!(?:{_VOID}|{_ENDS_ITSELF})\b)[a-z]", re.IGNORECASE)
_TAGS_QUICK_AT_ANY_DEPTH = 12_000

_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_CONTROLS_TO_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_VOID_UNKNOWN_TO_LXML = re.compile(rb"(<(?:wbr|source|track|embed|keygen|bgsound)(?: [^<>]*)?)>")
_RAW_TEXT_OR_CLOSER = re.compile(
    rb"<(script|style|xmp|iframe|noembed|noframes)[ >](?:[^<]++|<(?!/\1>))*+"
    rb"|(</?)(a|address|center|d[dlt]|div|fieldset|form|h[1-6]"
    rb"|li|menu|[ou]l|p|pre|t(?:able|body|[dhr]))(?=[ >])"
)
_NAMED_ANCHORS = etree.XPath("descendant::a[@name]")
_PREFIX = "as-is-"
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (limits.HTML_DEPTH + 3)})")  # html and body do not count


def parse(data: bytes, content_type: str = "", url: str = "", edit: Callable[[str], str] = str) -> Element:
    """The page's `html` element, with a `head` and a `body`, and no comments. `edit` changes the source."""
    if data[-5:].lower() == b"<meta":  # the encoding detector panics on this, and a browser drops it
        data = data[:-5]
    text = edit(html_to_unicode(content_type or None, data, url=url or None)[1])
    if "xml" in content_type:
        text = _CDATA.sub(lambda match: html.escape(match[1], quote=False), text)
    text = _with_end_tags(text, is_xhtml="xml" in content_type or "/1999/xhtml" in text[:1000])
    tags = text.count("<")
    if tags > _TAGS_QUICK_AT_ANY_DEPTH:
        _refuse_deep_nesting_early(text)
    root = _tree(text, may_be_deep=tags > limits.HTML_DEPTH // 2)
    _complete_body(root)
    return root


def _with_end_tags(text: str, is_xhtml: bool) -> str:
    """Expand `<title/>` and the like to a start and an end tag: HTML5 reads them as start tags."""
    empty_tag = _EMPTY_TAG if is_xhtml else _EMPTY_RAW_TEXT_TAG
    *pieces, last = _EMPTY_TAG_END.split(text)
    for index, piece in enumerate(pieces):
        tag = empty_tag.fullmatch(piece, max(piece.rfind("<"), 0))
        pieces[index] = f"{piece}></{tag[1]}>" if tag else f"{piece}/>"
    return "".join([*pieces, last])


def _refuse_deep_nesting_early(text: str) -> None:
    """lexbor's time is quadratic in depth, so where tags pile up, try the page up to there first."""
    depth, suspicious = 0, 4 * limits.HTML_DEPTH
    for tag in _NESTING_TAG.finditer(text):
        if not tag[1]:
            depth += 1
            if depth > suspicious:
                _tree(text[: tag.start()], may_be_deep=True)
                suspicious *= 2
        elif depth:
            depth -= 1


def _serialised(text: str) -> bytes:
    tree = LexborHTMLParser(text, options=LexborDocumentOptions.WO_EVENTS)  # events only fill in a `select`
    tidy = (tree.html or "").replace("\ufffe", " ").replace("\uffff", " ")
    return _VOID_UNKNOWN_TO_LXML.sub(rb"\1/>", tidy.encode().translate(_CONTROLS_TO_SPACES))


def _tree(text: str, may_be_deep: bool) -> Element:
    markup = _serialised(text)
    root, is_exact = _load(markup)
    if not is_exact:
        root = _load_with_prefixed_tags(markup)
    if may_be_deep and _TOO_DEEP(root):
        raise ConversionError(f"its HTML is nested more than {limits.HTML_DEPTH:,} deep", "too_large")
    return root


def _load(markup: bytes) -> tuple[Element, bool]:
    """The markup is balanced, so a stray end tag means that lxml closed something early."""
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(markup, parser)
    return root, not any(error.type_name == "ERR_TAG_NAME_MISMATCH" for error in parser.error_log)


def _load_with_prefixed_tags(markup: bytes) -> Element:
    """lxml follows HTML 4, where a `p` ends an open `h1` or `b`. It leaves unknown tags where they are."""
    prefix = _PREFIX.encode()
    root, _ = _load(
        _RAW_TEXT_OR_CLOSER.sub(lambda tag: tag[2] + prefix + tag[3] if tag[2] else tag[0], markup)
    )
    for node in root.iter():
        if (tag := str(node.tag)).startswith(_PREFIX):
            node.tag = tag.removeprefix(_PREFIX)
    return root


def _complete_body(root: Element) -> None:
    """A frameset gets a body: a link to each frame, and what the page offers in their place."""
    if next(root.iterchildren("body"), None) is not None:
        return
    frames = [(frame.get("src"), frame.get("title") or frame.get("name")) for frame in root.iter("frame")]
    items = (element("li", element("a", title or src, href=src)) for src, title in frames if src)
    body = element("body", element("ul", *items))
    for fallback in root.iter("noframes"):
        for offered in _tree(f"<body>{fallback.text or ''}", may_be_deep=True).findall("body"):
            offered.tag = "div"
            body.append(offered)
    root.append(body)


def body_of(root: Element) -> Element:
    return next(root.iterchildren("body"))


def names_to_ids(body: Element) -> None:
    """Give each `<a name>` an `id` of that name."""
    for anchor in _NAMED_ANCHORS(body):
        name = anchor.get("name")
        if anchor.get("id") is None:
            anchor.set("id", name)
        elif anchor.get("id") != name:
            anchor.addprevious(element("span", id=name))
