"""Rewrites a page's HTML as a Document's. The order matters: each step reads what a later one removes."""

from functools import partial

from lxml import etree

from archiver.converters.document import Document, Element, Source
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.normalising.boxes import label_tabs, normalise_boxes
from archiver.converters.readers.html.normalising.code import normalise_code
from archiver.converters.readers.html.normalising.editors import normalise_exports
from archiver.converters.readers.html.normalising.formulas import normalise_formulas
from archiver.converters.readers.html.normalising.icons import attach_signs, read_icons
from archiver.converters.readers.html.normalising.lists import number_lists
from archiver.converters.readers.html.normalising.media import embed_drawings, normalise_media
from archiver.converters.readers.html.normalising.notes import normalise_notes
from archiver.converters.readers.html.normalising.references import resolve_images, resolve_links
from archiver.converters.readers.html.normalising.signatures import normalise_signatures
from archiver.converters.readers.html.normalising.structure import fix_headings, reduce_tags
from archiver.converters.readers.html.normalising.style_sheets import apply_style_sheets
from archiver.converters.readers.html.normalising.styles import read_styles, separate_labels
from archiver.converters.readers.html.normalising.tables import normalise_tables
from archiver.converters.readers.html.normalising.visibility import drop_hidden, drop_scripts
from archiver.converters.readers.html.resolver import Resolver


def normalise(page: Index, body: Element, resolver: Resolver, document: Document, source: Source) -> Element:
    for whole in (page.root, body):  # their classes describe the site, such as "math" or "note"
        for name in ("class", "role", "hidden", "style"):
            whole.attrib.pop(name, "")
    for forged in page.select("[data-note], [data-alert]"):
        etree.strip_attributes(forged, "data-note", "data-alert")
    normalise_formulas(page, body)
    signs = read_icons(page)
    keep = partial(document.add_image, source=source)
    embed_drawings(page, keep)
    drop_scripts(page, body)
    label_tabs(page)
    drop_hidden(page, body)
    attach_signs(signs)
    normalise_media(page, body, keep)
    sheets = [style.text or "" for style in page.by_tag("style") if style.get("media") != "print"]
    restyled = list(apply_style_sheets(sheets, body.iter("span", "p", "li", "td"))) if sheets else []
    normalise_exports(page, body)
    normalise_code(page, body)
    normalise_signatures(page, body)
    normalise_notes(page, body, resolver)
    normalise_boxes(page)
    normalise_tables(page, body)
    resolve_links(body, resolver)
    resolve_images(body, resolver, document.assets)
    read_styles(page, restyled)
    number_lists(page)
    separate_labels(page, body)
    reduce_tags(page, body)
    fix_headings(body)
    body.tag = "div"
    return body
