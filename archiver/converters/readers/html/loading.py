"""Parse a page and index it, with the repairs that come before anything is read from it."""

from archiver.converters.document import Source
from archiver.converters.readers.html.embeds import open_frames, unmask_addresses
from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.normalising.visibility import drop_permalinks
from archiver.converters.readers.html.parsing import body_of, names_to_ids, parse
from archiver.converters.readers.html.trimming import trim


def load_page(source: Source) -> Index:
    data, options = source.body.read(), source.options
    needs_all = options.full_page or options.select or options.drop
    root = parse(data, source.content_type, source.url, str if needs_all else trim)
    body = body_of(root)
    open_frames(body)
    names_to_ids(body)
    page = Index(root)
    if b"/cdn-cgi/" in data or b"data-cfemail" in data:  # far quicker than a look at every link
        unmask_addresses(page)
    drop_permalinks(page)
    return page
