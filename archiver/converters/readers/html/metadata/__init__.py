"""What a web page says about itself: title, author, date, description and language."""

from archiver.converters.document import Element
from archiver.page import Metadata


def read_metadata(root: Element, url: str) -> Metadata:
    """Read a parsed page, before it is pruned. The tree is left unchanged."""
    named = {meta.get("name", "").lower(): meta.get("content", "") for meta in root.iter("meta")}
    return Metadata(
        title=" ".join(root.findtext("head/title", "").split()),
        author=named.get("author", ""),
        description=named.get("description", ""),
        language=root.get("lang", ""),
    )
