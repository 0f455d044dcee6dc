"""The Markdown that markdownify writes: headings, rules, quotes, code blocks, code spans and images.

Each function takes content that is already escaped. markdownify's lists, tables and escaping change
what a viewer shows, so the modules beside this one write those.
"""

import re
from functools import cache
from typing import Any

_FENCE_IN_CODE = re.compile(r"^[ \t]*(`{3,})", re.MULTILINE)
_LANGUAGE = re.compile(r"[\w+#.-]+")
_INFO = re.compile(r'\w+=[\w"{},+#.-]+')
_OPTIONS: dict[str, Any] = {"code_language_callback": lambda pre: pre["language"], "strip_pre": None}


@cache
def _markdownify() -> tuple[Any, Any]:
    """Its converter, and the class of its elements. Importing them takes longer than a table or a text."""
    from bs4 import Tag
    from markdownify import ATX, MarkdownConverter

    return MarkdownConverter(heading_style=ATX, **_OPTIONS), Tag


def _write(tag: str, text: str = "", **attributes: str) -> str:
    converter, element = _markdownify()
    return str(getattr(converter, f"convert_{tag}")(element(name=tag, attrs=attributes), text, set()))


def heading(level: int, text: str) -> str:
    return str(_markdownify()[0].convert_hN(level, None, text, set())).strip("\n")


def rule() -> str:
    return _write("hr").strip("\n")


def quote(text: str) -> str:
    return _write("blockquote", text).strip("\n")


def code_span(code: str) -> str:
    return _write("code", code)


def image(source: str, alt: str) -> str:
    return _write("img", src=source, alt=alt)


def code_block(code: str, language: str, info: str = "") -> str:
    """The code between fences that are longer than any line of backticks in it."""
    name = found[0] if (found := _LANGUAGE.search(language)) else ""
    words = f"{name or 'text'} {info}" if _INFO.fullmatch(info) else name
    extra = "`" * (max(map(len, _FENCE_IN_CODE.findall(code)), default=2) - 2) if "```" in code else ""
    return extra + _write("pre", code, language=words).strip("\n") + extra
