"""Which part of a page is kept: what the user selects, else what a known layout or the classifier says."""

from lxml import etree

from archiver.converters.document import Element
from archiver.converters.readers.html.editing import become, is_in
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.layouts import LAYOUTS, Layout
from archiver.model.errors import UsageError
from archiver.model.settings import ConvertOptions


def keep_content(page: Index, body: Element, options: ConvertOptions) -> list[str]:
    """Prune the page to its content. Returns a warning for each option that could not be followed."""
    warnings = []
    layout = None if options.full_page else _recognise(page)
    selected = _matching(options.select, body)
    if options.select and not any(map(_shows_something, selected)):
        selected = []
        warnings.append(f"--select {options.select} matches nothing here, so the usual content is kept")
    _empty(dropped := _matching(options.drop, body))
    if layout and not selected:
        _empty(page.select(layout.chrome))
    if content := selected or _layout_content(layout, page, body):
        _keep_only([node for node in content if page.holds(node)], body)
    elif not options.full_page:
        from archiver.converters.readers.html.content import keep_main  # a manual's pages never need it

        keep_main(page.root)
    if dropped and not _shows_something(body):
        warnings.append(f"--drop {options.drop} leaves nothing of this page")
    return warnings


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


def _recognise(page: Index) -> Layout | None:
    metas = (meta for meta in page.by_tag("meta") if meta.get("name", "").lower() == "generator")
    generator = " ".join(meta.get("content", "") for meta in metas).lower()
    for layout in LAYOUTS:
        if (layout.generator and layout.generator in generator) or page.select(layout.evidence):
            return layout
    return None


def _layout_content(layout: Layout | None, page: Index, body: Element) -> list[Element]:
    """The elements that the layout's first fitting selector gives, or none."""
    found = map(page.select, layout.content if layout else ())
    return next((nodes for nodes in found if body in nodes or any(map(_shows_something, nodes))), [])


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
