"""Cuts markup that cannot affect the Markdown out of a page's source, so that it need not be parsed.

Highlighting and large menus are up to half of the elements of a manual's page, and each element is paid
for in two parsers, the index and the writer. Only the generators' exact spelling is matched.
"""

import re

# Each pattern is replaced by its groups. It runs only where its first item is in the source.
_CUTS = [
    (trigger, re.compile(pattern))
    for trigger, pattern in [
        ('class="pre"', r'<span class="pre">([^<]*)</span>'),  # Sphinx, around each word of inline code
        ('"headerlink"', r'<a class="headerlink" href="#[^<>]*>(?:¶|&para;)</a>'),
        ("literal notranslate", r'(<code) class="(?:xref [\w -]*|docutils literal notranslate)"(?=>)'),
        (" internal", r'(<a) class="reference internal"( href="[^"]*")(?: title="[^"]*"(?=><code))?'),
        ("DocBook", r'(<code) class="(?:literal|type|command|function|struct\w+|\w+name|option|parameter)"'),
    ]
]
_CONTENTS_LINE = re.compile(r'<li><a href="#[^"\n]+">(?:[^<]++|</?(?:code|em)>)*+</a></li>')
_SPHINX_CONTENT, _SPHINX_SIDEBAR = '<div class="document">', '<div class="sphinxsidebar"'
_SIGNATURE_PART = re.compile(r'<(?:span|em) class="[\w -]*">|</(?:span|em)>')
_IN_SIGNATURE = re.compile(r"viewcode|math|<(?:span|em)(?! class=\"[\w -]*\">)")  # needs its markup
_CODE_START = re.compile(r'<(pre[ >]|dt class="sig )')
# A token of Pygments, Chroma, Prism, highlight.js or Shiki. `ln` and `lnt` are line numbers.
_TOKEN = re.compile(
    r'<span (?:class="(?!ln)(?:[a-z]{1,3}\d?(?: [lp]-[\w-]+)*|hljs-[a-km-z]\w+|token [a-z -]+)"'
    r'(?: style="[^"]*")?|style="(?:color|--)[^"]*")>([^<]*)</span>'
)
_MENU_START, _MENU_END = '<div class="md-sidebar md-sidebar--primary"', '<div class="md-content'
_LINE_ID = re.compile(r'<span id="__span-[\d-]+">')  # only for its scripts; links use other ids
_MENU_PART = re.compile(
    r'<(?:a href="([^"#][^"]*)"|label class="md-nav__link ?" for="__nav)[^>]*>'
    r"(?:\s++|<(?!/?(?:a|label)\b)[^>]*>)*+([^<]*)|(</?ul)\b"
)
_MENU_LISTS = {"<ul": "<ul>", "</ul": "</ul></li>"}


def trim(text: str) -> str:
    trimmed = _with_bare_menu(text)
    for trigger, pattern in _CUTS:
        if trigger in trimmed:
            trimmed = "".join(pattern.split(trimmed))
    trimmed = _without_tokens(_without_own_contents(trimmed))
    # Within these two elements, what looks like a tag is text.
    return text if len(trimmed) == len(text) or "<textarea" in trimmed or "<xmp" in trimmed else trimmed


def _with_bare_menu(text: str) -> str:
    """Material for MkDocs repeats the site's whole menu on each page. Its bare lists are enough."""
    if (start := text.find(_MENU_START)) < 0 or (end := text.find(_MENU_END, start)) < 0:
        return text
    found = _MENU_PART.findall(text, start, end)
    links = text.count("<a ", start, end) - text.count('<a href="#', start, end)
    if sum([1 for part in found if part[0]]) < links:
        return text  # a link is spelled in another way
    parts = [
        f'<a href="{href}">{label.rstrip()}</a>'
        if href
        else _MENU_LISTS.get(tag) or (label and f"<li>{label}")
        for href, label, tag in found
    ]
    return f'{text[:start]}<div class="md-sidebar">{"".join(parts)}</div>{_LINE_ID.sub("<span>", text[end:])}'


def _without_own_contents(text: str) -> str:
    """Sphinx lists the page's own sections and names in its menus, around the content."""
    if (start := text.find(_SPHINX_CONTENT)) < 0 or (end := text.rfind(_SPHINX_SIDEBAR, start)) < 0:
        return text
    if 'role="main"' not in text[start:end]:
        return text
    return _CONTENTS_LINE.sub("", text[:start]) + text[start:end] + _CONTENTS_LINE.sub("", text[end:])


def _without_tokens(text: str) -> str:
    pieces: list[str] = []
    done = 0
    while start := _CODE_START.search(text, done):
        if (end := text.find("</pre>" if start[1][0] == "p" else "</dt>", start.end())) < 0:
            break
        code = text[start.end() : end]
        is_plain_signature = start[1][0] == "d" and not _IN_SIGNATURE.search(code)
        pieces += (text[done : start.end()], *(_SIGNATURE_PART if is_plain_signature else _TOKEN).split(code))
        done = end
    return "".join([*pieces, text[done:]])
