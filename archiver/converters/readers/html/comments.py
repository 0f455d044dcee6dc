"""Find readers' comments and reviews, and give each section of them a heading."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import NamedTuple

from lxml import etree

from archiver.converters.document import HEADINGS, Element, element
from archiver.converters.readers.html.editing import discard, has, is_in, prepend
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.metadata.text import shown_text
from archiver.platforms import Platform

_NAMED = ", ".join(
    f"[{attribute}*={part}]"
    for attribute in ("class", "id", "itemprop", "itemtype", "data-testid")
    for part in ("omment", "eview")
)
_BLOCKS = frozenset("div section aside ol ul dl li article details".split())
_WORD = re.compile(r"[A-Z]?[a-z]+")
_GROUP = "list|area|section|wrap|wrapper|container|thread|widget|module|block|feed"
_SECTION = re.compile(rf"\b(comment|review)(?:s\b|s? ?(?:{_GROUP})\b)")
_ENTRY = re.compile(r"(?:.* schema org |user |customer )?(comment|review)(?: (?:item|card|body))?")
# A class such as `has-comments` or `category-reviews` describes a box that holds something else.
_OTHER_SENSE = re.compile(r"\b(?:category|tag|type|has|no|with|editorial|expert|recent|latest|code|tsd)\b")
_SIGNED = re.compile(r"author|avatar|user|date|time|posted|rating|stars", re.IGNORECASE)
_CONTROL = re.compile(r"\b(?:reply|respond|avatar|share|vote|report|actions|pagination|navigation|sort)\b")
_FORUM_TYPE = re.compile("DiscussionForumPosting|QAPage")
_FORUM_NAME = re.compile(r"\b(?:forums?|viewtopic|showthread|discussions?|threads)\b", re.IGNORECASE)
_MOST_SECTIONS = 4  # more reviews, each apart, are the items of a buyer's guide
_FEWEST_WORDS = 8
_CONTROL_WORDS = 12


class CommentSection(NamedTuple):
    element: Element
    title: str  # "Comments" or "Reviews"


def find_comments(page: Index, body: Element, platform: Platform | None) -> list[CommentSection]:
    """The sections of comments and reviews, outermost only. A forum's posts are not among them."""
    if platform and platform.is_forum:
        return []
    if platform and (known := [node for node in page.select(platform.comments) if _has_entries(node)]):
        found = [CommentSection(node, "Comments") for node in _outermost(known)]
    else:
        found = [] if platform and platform.content else list(_named_sections(page, body))
        found = (
            found if len(found) <= _MOST_SECTIONS else [part for part in found if part.title == "Comments"]
        )
    if found and _is_forum(page, body, found[0].element):
        found = [section for section in found if _is_on_an_answer(section.element)]
    return [CommentSection(_with_heading_above(node), title) for node, title in found]


def tidy_comments(section: CommentSection) -> None:
    """Remove a section's forms, avatars and reply links, and open it with a second-level heading."""
    whole = section.element
    discard([node for node in whole.iterdescendants() if _is_control(node)])
    heading = next(whole.iter(*HEADINGS), None)
    opens = heading is not None and shown_text(whole).startswith(shown_text(heading) or "\0")
    if heading is None or not opens or any(map(_is_entry, heading.iterancestors())):
        prepend(whole, element("h2", section.title))
    elif heading.tag in ("h1", "h3", "h4"):
        heading.tag = "h2"


def _named_sections(page: Index, body: Element) -> Iterator[CommentSection]:
    named = [node for node in page.select(_NAMED) if node.tag in _BLOCKS or "-" in str(node.tag)]
    taken: set[Element] = set()
    for node in named:
        if (
            node in taken
            or not taken.isdisjoint(node.iterancestors())
            or is_in(node, "pre", "nav", "header", "footer")
        ):
            continue
        if kind := _kind(_SECTION, node):
            if _has_entries(node) and not _is_chapter(node) and not has(node, "h1", "main"):
                taken.add(node)
                if _follows_text(node, body):
                    yield CommentSection(node, f"{kind.title()}s")
        elif kind := _kind(_ENTRY, node):
            entries = [node, *filter(_is_entry, node.itersiblings())]
            taken.update(entries)
            if all(map(_is_signed, entries)) and not has(node, "h1", "main") and _follows_text(node, body):
                yield CommentSection(_grouped(entries), f"{kind.title()}s")


def _names(node: Element) -> tuple[str, ...]:
    values = (node.get(name, "") for name in ("class", "id", "itemprop", "itemtype", "data-testid"))
    return _split_names(" ".join(values))


@lru_cache(maxsize=1024)
def _split_names(names: str) -> tuple[str, ...]:
    """Each name as lower-case words: `commentList` and `comment-list` give the same."""
    return tuple(" ".join(_WORD.findall(name)).lower() for name in names.split())


