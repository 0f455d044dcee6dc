"""Backslashes that keep text from becoming markup, and only where it would.

A paragraph is escaped whole, because most delimiters only act in pairs. In it, markup is represented
by placeholders, and a line break by a newline.
"""

import re
from collections.abc import Iterable

MARKUP, LINK_START, LINK_END, NOTE = "\x00", "\x0e", "\x0f", "\x10"
DELIMITERS = "*_~$`"

_PLACEHOLDERS = f"{MARKUP}{LINK_START}{LINK_END}{NOTE}"
_CONTROLS = r"\x01-\x08\x0b\x0e-\x1f\x7f-\x84\x86-\x9f"
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;:]*[mK]")
_CONTROL = re.compile(rf"[\x00{_CONTROLS}]")

_SUSPECT_CELL = re.compile(
    rf"[{_CONTROLS}\n\r\f\\|`*~<\]^&$_]"
    r"(?<![^\W_]_)(?:(?<![&$])|(?<=&)#?\w+;|(?<=\$)[^\0$]*\$)[^\0]*"
)
_HARMLESS_BYTES = bytes(range(0x20, 0x100)).translate(None, b"\x7f\xc2\\|`*~<]^&$_") + b"\t\0"

# Translation tables that change only the bytes searched for: much faster than a regex.
_LATIN_1 = "".join(map(chr, range(0x100)))
_BLANK_CONTROLS = _CONTROL.sub(" ", _LATIN_1).encode("latin-1")
_BLANK_SPECIALS = re.sub(rf"[\\<&!^\[\]{NOTE}{DELIMITERS}]", " ", _LATIN_1).encode("latin-1")

# Each rule runs only if its first item is in the text. What it matches gets a backslash before it.
_ALONE = [
    (trigger, re.compile(pattern))
    for trigger, pattern in [
        ("\\", rf"\\(?=[!-/:-@\[-`{{-~{_PLACEHOLDERS}\n]|\Z)"),
        ("<", rf"<(?=[A-Za-z/!?]|[^\s<>]*[@{_PLACEHOLDERS}])"),
        ("&", r"&(?=#?\w+;)"),
        ("!" + LINK_START, f"!(?={LINK_START})"),
        (LINK_START + "^", rf"\^(?<={LINK_START}\^)"),
        (NOTE, rf"(?<={NOTE})\(|(?:(?<=^{NOTE})|(?<=\n{NOTE})):"),
        ("](", r"\((?<=\]\()"),
        ("[^", r"\[(?=\^)"),
    ]
]
_BRACKET = re.compile(r"\[(?!\^)|\]")  # "[^" is escaped already
_LINK_TEXT = re.compile(f"{LINK_START}[^{LINK_END}]*")

# For each delimiter: where it could open, where it could close, and the runs to escape if it could do both.
_PAIRED = [
    (delimiter, re.compile(opener), re.compile(closer), re.compile(active))
    for delimiter, opener, closer, active in [
        ("*", r"\*(?=[^ *])", r"\*(?<=[^ *]\*)", r"(?<=[^ *])\*+|\*++(?=[^ ])"),
        ("~", r"~(?=[^ ~])", r"~(?<=[^ ~]~)", r"(?<=[^ ~])~+|~++(?=[^ ])"),
        ("_", r"_(?<!\w_)_*+(?=[^ ])", r"_(?<=[^ _]_)_*+(?!\w)", r"(?<!\w)_++(?=[^ ])|(?<=[^ _])_++(?!\w)"),
        ("$", r"\$(?=[^ ])", r"\$(?<=[^ ]\$)(?!\d)", r"\$"),
        ("`", r"`(?=[^`])", r"`", r"`+"),
    ]
]

_BLOCK_START = re.compile(
    r"""^(?:
        \d{1,9}(?=[.)](?:\ |$))
      | (?= \#{1,6}(?:\ |$) | > | [-+*](?:\ |$) | =+$ | [|:\ ]*-[-|:\ ]*$
          | \[(?:[\ xX]\](?:\ |$)|!\w+\]) )
    )""",
    re.MULTILINE | re.VERBOSE | re.ASCII,
)
_RULE_OR_FENCE = re.compile(r"^(?:\*[* ]*$|_[_ ]*$|~{3,}|`{3,})", re.MULTILINE)
_BLOCK_STARTERS = frozenset("0123456789#>-+*=|:[_~`")
_CLOSING_HASHES = re.compile(r"(?<![^ ])#+$")


def without_colours(text: str) -> str:
    """A terminal's colour codes, as logs have them, would leave "[32m" behind."""
    return _COLOUR_CODE.sub("", text)


def without_controls(text: str) -> str:
    return _CONTROL.sub("", without_colours(text)) if has_controls(text) else text


def has_controls(text: str) -> bool:
    data = text.encode("latin-1", "ignore")
    return data.translate(_BLANK_CONTROLS) != data


def suspect_cells(text: str) -> Iterable[re.Match[str]]:
    """A match in each cell that may need escaping, among plain cells joined by NUL."""
    return (
        _SUSPECT_CELL.finditer(text) if text.encode(errors="replace").translate(None, _HARMLESS_BYTES) else ()
    )


def collapse(text: str) -> str:
    """One space for each stretch of HTML white space, and none at the ends."""
    if text.isprintable() and "  " not in text:
        return text.strip(" ")
    return b" ".join(text.encode().split()).decode()  # bytes know no other spaces, such as U+00A0


def may_need_escapes(text: str) -> bool:
    data = text.encode("latin-1", "ignore")
    return data.translate(_BLANK_SPECIALS) != data


def escape_inline(text: str, beside: str = "") -> str:
    """`beside` holds whatever else is in the paragraph, whose delimiters the text's could pair with."""
    if not may_need_escapes(text):
        return text
    for trigger, pattern in _ALONE:
        if trigger in text:
            text = pattern.sub(_backslashed, text)
    if LINK_START in text and ("[" in text or "]" in text):
        text = _LINK_TEXT.sub(lambda match: _BRACKET.sub(_backslashed, match[0]), text)
    for delimiter, opener, closer, active in _PAIRED:
        if delimiter in text and (
            delimiter in beside or ((opened := opener.search(text)) and closer.search(text, opened.end()))
        ):
            text = active.sub(_backslashed, text)
    return text


def escape_label(text: str) -> str:
    """Escape an image's alt text."""
    return escape_inline(LINK_START + text, DELIMITERS.replace("_", ""))[1:]


def escape_line_starts(text: str) -> str:
    """Keep the lines of a paragraph, already escaped inline, from starting other blocks."""
    if text[0] not in _BLOCK_STARTERS and "\n" not in text:
        return text
    text = _BLOCK_START.sub(r"\g<0>\\", _RULE_OR_FENCE.sub(_backslashed, text))
    return "\\" + text if text[0] == "[" and "]:" in text else text


def escape_heading_end(text: str) -> str:
    return _CLOSING_HASHES.sub(r"\\\g<0>", text) if text.endswith("#") else text


def _backslashed(match: re.Match[str]) -> str:
    return "".join(" " if character == " " else "\\" + character for character in match[0])
