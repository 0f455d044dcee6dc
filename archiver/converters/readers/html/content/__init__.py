"""The choice of a page's main content, where no known generator made the page."""

from archiver.converters.document import Element
from archiver.converters.readers.html.content.outline import outline
from archiver.converters.readers.html.content.plain import PlainPage
from archiver.converters.readers.html.content.pruning import prune


def keep_main(root: Element) -> None:
    """Prune a parsed page, in place, to its main content."""
    if (body := root.find("body")) is not None:
        boxes = outline(body)
        prune(boxes, PlainPage(boxes).choose())
