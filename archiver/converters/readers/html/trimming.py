"""Cuts markup that cannot affect the Markdown out of a page's source, so that it need not be parsed.

Highlighting and large menus are up to half of the elements of a manual's page, and each element is paid
for in two parsers, the index and the writer. Only the generators' exact spelling is matched.
"""

import re

_LITERAL = re.compile(r'<span class="pre">([^<]*)</span>')  # Sphinx, around each word of inline code
_CODE_START = re.compile(r'<(pre[ >]|dt class="sig )')
# A token of Pygments, Chroma, Prism, highlight.js or Shiki. `ln` and `lnt` are line numbers.
_TOKEN = re.compile(
    r'<span (?:class="(?!ln)(?:[a-z]{1,3}\d?|sig-paren|hljs-[a-km-z]\w+|token [a-z -]+)"(?: style="[^"]*")?'
    r'|style="(?:color|--)[^"]*")>([^<]*)</span>'
)
_MENU_START, _MENU_END = '<div class="md-sidebar md-sidebar--primary"', '<div class="md-content'
_LINE_ID = re.compile(r'<span id="__span-[\d-]+">')  # only for its scripts; links use other ids
_MENU_PART = re.compile(
    r'<(?:a href="([^"#][^"]*)"|label class="md-nav__link ?" for="__nav)[^>]*>'
    r"(?:\s++|<(?!/?(?:a|label)\b)[^>]*>)*+([^<]*)|(</?ul)\b"
)
_MENU_LISTS = {"<ul": "<ul>", "</ul": "</ul></li>"}


def trim(text: str) -> str:
    trimmed = _without_tokens("".join(_LITERAL.split(_with_bare_menu(text))))
    # Within these two elements, what looks like a tag is text.
    return text if len(trimmed) == len(text) or "<textarea" in trimmed or "<xmp" in trimmed else trimmed


def _with_bare_menu(text: str) -> str:
    """Material for MkDocs repeats the site's whole menu on each page. Its bare lists are enough."""
    if (start := text.find(_MENU_START)) < 0 or (end := text.find(_MENU_END, start)) < 0:
        return text
    found = _MENU_PART.findall(text, start, end)
    if sum(bool(part[0]) for part in found) < text.count("<a ", start, end) - text.count(
        '<a href="#', start, end
    ):
        return text  # a link is spelled in another way
    parts = [
        f'<a href="{href}">{label.rstrip()}</a>'
        if href
        else _MENU_LISTS.get(tag) or (label and f"<li>{label}")
        for href, label, tag in found
    ]
    return f'{text[:start]}<div class="md-sidebar">{"".join(parts)}</div>{_LINE_ID.sub("<span>", text[end:])}'


def _without_tokens(text: str) -> str:
    pieces: list[str] = []
    done = 0
    while start := _CODE_START.search(text, done):
        if (end := text.find("</pre>" if start[1][0] == "p" else "</dt>", start.end())) < 0:
            break
        pieces += (text[done : start.end()], *_TOKEN.split(text[start.end() : end]))
        done = end
    return "".join([*pieces, text[done:]])
