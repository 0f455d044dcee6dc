"""Reads what a page shows of its site's order: its sidebars, its next link and its lists of pages."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from lxml import etree

from archiver.converters.document import HEADINGS, Element
from archiver.converters.readers.html.editing import has, text_of, words_of
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.resolver import Resolver
from archiver.model import urls
from archiver.model.navigation import Menu, MenuLine, Navigation
from archiver.model.page import Link

_LISTS = ("ul", "ol", "dl")
_ITEMS = ("li", "dt", "dd")
_BLOCKS = frozenset(("p", "div", "td", "th", "body", "section", "main", "article", *HEADINGS))
_LONGEST_CAPTION = 80
_BAR_LINKS = 30
_MOST_SIDEBARS = 4
_MOST_WORDS = 12  # for each link; a list with more is running text
_MENU_NAME = re.compile(r"side-?(bar|nav)|menu|nav|\btoc", re.IGNORECASE)
_FOLDER_PAGE = re.compile(r"(/index)?\.(html?|php)$|/$")
_UNLINKED_CURRENT = "li.active, li.current, li.selected, a.current, a.selflink, [aria-current=page]"
_DECLARED_NEXT = "link[rel=next], a[rel=next], a[accesskey=n], a[accesskey=N]"
_NEXT_CLASS = re.compile(r"(?<![a-z])[Nn]ext(?![a-z])")
_NEXT_LABEL = re.compile(
    r"\W*(next( (page|chapter|section|topic))?|weiter|nächste seite|(page )?suivante?|siguiente"
    r"|avanti|successivo|próxim[oa]|volgende|następna|далее|вперёд|次へ|次のページ|下一[页頁章节]|다음)\W*$"
    r"|next ?: ",
    re.IGNORECASE,
)


def read_navigation(page: Index, resolver: Resolver, links: list[Link]) -> Navigation:
    """All but the content's lists. Call it while the page still has its menus."""
    hrefs = (
        link.get("href", "") for nav in page.by_tag("nav") for link in nav.iter("a") if not _switches(link)
    )
    bar = filter(None, map(resolver.page, islice(hrefs, _BAR_LINKS)))
    return Navigation(_next(page, resolver, links), list(dict.fromkeys(bar)), [], _sidebars(page, resolver))


def read_listed(content: Element, resolver: Resolver) -> Menu:
    """The links to other pages that start a list's item, or that have a line to themselves."""
    lines: Menu = []
    seen = {"", resolver.url}
    for link in content.iter("a"):
        href = link.get("href", "#")
        if href[:1] == "#" or not _is_entry(link) or (url := resolver.page(href)) in seen:
            continue
        if urls.site(url) == urls.site(resolver.url) and not _NEXT_LABEL.match(link.text or ""):
            seen.add(url)
            above = [node.tag for node in link.iterancestors(*_LISTS, "footer")]
            if "footer" not in above and link.get("rel") != "tag":
                lines.append(MenuLine(max(1, len(above)), url))
    return lines if len(lines) > 1 else []


def _is_entry(link: Element) -> bool:
    node, is_alone = link, True
    while (parent := node.getparent()) is not None:
        before, after = node.getprevious(), node.getnext()
        if ((parent.text if before is None else before.tail) or "").strip():
            return False
        if before is not None and (before.text or len(before)):
            return False
        is_alone = is_alone and not (node.tail or "").strip()
        if before is not None and before.tag == "br":
            return is_alone
        if parent.tag in _ITEMS:
            return True
        if parent.tag in _BLOCKS:
            above = parent.getparent()
            starts_item = above is not None and above.tag in ("li", "dt") and parent.getprevious() is None
            return starts_item or (is_alone and (after is None or after.tag == "br"))
        node = parent
    return False


def _next(page: Index, resolver: Resolver, links: list[Link]) -> str:
    def candidates() -> Iterator[str]:
        for link in page.select(_DECLARED_NEXT):
            yield resolver.page(link.get("href", ""))
        for node in page.select("[class*=next], [class*=Next]"):
            name = node.get("class", "")
            if _NEXT_CLASS.search(name) and "prev" not in name.lower():
                inside = list(islice(node.iter("a"), 2))
                yield resolver.page(inside[0].get("href", "")) if len(inside) == 1 else ""
        # "Next" also names the version of a manual that is not released yet.
        yield from (link.url for link in links if _NEXT_LABEL.match(link.text) and "/next/" not in link.url)

    return next((url for url in candidates() if url and url != resolver.url), "")


def _sidebars(page: Index, resolver: Resolver) -> list[Menu]:
    """The list around each mention of the page itself, and the whole menu that this list is a part of."""
    current = _current_items(page, resolver)
    boxes: dict[Element, None] = {}
    for item in current:
        outermost = [*item.iterancestors(*_LISTS)][-1:]
        boxes |= dict.fromkeys([*_menu_around(outermost[0] if outermost else item), *outermost])
    menus: list[Menu] = []
    for box in islice(boxes, 2 * _MOST_SIDEBARS):
        if len(text_of(box).split()) > _MOST_WORDS * (1 + sum(1 for _ in box.iter("a"))):
            continue
        menu = _menu(box, resolver, current)
        if sum(bool(line.url) for line in menu) > 1 and menu not in menus:
            menus.append(menu)
    return menus