def _kind(pattern: re.Pattern[str], node: Element) -> str:
    """The word "comment" or "review", if one of the element's names fits the pattern."""
    test = pattern.search if pattern is _SECTION else pattern.fullmatch
    return next(
        (found[1] for name in _names(node) if (found := test(name)) and not _OTHER_SENSE.search(name)), ""
    )


def _is_entry(node: Element) -> bool:
    return node.tag in _BLOCKS and bool(_kind(_ENTRY, node))


def _is_signed(entry: Element) -> bool:
    """A reader's entry has a name, a date or a rating. A comment in an API reference has none."""
    parts = islice(entry.iterdescendants(), 100)
    return any(part.tag in ("time", "cite") or _SIGNED.search(" ".join(_names(part))) for part in parts)


def _has_entries(section: Element) -> bool:
    """Whether it has text of its own, and not only a form, a count or links."""
    if any(_is_entry(node) and _is_signed(node) for node in section.iterdescendants("li", "article", "div")):
        return True
    words = _count_words(section, "form", "button", "a", "label", *HEADINGS)
    return words >= _FEWEST_WORDS and 3 * words > _count_words(section, "form")


def _is_chapter(node: Element) -> bool:
    """A manual's section about comments takes its id from its heading, and holds running text."""
    heading = next(node.iterchildren(*HEADINGS), None)
    if heading is None or any(_SECTION.search(name) for name in _split_names(node.get("class", ""))):
        return False
    return node.find("p") is not None and not any(map(_is_entry, node.iterdescendants()))


def _follows_text(node: Element, body: Element) -> bool:
    """Comments with no text or picture to comment on, as in a guest book, are the page's content."""
    for above in takewhile(lambda inner: inner is not body, chain([node], node.iterancestors())):
        for sibling in above.itersiblings(preceding=True):
            if (sibling.tail or "").strip() or _count_words(sibling, "a", "nav", "header", "form", *HEADINGS):
                return True
            if sibling.tag not in ("nav", "header") and has(sibling, "img", "video", "iframe"):
                return True
    return False


def _count_words(node: Element, *skipped: str) -> int:
    """Text without spaces, such as Japanese, counts a word for each three characters."""
    texts = []
    walk = etree.iterwalk(node, events=("start", "end"))
    for event, inner in walk:
        if event == "end":
            texts.append(inner.tail or "" if inner is not node else "")
        elif inner.tag in skipped or inner.tag in (
            "script",
            "style",
            "svg",
            "template",
            "select",
            "noscript",
        ):
            walk.skip_subtree()
        else:
            texts.append(inner.text or "")
    return sum(1 if word.isascii() else -(-len(word) // 3) for word in " ".join(texts).split())


def _is_forum(page: Index, body: Element, section: Element) -> bool:
    types = [node.get("itemtype", "") for node in page.select("[itemtype]")]
    types += [script.text or "" for script in page.select("script[type*=ld+json]")]
    address = [link.get("href", "") for link in page.select("link[rel=canonical]")]
    place = "/".join(url.rstrip("/").rpartition("/")[0] for url in address)  # the last part may be any title
    classes = " ".join(name for name in _names(body) if not _OTHER_SENSE.search(name))
    if not {"posts", "discussion board"}.isdisjoint(_names(section)):
        return True
    return any(map(_FORUM_TYPE.search, types)) or bool(_FORUM_NAME.search(f"{place} {classes}"))


def _is_on_an_answer(section: Element) -> bool:
    """On a question-and-answer site, each post has comments of its own."""
    owner = next((above for above in section.iterancestors() if above.get("itemtype")), None)
    return owner is not None and owner.get("itemtype", "").endswith("Answer")


def _is_control(node: Element) -> bool:
    if node.tag in ("form", "button", "nav") or node.get("id") == "respond":
        return not any(map(_is_entry, node.iterdescendants()))
    if _is_entry(node) or not any(map(_CONTROL.search, _names(node))):
        return False
    return _count_words(node) <= _CONTROL_WORDS and not _count_words(node, "a", "button", "label")


def _outermost(nodes: list[Element]) -> list[Element]:
    found = set(nodes)
    return [node for node in nodes if found.isdisjoint(node.iterancestors())]


def _grouped(entries: list[Element]) -> Element:
    """The list that holds the entries, or a new box around them."""
    parent = entries[0].getparent()
    if parent is not None and parent.tag in ("ol", "ul"):
        return parent
    group = element("div")
    entries[0].addprevious(group)
    group.extend(entries)
    return group


def _with_heading_above(section: Element) -> Element:
    """A new box around the section, and around the heading right above it, if it has none of its own."""
    box = element("div")
    above = section.getprevious()
    section.addprevious(box)
    box.tail, section.tail = section.tail, None
    if above is not None and above.tag in HEADINGS[1:] and not (above.tail or "").strip():
        box.append(above)
    box.append(section)
    return box
