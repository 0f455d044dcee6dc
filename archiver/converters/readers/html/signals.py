"""What a page tells the crawler, besides its links."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from archiver.converters.document import Element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import has, is_hidden, is_in, words_of
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.links import refresh_target
from archiver.converters.readers.html.resolver import Resolver
from archiver.model import urls
from archiver.model.page import LinkKind, Signals
from archiver.platforms.site import SiteRules

_INVISIBLE = frozenset({"script", "style", "template", "svg"})
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, app-root, router-view"
_AROUND_THE_CONTENT = ("nav", "header", "footer", "aside", "dialog")
_SCRIPT_TYPE = re.compile(r"|module|.*(java|ecma)script.*", re.IGNORECASE)
_SHELL = re.compile(markup.SHELL_PHRASES, re.IGNORECASE)
_LOGIN = re.compile(markup.LOGIN_PHRASES, re.IGNORECASE)
_LOGIN_DEMAND = re.compile(
    r"((log|sign)[ -]?in|authentication) (is )?required|(please|you (must|need to)) (log|sign) ?in\b",
    re.IGNORECASE,
)
_QUICK_REFRESH = re.compile(r"\s*(10|\d)?(?!\d)")
# In characters: the most other text that such a page has.
_SHELL_NOTICE, _FORWARDING_NOTICE, _AROUND_A_FORM, _AROUND_A_TITLED_FORM = 250, 250, 40, 600
_LOGIN_NOTICE = 150


def read_signals(page: Index, body: Element, resolver: Resolver, generator: str) -> Signals:
    """`generator` names the generator of static sites that wrote the page, if one did."""
    robots = [meta for meta in page.by_tag("meta") if meta.get("name", "").lower() in ("robots", "archiver")]
    rules = {rule for meta in robots for rule in re.split(r"[,;\s]+", meta.get("content", "").lower())}
    refresh_to = _refresh_url(page, body, resolver)
    signals = Signals(
        noindex=bool(rules & {"noindex", "none"}),
        nofollow=bool(rules & {"nofollow", "none"}),
        needs_render=not refresh_to and _is_shell(page, body),
        login_form=page.had("input") and _asks_for_password(page, body),
        refresh_to=refresh_to,
        platform=generator,
        is_static=bool(generator),
        login_required=not generator and _demands_login(page, body),
    )
    return _with_platform(signals, page, resolver.rules, resolver.url) if resolver.rules else signals


def _with_platform(signals: Signals, page: Index, rules: SiteRules, url: str) -> Signals:
    platform, installation = rules.platform, rules.installation
    # A notice is not for search engines, or has a form. That sets it apart from a page that looks alike.
    may_be_notice = signals.noindex or bool(page.select("input[type=password]"))
    is_article = rules.kind(url) == LinkKind.ARTICLE
    # A mirror's pages name the site that they were copied from.
    canonical = installation.canonical
    has_other_url = (
        canonical and urls.site(canonical) == urls.site(url) and urls.key(canonical) != urls.key(url)
    )
    return replace(
        signals,
        # A wiki says these of a page that was edited lately, to keep spam out of search engines.
        noindex=signals.noindex and not is_article,
        nofollow=signals.nofollow and not is_article,
        platform=platform.name,
        login_required=signals.login_required
        or (may_be_notice and bool(page.select(platform.login_required))),
        not_found=bool(page.select(platform.not_found)),
        same_as=canonical if has_other_url else "",
        home=installation.home,
        page_lists=list(installation.page_lists),
    )


def _demands_login(page: Index, body: Element) -> bool:
    """Whether the page is a short notice under a title such as "Login required"."""
    titles = (words_of(title) for title in page.by_tag("title", "h1")[:2])
    return any(map(_LOGIN_DEMAND.match, titles)) and _text_is_within(
        _LOGIN_NOTICE, body, "a", "form", *_AROUND_THE_CONTENT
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
    # An app's frame may come from the server, around the empty element that its script fills.
    is_framed = any(not len(node) and not words_of(node) for node in page.select(_MOUNT_POINTS))
    frame = _AROUND_THE_CONTENT if is_framed else ()
    if not _text_is_within(_SHELL_NOTICE, body, *frame):
        return False
    for text in _texts(body, _INVISIBLE | {"noscript", *frame}):
        # A notice is the phrase and little else; a short page about JavaScript is no notice.
        is_notice = "enable" in text.lower() or len(_SHELL.sub("", text)) < 12
        if not (is_notice and _SHELL.search(text)):
            return False
    shown = body.iter("img", "video", "audio", "iframe", "object", "embed", "math", "input")
    return all(is_in(node, "noscript", *frame) or _SHELL.search(" ".join(node.values())) for node in shown)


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
