"""Parse a page and index it, with the repairs that come before anything is read from it."""

from archiver.converters.document import Source
from archiver.converters.readers.html.embeds import open_frames, unmask_addresses
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.normalising.visibility import drop_permalinks
from archiver.converters.readers.html.parsing import body_of, names_to_ids, parse


def load_page(source: Source) -> Index:
    root = parse(source.body.read(), source.content_type, source.url)
    body = body_of(root)
    open_frames(body)
    names_to_ids(body)
    page = Index(root)
    unmask_addresses(page)
    drop_permalinks(page)
    return page
