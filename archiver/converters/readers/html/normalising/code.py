"""Code blocks as exact text, with their language and file name."""

import re
from functools import lru_cache
from itertools import islice

from archiver.converters.document import Element, element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import (
    anchors_in,
    become,
    classes_of,
    has,
    is_crowded,
    is_in,
    put_before,
    text_of,
)
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.normalising.code_text import STRUCTURE_TAGS, CodeText, read_code

_NAMED_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|lang:|highlight-(?:source-|text-)?|sp-(?=\w+$)|src-|brush:\s*)([\w+#.-]+)"
)
_BARE_LANGUAGE = re.compile(markup.BARE_LANGUAGES, re.VERBOSE)
_LANGUAGE_ATTRIBUTES = ("data-language", "data-lang", "data-code-language", "data-enlighter-language")
_NAMING = frozenset({"class", "lang", "data-syntaxhighlighter-params", *_LANGUAGE_ATTRIBUTES})
_WRAPPERS = 8  # how far above a block its language may be named, as in a table with line numbers


def normalise_code(page: Index, body: Element) -> None:
    for gutter in page.select(markup.CODE_GUTTERS):
        become(gutter, "span", *anchors_in(gutter))
    for block in page.select(markup.CODE_BLOCKS):
        if block.tag != "code" or (not is_in(block, "pre") and "\n" in text_of(block).strip()):
            block.tag = "pre"
    for area in page.select("textarea"):
        area.tag = "pre" if text_of(area).strip() else "span"
    lines = {line for line in page.select(markup.CODE_LINES) if "token" not in classes_of(line)}
    has_file_names = bool(page.select("[data-filename], [data-title]"))
    for pre in [pre for pre in body.iter("pre") if not is_in(pre, "pre")]:
        _flatten(pre, lines, has_file_names)


def _flatten(pre: Element, lines: set[Element], has_file_names: bool) -> None:
    language = _language(pre)
    if has_file_names:
        _show_file_name(pre, language)
    if len(pre):
        put_before(pre, anchors_in(pre))
        _lift_images(pre)
    is_plain = not len(pre) or not (lines or has(pre, *STRUCTURE_TAGS))
    code = CodeText(text_of(pre)) if is_plain else read_code(pre, lines, language in ("diff", "patch"))
    become(pre, "pre", data_language="diff" if code.is_diff else language)
    if code.is_diff and language:
        pre.set("data-info", f'lang="{language}"')
    elif code.added:
        pre.set("data-info", f"ins={{{code.added}}}")
    pre.text = code.text


def _show_file_name(pre: Element, language: str) -> None:
    """Some themes give a block's file name only as an attribute, which their style sheet shows."""
    holders = [pre, *(above for above in islice(pre.iterancestors(), 1) if not is_crowded(above))]
    names = (node.get(attribute) for node in holders for attribute in ("data-filename", "data-title"))
    if (name := next(filter(None, names), language)) != language:
        before = (node.getprevious() for node in (pre, *islice(pre.iterancestors(), 3)))
        if not any(node is not None and text_of(node).strip() == name for node in before):
            pre.addprevious(element("p", element("strong", name)))


def _lift_images(pre: Element) -> None:
    """A callout's number stays in its line. Any other picture goes before the block."""
    for image in list(pre.iter("img")):
        if (alt := image.get("alt", "")).strip("()").isdigit():
            become(image, "span", f"({alt.strip('()')})")
        else:
            pre.addprevious(element("img", src=image.get("src", ""), alt=alt))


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
    classes = f"{attributes.get('class', '')} {attributes.get('data-syntaxhighlighter-params', '')}".strip()
    names = [*_NAMED_LANGUAGE.findall(classes), *(attributes.get(name, "") for name in _LANGUAGE_ATTRIBUTES)]
    if is_own or "highlight" in classes:
        names += filter(_BARE_LANGUAGE.fullmatch, [*classes.lower().split(), attributes.get("lang", "")])
    names = [name.strip().lower() for name in names if name]
    return next((name for name in names if name not in markup.NOT_A_LANGUAGE), "")
