"""The pictures, charts and diagrams that a part refers to."""

from dataclasses import dataclass

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.model import Group, Item, Run
from archiver.converters.readers.office.ooxml.charts import chart_items
from archiver.converters.readers.office.ooxml.diagrams import diagram_items
from archiver.converters.readers.office.ooxml.names import CHART, CHART_2014, DIAGRAM, R
from archiver.converters.readers.office.ooxml.package import Part

DATA_GRAPHICS = (CHART + "chart", CHART_2014 + "chart", DIAGRAM + "relIds")


@dataclass(frozen=True)
class Graphics:
    part: Part
    builder: DocumentBuilder

    def href(self, link: Element, place: str | None = None) -> str:
        """Where an element with an r:id leads, outside the file."""
        return self.builder.href(self.part.outside_target(link.get(R + "id")), place)

    def picture(self, reference: Element, alt: str = "", href: str = "") -> Run:
        """The image of an a:blip or a v:imagedata."""
        # A drawing may be given only as SVG, in an extension.
        ids = (node.get(R + name) for node in reference.iter("*") for name in ("embed", "id", "link"))
        if relationship_id := next(filter(None, ids), None):
            if target := self.part.outside_target(relationship_id):
                return self.builder.linked_image(target, alt, href)
            with self.builder.optional("an image"):
                image = self.part.related(relationship_id)
                return self.builder.image(image.read(), image.name, alt, href)
        return Run(alt, href=href)

    def data_graphic(self, reference: Element) -> list[Item]:
        """The content of an element with one of the tags in DATA_GRAPHICS."""
        is_diagram = reference.tag == DIAGRAM + "relIds"
        with self.builder.optional("a diagram" if is_diagram else "a chart"):
            part = self.part.related(reference.get(R + ("dm" if is_diagram else "id")))
            if is_diagram:
                return [Group(diagram_items(part.root(), Graphics(part, self.builder).href))]
            return [Group(chart_items(part.root()))]
        return []


def description(properties: Element) -> str:
    """The alternative text in a drawing's properties."""
    return " ".join((properties.get("descr") or properties.get("alt") or properties.get("title", "")).split())
