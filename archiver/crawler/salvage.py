"""The links of a web page that could not be converted, so that the pages behind it are not lost with it."""

import re

from archiver.jobs.job import Job
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.page import Link
from archiver.model.settings import ConvertOptions

_LINKING_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|(<(?:a|area|base|link|meta)\s[^<>]*>)", re.IGNORECASE | re.DOTALL
)
_MOST_TAGS = 20_000


def salvaged_links(opening: bytes, content_type: str, url: str) -> list[Link]:
    """Read the tags that link as a flat page of their own."""
    tags = [tag + b"</a>" for tag in _LINKING_TAG.findall(opening) if tag][:_MOST_TAGS]
    try:
        return (
            Job(Blob(b"".join(tags)), "html", ConvertOptions(full_page=True), url, "", content_type)
            .run()
            .links
        )
    except ConversionError:
        return []
