"""What a web page says about itself: title, author, date, description and language."""

import re
from collections.abc import Iterator

from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.metadata.bylines import Byline
from archiver.converters.readers.html.metadata.dates import first_date
from archiver.converters.readers.html.metadata.declared import DeclaredMetadata
from archiver.converters.readers.html.metadata.names import first_name
from archiver.converters.readers.html.metadata.text import shown_text
from archiver.converters.readers.html.metadata.titles import PageTitles
from archiver.model.page import Metadata
from archiver.model.template import SiteTemplate
from archiver.platforms import Platform

_LANGUAGE = re.compile(r"\s*([a-z]{2,3})((?:[-_][a-z0-9]{2,8})*)\s*(?:[,;.]|$)", re.IGNORECASE)


def read_metadata(
    page: Index, url: str, platform: Platform | None = None, template: SiteTemplate | None = None
) -> tuple[Metadata, str]:
    """Read a parsed page before it is pruned. Also returns its second description, if it declares two."""
    declared, known = DeclaredMetadata(page), platform or Platform("")
    exact_title = next(_texts_at(page, known.title), "")
    title, headline = PageTitles(page, declared, url).choose(None if exact_title else template)
    first, second, *_ = *dict.fromkeys(declared.descriptions()), "", ""
    byline = Byline(headline, is_publication=declared.is_publication)
    language = next(filter(None, map(_language_tag, declared.languages())), "")
    metadata = Metadata(
        title=exact_title or title,
        author=_author(declared, byline) or first_name([text] for text in _texts_at(page, known.author)),
        date=first_date(declared.published())
        or first_date(_texts_at(page, known.date), language)
        or first_date(byline.dates(), language)
        or first_date(declared.modified()),
        description=template.own_description((first, second)) if template else first,
        language=language,
    )
    return metadata, second


def _texts_at(page: Index, selectors: str) -> Iterator[str]:
    """The text, or the `datetime`, of the first element that each selector matches."""
    firsts = (node for selector in selectors.split(",") for node in page.select(selector)[:1])
    return filter(None, (node.get("datetime") or shown_text(node) for node in firsts))


def _author(declared: DeclaredMetadata, byline: Byline) -> str:
    """Many sites declare themselves the author of every page, so a visible name wins over that."""
    author = first_name(declared.authors())
    if not author or author in declared.site_names():
        return first_name(byline.authors()) or author or first_name(declared.credits())
    return author


def _language_tag(text: str) -> str:
    match = _LANGUAGE.match(text)
    return match[1].lower() + match[2].replace("_", "-") if match else ""
