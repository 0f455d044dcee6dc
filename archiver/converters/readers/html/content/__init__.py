"""Find the main content of a page by its site's template, by rules or by a classifier."""

from collections.abc import Callable, Collection, Sequence

from archiver.converters.document import Element, element
from archiver.converters.readers.html.content.additions import with_additions
from archiver.converters.readers.html.content.boxes import HtmlBox, split_boxes
from archiver.converters.readers.html.content.copies import without_copies
from archiver.converters.readers.html.content.fill_gaps import fill_gaps
from archiver.converters.readers.html.content.plain import PlainPage
from archiver.converters.readers.html.content.pruning import prune
from archiver.converters.readers.html.content.template.matching import TemplateMatch
from archiver.converters.readers.html.content.terms import read_head
from archiver.converters.readers.html.parsing import body_of
from archiver.model.template import SiteTemplate


def keep_main(
    root: Element,
    keep: Collection[Element] = (),
    template: SiteTemplate | None = None,
    has_layout: bool = False,
) -> None:
    """Prune a parsed page, in place, to its main content and the elements to `keep`.

    With `has_layout`, the page is cut down already, and only what the template knows as frame goes.
    """
    body = body_of(root)
    boxes = split_boxes(body)
    if not any(box.text for box in boxes):
        return
    frame_text = []
    if template is None:
        kept = choose_alone(boxes, root)
    else:
        match = TemplateMatch(boxes, root.findtext("head/title", ""), template)
        kept = (
            [not frame for frame in match.frame]
            if has_layout
            else match.choose(lambda: choose_alone(boxes, root))
        )
        kept = kept if has_layout else without_copies(boxes, kept)
        frame_text = match.frame_text()
    for box in boxes:
        if box.element in keep:
            kept[box.span] = [True] * (box.end - box.index)
    prune(boxes, kept)
    if frame_text:
        body.append(element("div", element("hr"), *frame_text))


def choose_alone(boxes: Sequence[HtmlBox], root: Element) -> list[bool]:
    """For each box, whether to keep it, judged from this page alone."""

    def classify() -> list[bool]:
        from archiver.converters.readers.html.content import classifier, inputs  # these load numpy

        return classifier.load_classifier().choose(inputs.ClassifierInput(boxes, read_head(root)))

    return choose_boxes(boxes, classify)


def choose_boxes(boxes: Sequence[HtmlBox], classify: Callable[[], list[bool]]) -> list[bool]:
    """For each box, whether to keep it. `classify` is called only where rules are not enough."""
    page = PlainPage(boxes)
    if page.is_plain():
        return without_copies(boxes, page.choose())
    return without_copies(boxes, page.without_panels(fill_gaps(boxes, with_additions(boxes, classify()))))
