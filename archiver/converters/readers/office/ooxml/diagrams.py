"""SmartArt as the outline that its author typed."""

from collections import defaultdict

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.model import Item, Marker, paragraphs
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.ooxml.drawing_text import Linker, text_items
from archiver.converters.readers.office.ooxml.names import DIAGRAM


def diagram_items(model: Element, link: Linker) -> list[Item]:
    """`model` is the root of a diagram's data part."""
    points = {point.get("modelId"): point for point in model.iter(DIAGRAM + "pt")}
    children: dict[str | None, list[str | None]] = defaultdict(list)
    for edge in sorted(model.iter(DIAGRAM + "cxn"), key=lambda edge: integer(edge.get("srcOrd"))):
        if edge.get("type", "parOf") == "parOf":
            # The arrows before and after a point may have labels too.
            children[edge.get("srcId")] += (
                edge.get("parTransId"),
                edge.get("destId"),
                edge.get("sibTransId"),
            )
    roots = [name for name, point in points.items() if point.get("type") == "doc"]
    waiting = [(name, 0) for name in reversed([*roots, *points])]
    items: list[Item] = []
    while waiting:
        name, depth = waiting.pop()
        if (point := points.pop(name, None)) is None:
            continue
        own = [item for text in point.iterchildren(DIAGRAM + "t") for item in text_items(text, link)]
        lines = [line for line in paragraphs(own) if not line.is_blank]
        for index, line in enumerate(lines):
            line.marker = Marker("diagram", depth, continues=index > 0)
        items += lines
        waiting += [(child, depth + bool(lines)) for child in reversed(children[name])]
    return items
