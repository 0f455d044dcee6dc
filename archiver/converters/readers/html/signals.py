"""What a page tells the crawler, besides its links."""

import re
from collections.abc import Iterator

from lxml import etree

from archiver.converters.document import Element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import has, is_hidden, is_in, words_of
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.links import Resolver, refresh_target
from archiver.model.page import Signals

_INVISIBLE = frozenset({"script", "style", "template", "svg"})
_AROUND_THE_CONTENT = ("nav", "header", "footer", "aside", "dialog")
_SCRIPT_TYPE = re.compile(r"|module|.*(java|ecma)script.*", re.IGNORECASE)
_SHELL = re.compile(markup.SHELL_PHRASES, re.IGNORECASE)
_LOGIN = re.compile(markup.LOGIN_PHRASES, re.IGNORECASE)
_QUICK_REFRESH = re.compile(r"\s*(10|\d)?(?!\d)")
# In characters: the most other text that such a page has.
_SHELL_NOTICE, _FORWARDING_NOTICE, _AROUND_A_FORM, _AROUND_A_TITLED_FORM = 250, 250, 40, 600


def read_signals(page: Index, body: Element, resolver: Resolver) -> Signals:
    robots = [meta for meta in page.by_tag("meta") if meta.get("name", "").lower() in ("robots", "archiver")]
    rules = {rule for meta in robots for rule in re.split(r"[,;\s]+", meta.get("content", "").lower())}
    refresh_to = _refresh_url(page, body, resolver)
    return Signals(
        noindex=bool(rules & {"noindex", "none"}),
        nofollow=bool(rules & {"nofollow", "none"}),
        needs_render=not refresh_to and _is_shell(page, body),
        login_form=page.had("input") and _asks_for_password(page, body),
        refresh_to=refresh_to,
    )


def _texts(root: Element, skipped: frozenset[str] = _INVISIBLE) -> Iterator[str]:
    """The visible texts, one at a time, so that a long page is not read to its end."""
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, node in walk:
        if event == "start" and node.tag in skipped:
            walk.skip_subtree()
        elif text := ((node.text if event == "start" else node.tail) or "").strip():
            yield text


def _text_is_within(length: int, root: Element, *skipped: str) -> bool:
    for text in _texts(root, _INVISIBLE.union(skipped)):
        length -= len(text)
        if length < 0:
            return False
    return True


def _refresh_url(page: Index, body: Element, resolver: Resolver) -> str:
    for meta in page.by_tag("meta"):
        if (href := refresh_target(meta)) and _QUICK_REFRESH.match(meta.get("content", "")):
            url = resolver.page(href)
            room = 0 if is_in(meta, "noscript") else _FORWARDING_NOTICE
            if url != resolver.url and _text_is_within(room, body, "a", "noscript"):
                return url
    return ""


def _is_shell(page: Index, body: Element) -> bool:
    if not any(_SCRIPT_TYPE.fullmatch(script.get("type", "")) for script in page.by_tag("script")):
        return False
    if not _text_is_within(_SHELL_NOTICE, body):
        return False
    for text in _texts(body, _INVISIBLE | {"noscript"}):
        # A notice is the phrase and little else; a short page about JavaScript is no notice.
        is_notice = "enable" in text.lower() or len(_SHELL.sub("", text)) < 12
        if not (is_notice and _SHELL.search(text)):
            return False
    shown = body.iter("img", "video", "audio", "iframe", "object", "embed", "math", "input")
    return all(is_in(node, "noscript") or _SHELL.search(" ".join(node.values())) for node in shown)


def _asks_for_password(page: Index, body: Element) -> bool:
    fields = [field for field in body.iter("input") if field.get("type", "").lower() == "password"]
    fields = [field for field in fields if not any(map(_is_aside, field.iterancestors()))]
    if len(fields) != 1 or has(body, "pre"):  # two are for signing up; code is for explaining
        return False
    if any(_LOGIN.search(words_of(title)) for title in page.root.iter("title", "h1")):
        return _text_is_within(_AROUND_A_TITLED_FORM, body, "a", "select", *_AROUND_THE_CONTENT)
    is_bare = _text_is_within(_AROUND_A_FORM, body, "a", "form", "label", "button", *_AROUND_THE_CONTENT)
    return is_bare and _text_is_within(_AROUND_A_TITLED_FORM, body, "select", *_AROUND_THE_CONTENT)


def _is_aside(node: Element) -> bool:
    return node.tag in _AROUND_THE_CONTENT or node.tag == "template" or is_hidden(node)
