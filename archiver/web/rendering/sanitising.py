"""Markdown to a tree that holds only harmless tags and attributes."""

import re

import nh3
import pyromark
from lxml import html
from lxml.html import builder as tags
from pyromark import Options

_OPTIONS = (
    Options.ENABLE_FOOTNOTES
    | Options.ENABLE_GFM
    | Options.ENABLE_MATH
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TABLES
    | Options.ENABLE_TASKLISTS
)
_NEEDS_ADJUSTING = re.compile(r"\$(?<=\S\$)\d|```\S+ (?:ins|lang)=")
_CHECKBOXES = {
    '<input disabled="" type="checkbox"/>': "☐",
    '<input disabled="" type="checkbox" checked=""/>': "☑",
}
# lxml refuses to be given these as text.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TOO_DEEP = "/".join("*" * 150)  # a path; lxml drops what lies much deeper, and all that follows it
_CELL = {"align", "colspan", "rowspan", "style"}
_CLEANER = nh3.Cleaner(
    tags=set(
        """a abbr b bdi bdo blockquote br caption cite code dd del details dfn div dl dt em figcaption figure
        h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q rp rt ruby s samp small span strong sub summary
        sup table tbody td tfoot th thead tr u ul var wbr""".split()
    ),
    attributes={
        "*": {"class", "dir", "id", "lang", "title"},
        "a": {"href", "name"},
        "details": {"open"},
        "img": {"alt", "height", "src", "width"},
        "ol": {"reversed", "start", "type"},
        "td": _CELL,
        "th": _CELL,
    },
    filter_style_properties={"text-align"},
    url_schemes={"data", *nh3.ALLOWED_URL_SCHEMES},
    link_rel=None,
)


def safe_tree(markdown: str) -> html.HtmlElement:
    """A `div` around the content. Links and images are still as the Markdown has them."""
    unsafe = pyromark.html(_adjusted(markdown), options=_OPTIONS)
    for checkbox, character in _CHECKBOXES.items():
        unsafe = unsafe.replace(checkbox, character)
    safe = _CONTROL.sub(_control_picture, _CLEANER.clean(unsafe))
    root = html.fragment_fromstring(f"<div>{safe}</div>", parser=html.HTMLParser(huge_tree=True))
    if root.xpath(_TOO_DEEP):
        return tags.DIV(tags.PRE(_CONTROL.sub(_control_picture, markdown)))
    return root


def _control_picture(control: re.Match[str]) -> str:
    return chr(0x2400 + ord(control[0])) if control[0] < " " else "\ufffd"


def _adjusted(markdown: str) -> str:
    """Where the parser differs from GitHub: `$5-$6` is no formula, and a fence's second word counts."""
    if not _NEEDS_ADJUSTING.search(markdown):
        return markdown
    source = markdown.encode()
    pieces: list[bytes] = []
    done = 0
    for event, span in pyromark.events_with_range(markdown, options=_OPTIONS):
        start, end = span["start"], span["end"]
        match event:
            case {"InlineMath": _} if source[end : end + 1].isdigit():
                pieces += source[done:start], b"\\", source[start : end - 1], b"\\"
                done = end - 1
            case {"Start": {"CodeBlock": {"Fenced": str(info)}}} if " " in info:
                if (space := source.find(info.encode(), start, end)) >= 0:
                    space = source.index(b" ", space)
                    pieces += source[done:space], b";"
                    done = space + 1
    return b"".join([*pieces, source[done:]]).decode()
