"""What a web page says about itself: title, author, date, description and language."""

import re

from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.metadata.bylines import Byline
from archiver.converters.readers.html.metadata.dates import first_date
from archiver.converters.readers.html.metadata.declared import DeclaredMetadata
from archiver.converters.readers.html.metadata.names import first_name
from archiver.converters.readers.html.metadata.titles import choose_title
from archiver.model.page import Metadata

_LANGUAGE = re.compile(r"\s*([a-z]{2,3})((?:[-_][a-z0-9]{2,8})*)\s*(?:[,;.]|$)", re.IGNORECASE)


def read_metadata(page: Index, url: str) -> Metadata:
    """Read a parsed page, before it is pruned. The tree is left unchanged."""
    declared = DeclaredMetadata(page)
    title, headline = choose_title(page, declared, url)
    byline = Byline(headline, is_publication=declared.is_publication)
    language = next(filter(None, map(_language_tag, declared.languages())), "")
    return Metadata(
        title=title,
        author=_author(declared, byline),
        date=first_date(declared.published())
        or first_date(byline.dates(), language)
        or first_date(declared.modified()),
        description=next(declared.descriptions(), ""),
        language=language,
    )


def _author(declared: DeclaredMetadata, byline: Byline) -> str:
    """Many sites declare themselves the author of every page, so a visible name wins over that."""
    author = first_name(declared.authors())
    if not author or author in declared.site_names():
        return first_name(byline.authors()) or author or first_name(declared.credits())
    return author


def _language_tag(text: str) -> str:
    match = _LANGUAGE.match(text)
    return match[1].lower() + match[2].replace("_", "-") if match else ""
