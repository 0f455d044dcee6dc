"""The links of a web page that could not be converted, so that the pages behind it are not lost with it."""

import re

from archiver.jobs.job import Job
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.page import Link
from archiver.model.saved import Revision
from archiver.model.settings import ConvertOptions
from archiver.store.blobs import Blobs

_LINKING_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|(<(?:a|area|base|link|meta)\s[^<>]*>)", re.IGNORECASE | re.DOTALL
)
_MOST_TAGS = 20_000


def salvaged_links(blobs: Blobs, revision: Revision, url: str) -> list[Link]:
    """Read the tags that link, from the first piece of the original, as a flat page of their own."""
    opening = next(blobs.original_chunks(revision.original), b"")
    tags = [tag + b"</a>" for tag in _LINKING_TAG.findall(opening) if tag][:_MOST_TAGS]
    content_type = revision.headers.get("content-type", "")
    job = Job(Blob(b"".join(tags)), "html", ConvertOptions(full_page=True), url, content_type=content_type)
    try:
        return job.run().links
    except ConversionError:
        return []
