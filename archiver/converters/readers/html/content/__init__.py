"""Find the main content of a page that has no known layout."""

from collections.abc import Callable, Sequence

from archiver.converters.document import Element
from archiver.converters.readers.html.content.additions import with_additions
from archiver.converters.readers.html.content.boxes import HtmlBox, split_boxes
from archiver.converters.readers.html.content.fill_gaps import fill_gaps
from archiver.converters.readers.html.content.plain import PlainPage
from archiver.converters.readers.html.content.pruning import prune
from archiver.converters.readers.html.content.terms import read_head
from archiver.converters.readers.html.parsing import body_of


def keep_main(root: Element) -> None:
    """Prune a parsed page, in place, to its main content."""
    boxes = split_boxes(body_of(root))
    if any(box.text for box in boxes):
        prune(boxes, choose_boxes(boxes, lambda: _classify(boxes, root)))


def choose_boxes(boxes: Sequence[HtmlBox], classify: Callable[[], list[bool]]) -> list[bool]:
    """For each box, whether to keep it. `classify` is called only where rules are not enough."""
    page = PlainPage(boxes)
    if page.is_plain():
        return page.choose()
    return page.without_panels(fill_gaps(boxes, with_additions(boxes, classify())))


def _classify(boxes: Sequence[HtmlBox], root: Element) -> list[bool]:
    from archiver.converters.readers.html.content import classifier, inputs  # these load numpy

    return classifier.load_classifier().choose(inputs.ClassifierInput(boxes, read_head(root)))
