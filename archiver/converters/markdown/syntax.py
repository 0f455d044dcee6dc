"""The Markdown that markdownify writes: headings, rules, quotes, code blocks, code spans and images.

Each function takes content that is already escaped. markdownify's lists, tables and escaping change
what a viewer shows, so the modules beside this one write those.
"""

import re
from typing import Any

from bs4 import Tag
from markdownify import ATX, MarkdownConverter

_FENCE_IN_CODE = re.compile(r"^[ \t]*(`{3,})", re.MULTILINE)
_LANGUAGE = re.compile(r"[\w+#.-]+")
_INFO = re.compile(r'\w+=[\w"{},+#.-]+')
_OPTIONS: dict[str, Any] = {"code_language_callback": lambda pre: pre["data-language"], "strip_pre": None}
_CONVERTER: Any = MarkdownConverter(heading_style=ATX, **_OPTIONS)  # its type stubs omit some methods
_HEADING, _QUOTE, _CODE = (Tag(name=name) for name in ("h1", "blockquote", "code"))
RULE: str = _CONVERTER.convert_hr(Tag(name="hr"), "", set()).strip("\n")


def heading(level: int, text: str) -> str:
    return str(_CONVERTER.convert_hN(level, _HEADING, text, set())).strip("\n")


def quote(text: str) -> str:
    return str(_CONVERTER.convert_blockquote(_QUOTE, text, set())).strip("\n")


def code_span(code: str) -> str:
    return str(_CONVERTER.convert_code(_CODE, code, set()))


def image(source: str, alt: str) -> str:
    return str(_CONVERTER.convert_img(Tag(name="img", attrs={"src": source, "alt": alt}), "", set()))


def code_block(code: str, language: str, info: str = "") -> str:
    """The code between fences that are longer than any line of backticks in it."""
    name = found[0] if (found := _LANGUAGE.search(language)) else ""
    words = f"{name or 'text'} {info}" if _INFO.fullmatch(info) else name
    pre = Tag(name="pre", attrs={"data-language": words})
    extra = "`" * (max(map(len, _FENCE_IN_CODE.findall(code)), default=2) - 2) if "```" in code else ""
    return extra + str(_CONVERTER.convert_pre(pre, code, set())).strip("\n") + extra
