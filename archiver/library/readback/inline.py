"""What is inside a block: the text that a viewer shows, and the links. Code is never taken for markup."""

import html
import re
from collections.abc import Callable

from archiver.library.readback.blocks import Block
from archiver.store import names

# Escapes and code spans, and backticks that open none. Patterns pass over these before they look for markup.
LITERAL = r"\\(?P<escaped>[!-/:-@\[-`{-~])|(?P<ticks>`++)(?:(?P<code>(?s:.+?))(?<!`)(?P=ticks)(?!`))?"
DESTINATION = r"""\((?:[^()\s]++|\((?:[^()\s]++|\([^()\s]*+\))*+\))*+(?:\s+(?:"[^"]*+"|'[^']*+'))?\)"""
LABEL = r"\[((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]"
LINK = re.compile(LABEL + DESTINATION)

_LITERAL = re.compile(LITERAL)
_IMAGE = re.compile(f"!{LABEL}{DESTINATION}")
_NOTE_OR_ALERT = re.compile(r"\[(?:\^[^\[\]\s]++\]|![A-Z]++\](?=\n|$))")
_TAG = re.compile(r"</?([A-Za-z][A-Za-z0-9-]*+)(?:\s[^<>]*+)?/?>")
_TAG_TEXT = {"sup": "^"} | dict.fromkeys(("br", "td", "th", "li", "p", "div"), " ")
_EMPHASIS = [
    ("*", re.compile(r"\*(?=[^\s*])((?:[^*]++|(?<= )\*++(?= ))*+)(?<=\S)\*")),
    ("_", re.compile(r"_(?<![^\W_]_)(?=[^\s_])((?:[^_]++|(?<=[^\W_])_++(?=[^\W_]))*+)(?<=\S)_(?![^\W_])")),
    ("~~", re.compile(r"~~(?=[^\s~])([^~]*+)(?<=\S)~~")),
]
_DEEPEST_EMPHASIS = 4
_ENTITY = re.compile(r"&#?\w+;")
_HAS_MARKUP = re.compile(r"[\\`*_~\[<&]").search
# While markup is removed, literal characters hide as control characters, which no page holds.
_SPECIAL, _HIDDEN = "*_~[]<&", "\x01\x02\x03\x04\x05\x06\x07"
_HIDE = str.maketrans(_SPECIAL, _HIDDEN)
_CELL_BORDER = re.compile(r"(?<!\\)\|")

_ANCHOR = r'<a id="(?P<id>[^"]*)"></a>'
_ANCHORS = re.compile(f"{LITERAL}|{_ANCHOR}")
_LOCAL = re.compile(
    rf"""{LITERAL}|{_ANCHOR}|(?P<lead>\]\(<?|\]: +<?|(?:href|src)=["'])"""
    rf"""(?:(?P<file>{names.PATTERN})|(?=#))(?:#(?P<fragment>[^\s()"'<>]*))?(?=[\s)"'>]|$)"""
)
_PAGE_LINK = re.compile(rf"{LABEL}\(({names.PATTERN})(?:#[^\s()]*)?\)")
_DATA_URL = re.compile(r"(?<=;base64,)[A-Za-z0-9+/%_-]{20,}+(?:\s*\n[ >]*[A-Za-z0-9+/]{60,}+)*+=*")
_BASE64 = re.compile(
    r"(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]{60}(?:[A-Za-z0-9+/]{0,59}\n[ >]*)?){5,}+[A-Za-z0-9+/]*=*"
)
_IS_MIXED = re.compile(r"(?s)(?=.*[a-z])(?=.*[A-Z])(?=.*[0-9])").match  # unlike hex, digits or DNA
_TAGS = re.compile(r"<[A-Za-z][^<>]*+>(?:</a>)?")
_OPEN_TAG = re.compile(r"(?<!\\)<[A-Za-z][^<>]*+$")
_OPEN_DEFINITION = re.compile(r"(?:^|\n)[ >]*\[[^\[\]^][^\[\]]*$")


