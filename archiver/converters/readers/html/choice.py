"""Which part of a page is kept: what the user selects, else what a layout, a template or rules say."""

from typing import NamedTuple

from lxml import etree

from archiver.converters.document import Element, Source
from archiver.converters.readers.html.comments import CommentSection, find_comments, tidy_comments
from archiver.converters.readers.html.editing import become, discard, is_in
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.layouts import LAYOUTS, Layout
from archiver.model.errors import UsageError
from archiver.platforms import Platform


class Narrowed(NamedTuple):
    """What is left to do after `narrow`."""

    has_layout: bool  # only what a known layout or platform names as content is left
    is_final: bool  # a platform names its content exactly, so a template has nothing to add
    keep: list[Element]  # these stay, whatever else is chosen
    comments: list[tuple[CommentSection, list[Element]]]  # each section is empty; these were its children


def keep_content(page: Index, body: Element, source: Source, platform: Platform | None) -> list[str]:
    """Prune the page to its content. Returns a warning for each option that could not be followed."""
    options, warnings = source.options, []
    selected = _matching(options.select, body)
    if options.select and not any(map(_shows_something, selected)):
        selected = []
        warnings.append(f"--select {options.select} matches nothing here, so the usual content is kept")
    layout = recognise_layout(page)
    _empty(dropped := _matching(options.drop, body))
    if not (selected or options.full_page):
        _keep_usual_content(page, body, source, narrow(page, body, platform, layout))
    else:
        if options.no_comments:
            discard(section.element for section in _comments(page, body, platform, layout))
        if selected:
            _keep_only([node for node in selected if page.holds(node)], body)
    if dropped and not _shows_something(body):
        warnings.append(f"--drop {options.drop} leaves nothing of this page")
    return warnings


def narrow(page: Index, body: Element, platform: Platform | None, layout: Layout | None) -> Narrowed:
    """Set the comments aside, and remove what the page's platform or layout says is not content."""
    known = platform if platform and (platform.content or not layout) else layout
    _empty(page.select(known.chrome) if known else [])
    comments = [(section, list(section.element)) for section in _comments(page, body, platform, layout)]
    for section, _ in comments:
        del section.element[:]
    keep = [*(section.element for section, _ in comments), *page.select(platform.keep if platform else "")]
    found = map(page.select, known.content if known else ())
    content = next((nodes for nodes in found if body in nodes or any(map(_shows_something, nodes))), [])
    if content:
        _keep_only(content + keep, body)
    return Narrowed(bool(content), bool(content) and known is platform, keep, comments)


def _keep_usual_content(page: Index, body: Element, source: Source, narrowed: Narrowed) -> None:
    template = source.template if source.template and source.template.slots else None
    if not narrowed.has_layout or (template and not narrowed.is_final):
        from archiver.converters.readers.html.content import keep_main  # a manual's pages rarely need it

        keep_main(page.root, narrowed.keep, template, has_layout=narrowed.has_layout)
    for section, children in [] if source.options.no_comments else narrowed.comments:
        if not page.holds(section.element):
            body.append(section.element)
        section.element.extend(children)
        tidy_comments(section)


def _comments(
    page: Index, body: Element, platform: Platform | None, layout: Layout | None
) -> list[CommentSection]:
    """In a manual, a box named `comment` is a part of the text."""
    return [] if layout and not platform else find_comments(page, body, platform)


def _matching(css: str, body: Element) -> list[Element]:
    if not css:
        return []
    from cssselect import HTMLTranslator, SelectorError

    root = body.getroottree().getroot()
    try:
        found: list[Element] = root.xpath(HTMLTranslator().css_to_xpath(css))
    except (SelectorError, etree.XPathError) as error:
        raise UsageError(f"{css!r} is not a CSS selector: {error}") from error
    return [body if node is root else node for node in found if node in (root, body) or is_in(node, "body")]


def recognise_layout(page: Index) -> Layout | None:
    metas = (meta for meta in page.by_tag("meta") if meta.get("name", "").lower() == "generator")
    generator = " ".join(meta.get("content", "") for meta in metas).lower()
    for layout in LAYOUTS:
        if (layout.generator and layout.generator in generator) or page.select(layout.evidence):
            return layout
    return None


def _empty(nodes: list[Element]) -> None:
    for node in nodes:
        become(node, str(node.tag) if node.tag in ("body", "td", "th") else "span", " ")


def _shows_something(node: Element) -> bool:
    return any(map(str.strip, node.itertext())) or next(node.iter("img", "svg"), None) is not None


def _keep_only(content: list[Element], body: Element) -> None:
    """Remove all but the content and its ancestors, whose classes may say what it is."""
    kept = set(content)
    outermost = [node for node in content if kept.isdisjoint(node.iterancestors())]
    ancestors = {body, *(above for node in outermost for above in node.iterancestors())} - kept
    for node in (*outermost, *ancestors):
        node.attrib.pop("hidden", "")
        node.attrib.pop("style", "")
    for ancestor in ancestors - {body.getparent()}:
        ancestor.text = None
        for child in list(ancestor):
            if child in kept or child in ancestors:
                child.tail = None
                child.addnext(child.makeelement("div"))  # keeps inline neighbours apart
            else:
                ancestor.remove(child)