def _current_items(page: Index, resolver: Resolver) -> list[Element]:
    """The links to the page itself, and the menu items that stand for it without a link."""
    bare = _without_ending(resolver.url)
    own = {resolver.url, *(bare + end for end in ("", "/", ".html", "/index.html", "/index.php"))}
    anchors = page.by_tag("a")
    hrefs = [link.get("href") for link in anchors]
    own_hrefs = {
        href
        for href in set(hrefs)
        if href and ("#" not in href or "#/" in href) and resolver.page(href) in own
    }
    found = (
        [link for link, href in zip(anchors, hrefs, strict=True) if href in own_hrefs] if own_hrefs else []
    )
    for node in page.select(_UNLINKED_CURRENT):
        if node.get("href", "#") in ("", "#") and not has(node, "a"):
            found.append(node)
    for node in page.select("li > strong, li > b"):
        item = node.getparent()
        if item is not None and len(item) == 1 and not f"{item.text or ''}{node.tail or ''}".strip():
            found += [] if has(node, "a") else [node]
    return [node for node in found if not _switches(node)][: 4 * _MOST_SIDEBARS]


def _switches(link: Element) -> bool:
    """Whether it is an entry of a switch between languages."""
    return bool(link.get("hreflang") or link.get("lang"))


def _without_ending(url: str) -> str:
    return _FOLDER_PAGE.sub("", url)


def _name(url: str) -> str:
    return _without_ending(url).rpartition("/")[2]


def _menu_around(node: Element) -> list[Element]:
    """The nearest element that is marked as a menu, or else the one that has the list beside others."""
    for above in islice(node.iterancestors(), 5):
        if above.tag in ("body", "main", "article", "header"):
            break
        name = f"{above.get('class', '')} {above.get('id', '')} {above.get('role', '')}"
        if above.tag in ("nav", "aside") or _MENU_NAME.search(name):
            holds_more = next(islice(above.iter(*_LISTS), 1, None), None) is not None
            if has(above, "main", "article"):
                break
            if holds_more or node.tag not in _LISTS:
                return [above]
    parent = node.getparent()
    if (
        node.tag in _LISTS
        and parent is not None
        and parent.tag != "body"
        and len(parent.findall(node.tag)) > 1
    ):
        return [parent]
    return []


def _menu(box: Element, resolver: Resolver, current: list[Element]) -> Menu:
    """The captions and the links to the site's pages in an element, each page once."""
    found: list[tuple[int, str, Element | str]] = []
    level, seen, site = 0, {""}, urls.site(resolver.url)
    tags = {"a", *_LISTS, *(str(node.tag) for node in current)}
    for event, node in etree.iterwalk(box, ("start", "end"), tags):
        if node.tag in _LISTS:
            if event == "start" and node is not box and (caption := _caption(node, box, current)) is not None:
                found.append((level, "", caption))
            level += 1 if event == "start" else -1
        elif event == "start" and (node.tag == "a" or node in current):
            href = node.get("href", "#")
            is_anchor = "#" in href and "#/" not in href and "#!/" not in href
            url = resolver.page(href) if not is_anchor else resolver.url if node in current else ""
            if url not in seen and urls.site(url) == site:
                seen.add(url)
                found.append((level, url, node))
    # A page with this one's name in another folder is its copy, in a switch between versions or languages.
    name = _name(resolver.url)
    copies = [line for line in found if name in line[1] and _name(line[1]) == name]
    if len(copies) > 1 and 3 * len(copies) > len(found):
        return []
    menu: Menu = []
    below = -1  # the level of the line that follows
    for level, url, label in reversed(found):
        if url or below > level:
            text = label if isinstance(label, str) else words_of(label) if below > level else ""
            menu.append(MenuLine(level, url, text[:_LONGEST_CAPTION]))
            below = level
    return menu[::-1]


def _caption(listing: Element, box: Element, current: list[Element]) -> str | None:
    """The text above a list, if any. None where a link to a page heads the list."""
    caption = ""
    for node, parent in pairwise(chain([listing], listing.iterancestors())):
        for before in node.itersiblings(preceding=True):
            if before.tag in _LISTS or has(before, *_LISTS):
                return caption[:_LONGEST_CAPTION]
            links = (link for link in before.iter("a") if link.get("href", "#")[:1] != "#" or link in current)
            if next(links, None) is not None:
                return caption if caption and parent.tag not in _ITEMS else None
            caption = caption or words_of(before)
        caption = caption or " ".join((parent.text or "").split())
        if caption or parent is box or parent.tag == "li":
            # A list that is an item by itself belongs to the item before it.
            return caption[:_LONGEST_CAPTION] or (None if parent.tag == "li" else "")
    return ""
