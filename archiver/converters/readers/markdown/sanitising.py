"""Removes scripts from Markdown source, and leaves the rest of it as it is, code blocks included."""

import re
from collections import defaultdict
from html import escape
from typing import Any

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from archiver.model.scripts import is_script_attribute, is_script_url

_ROUNDS = 5  # a change can make other text read as HTML
_ACTIVE = frozenset(
    """script style iframe frame frameset embed object applet base meta link form noscript noembed noframes
    plaintext textarea title xmp""".split()
)
_ATTRIBUTE = r"""\s+[a-z_:@][\w.:@-]*(?:\s*=\s*(?:[^\s"'=<>`]+|'[^'<]*'|"[^"<]*"))?"""
# A script with its text; a well-formed tag; or any other "<" that a browser takes for the start of a tag.
_HTML = re.compile(
    rf"<(script|style)[\s>].*?(?:</\1\s*>|\Z)|<(/?)([a-z][a-z0-9-]*)(?:{_ATTRIBUTE})*+\s*/?>|<(?=/?[a-z])",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_DESTINATION = re.compile(
    r"(\]\([\s>]*|\]:[\s>]*)(<[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))+)|<((?:\w+script|data):[^\s<>]*)>", re.I
)


class _Parser(MarkdownIt):
    """Accepts every link as it is written, as some viewers do."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


def without_scripts(text: str) -> str | None:
    """The text without active elements, event handlers and script links; None if some cannot be removed."""
    for _ in range(_ROUNDS):
        if not (faults := _faults(text)):
            return text
        lines = text.split("\n")
        for (start, end), fragments in sorted(faults.items(), reverse=True):
            source = "\n".join(lines[start:end])
            for fragment in dict.fromkeys(fragments):
                source = _without_html(source, fragment) if fragment else _DESTINATION.sub(_safe_link, source)
            lines[start:end] = source.split("\n")
        text = "\n".join(lines)
    return None


def _faults(text: str) -> dict[tuple[int, ...], list[str]]:
    """For each range of lines with scripts, its unsafe pieces of raw HTML, and "" for an unsafe link."""
    found: defaultdict[tuple[int, ...], list[str]] = defaultdict(list)
    environment: dict[str, Any] = {}
    lines: tuple[int, ...] = (0, 0)
    for block in _Parser("js-default", {"html": True}).parse(text, environment):
        lines = tuple(block.map or lines)
        for token in block.children or [block]:
            if token.type.startswith("html") and _HTML.sub(_safe_tag, token.content) != token.content:
                found[lines].append(token.content)
            elif _is_script_link(token):
                found[lines].append("")
    for reference in environment.get("references", {}).values():
        if is_script_url(reference["href"]):
            found[tuple(reference["map"])].append("")
    return found


def _is_script_link(token: Token) -> bool:
    return is_script_url(str(token.attrs.get("href") or token.attrs.get("src") or ""))


def _safe_link(match: re.Match[str]) -> str:
    if match[3]:
        return f"\\{match[0]}"
    return f"{match[1]}#" if is_script_url(unescapeAll(match[2]).strip("<>")) else match[0]


def _without_html(source: str, fragment: str) -> str:
    """In the source, each later line of the fragment may follow the marks of a quote or a list."""
    rows = fragment.strip().split("\n")
    pattern = r"(\n[ \t>]*)".join(re.escape(row.lstrip()) for row in rows)
    safe = _HTML.sub(_safe_tag, fragment.strip())
    if len(rows) == 1:
        return source.replace(rows[0], safe)

    def replace(match: re.Match[str]) -> str:
        indent = len(rows[1]) - len(rows[1].lstrip())
        return safe.replace("\n", match[1][: max(1, len(match[1]) - indent)])

    return re.sub(pattern, replace, source)


def _safe_tag(match: re.Match[str]) -> str:
    if match[1]:
        return ""
    if not match[3]:
        return "&lt;"
    is_active = match[3].lower() in _ACTIVE
    if match[2] or "=" not in match[0]:
        return "" if is_active else match[0]
    attributes = match[0][len(match[3]) + 1 :]
    soup = BeautifulSoup(
        f"<p{attributes}", "html.parser", multi_valued_attributes=None, on_duplicate_attribute="ignore"
    )
    written = {name: str(value) for tag in soup.find_all("p") for name, value in tag.attrs.items()}
    safe = {name: value for name, value in written.items() if not is_script_attribute(name, value)}
    if is_active:  # a frame or a player becomes a link, as on a web page
        source = safe.get("src") or safe.get("data")
        return f'<a href="{escape(source)}">{escape(safe.get("title") or source)}</a>' if source else ""
    if safe == written:
        return match[0]
    return f"<{match[3]}" + "".join(f' {name}="{escape(value)}"' for name, value in safe.items()) + ">"
