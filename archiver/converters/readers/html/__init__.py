"""Web pages: the browser's tree, cut down to its content and normalised to a Document's blocks."""

from collections.abc import Iterator
from functools import partial

from w3lib.encoding import html_to_unicode

from archiver.converters.document import Document, Element, Source
from archiver.converters.readers.html.choice import keep_content, recognise_layout
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.links import find_links
from archiver.converters.readers.html.listings import tidy_listing
from archiver.converters.readers.html.loading import load_page
from archiver.converters.readers.html.metadata import read_metadata
from archiver.converters.readers.html.navigation import read_listed, read_navigation
from archiver.converters.readers.html.normalising import normalise
from archiver.converters.readers.html.parsing import body_of
from archiver.converters.readers.html.platform import detect_platform, site_rules
from archiver.converters.readers.html.resolver import Resolver
from archiver.converters.readers.html.signals import read_signals
from archiver.converters.readers.html.versions import read_version
from archiver.platforms.listings import DIRECTORY_LISTING


def read(source: Source) -> Document:
    page = load_page(source)
    body = body_of(page.root)
    platform = detect_platform(page)
    if platform is DIRECTORY_LISTING:
        tidy_listing(page)
    generator = layout.name if not platform and (layout := recognise_layout(page)) else ""
    rules = site_rules(page, platform, source.url)
    resolver = Resolver(page.root, source.url, rules, partial(_encoding, source))
    links = find_links(page, resolver, bool(generator)) if source.url else []  # none from a local file
    metadata, other_description = read_metadata(page, source.url, platform, source.template)
    metadata.version = read_version(page, source.url)
    document = Document(metadata=metadata, links=links)
    document.signals = read_signals(page, body, resolver, generator)
    document.signals.other_description = other_description
    if links:
        document.navigation = read_navigation(page, resolver, links)
    document.warnings = keep_content(page, body, source, platform)
    if links:
        document.navigation.listed = read_listed(body, resolver)
    document.blocks = _with_index_alive(page, normalise(page, body, resolver, document, source))
    return document


def _encoding(source: Source) -> str:
    return html_to_unicode(source.content_type or None, source.body.read(), url=source.url or None)[0]


def _with_index_alive(_page: Index, block: Element) -> Iterator[Element]:
    """Yields the block. The index holds lxml's element objects, so the writer need not recreate them."""
    yield block