def shown(block: Block) -> str:
    """The block's text as a reader sees it, on one line. An image stands as its description."""
    if block.kind == "code":
        text = block.text
    elif block.kind == "heading":
        text = plain(block.text, image="")
    else:
        text = " | ".join(filter(None, map(plain, cells(block))))
    return " ".join(text.split())


def cells(block: Block) -> list[str]:
    """The stretches that inline markup cannot cross."""
    if block.kind not in ("row", "header"):
        return [block.text]
    if "\\" not in block.text:
        return [cell.strip() for cell in block.text.split("|")]
    return [cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(block.text)]


def plain(text: str, image: str = r"\1") -> str:
    """Inline Markdown less its markup. `image` is what replaces an image: by default its description."""
    if not _HAS_MARKUP(text):
        return text
    if "`" in text or "\\" in text:
        text = _LITERAL.sub(_hidden, text)
    if "[" in text:
        text = LINK.sub(_content, _IMAGE.sub(image, text) if "![" in text else text)
        text = _NOTE_OR_ALERT.sub("", text)
    for delimiter, pattern in _EMPHASIS:
        for _ in range(_DEEPEST_EMPHASIS):
            text, count = pattern.subn(_content, text) if delimiter in text else (text, 0)
            if not count:
                break
    if "<" in text:
        text = _TAG.sub(lambda tag: "" if tag[0][1] == "/" else _TAG_TEXT.get(tag[1], ""), text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    for special, hidden in zip(_SPECIAL, _HIDDEN, strict=True):
        text = text.replace(hidden, special)
    return text


def anchors(block: Block) -> list[str]:
    """The ids of the block's `<a id>` tags."""
    if block.kind == "code" or "<a id" not in block.text:
        return []
    return [match["id"] for cell in cells(block) for match in _ANCHORS.finditer(cell) if match["id"]]


def local_links(text: str) -> list[tuple[str, str]]:
    """The label and the file of each link to another page of the archive."""
    return _PAGE_LINK.findall(text) if ".md" in text else []


def without_base64(text: str) -> str:
    """Encoded data means nothing to a reader or a model, so "…" stands for it."""
    if ";base64," in text:
        text = _DATA_URL.sub("…", text)
    if len(text) >= 300 and max(map(len, text.split()), default=0) >= 60:
        text = _BASE64.sub(lambda run: "…" if _IS_MIXED(run[0]) else run[0], text)
    return text


def relinked(block: Block, destination: Callable[[str, str], str]) -> str:
    """The block's source without anchors, and with each local link leading to `destination(file, fragment)`.

    The file is "" for a link within the page.
    """

    def replacement(match: re.Match[str]) -> str:
        if not match["lead"]:
            return match[0] if match["id"] is None else ""
        before = match.string[max(0, match.start() - 1000) : match.start()]
        if not _leads_a_link(match["lead"], before):
            return match[0]
        return match["lead"] + destination(match["file"] or "", match["fragment"] or "")

    source = block.source
    if block.kind == "code" or not ("](" in source or "<" in source or "]:" in source):
        return source
    if block.kind == "html":
        return _TAGS.sub(lambda tag: _LOCAL.sub(replacement, tag[0]), source)
    if block.kind in ("row", "header") and "`" in source:
        return "|".join(_LOCAL.sub(replacement, cell) for cell in _CELL_BORDER.split(source))
    return _LOCAL.sub(replacement, source)


def _leads_a_link(lead: str, before: str) -> bool:
    """`href="#x"` and `]: #x` are just text, except in a tag and in a link's definition."""
    if lead.startswith("]("):
        return True
    return bool((_OPEN_DEFINITION if lead.startswith("]") else _OPEN_TAG).search(before))


def _hidden(match: re.Match[str]) -> str:
    text = match["escaped"] or match["code"] or match[0]
    if text[0] == text[-1] == " " and text.strip():
        text = text[1:-1]
    return text if text.isalnum() else text.translate(_HIDE)


def _content(match: re.Match[str]) -> str:
    return match[1]
