"""The choice of a page's main content, where no known generator made the page."""

from archiver.converters.document import Element
from archiver.converters.readers.html.content.outline import outline
from archiver.converters.readers.html.content.plain import PlainPage
from archiver.converters.readers.html.content.pruning import prune
from archiver.converters.readers.html.content.terms import read_head
from archiver.converters.readers.html.parsing import body_of


def keep_main(root: Element) -> None:
    """Prune a parsed page, in place, to its main content."""
    boxes = outline(body_of(root))
    if not any(box.text for box in boxes):
        return
    page = PlainPage(boxes)
    if page.is_plain():
        prune(boxes, page.choose())
    else:
        from archiver.converters.readers.html.content import learned  # loads numpy

        prune(boxes, page.without_panels(learned.choose(boxes, read_head(root))))
