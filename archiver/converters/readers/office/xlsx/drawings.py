"""A sheet's pictures, text boxes, charts and diagrams."""

from collections.abc import Iterator

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.model import Group, Item, Paragraph, Table
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.ooxml.charts import chart_items
from archiver.converters.readers.office.ooxml.drawing_text import text_items
from archiver.converters.readers.office.ooxml.graphics import DATA_GRAPHICS, Graphics, description
from archiver.converters.readers.office.ooxml.names import DIAGRAM, MC, A, R
from archiver.converters.readers.office.ooxml.package import chosen
from archiver.converters.readers.office.sheets import cells
from archiver.converters.readers.office.xlsx.package import ZipPart

_SHEET_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing}"


def items(drawing: ZipPart, builder: DocumentBuilder) -> list[Item]:
    """In reading order, by the cell at which each begins."""
    graphics = Graphics(drawing, builder)
    return [item for anchor in sorted(drawing.root(), key=_corner) for item in _items(anchor, graphics)]


def pictures_in_cells(workbook: ZipPart, builder: DocumentBuilder) -> dict[str, str]:
    """The cells that hold a picture as their value, by the number that leads to it through four lists."""
    listing = next(workbook.of_kind("richValueRel"), None)
    if listing is None:
        return {}
    references = dict(enumerate(listing.root()))
    values = dict(enumerate(value for part in workbook.of_kind("rdRichValue") for value in part.root()))
    shapes = [shape for part in workbook.of_kind("rdRichValueStructure") for shape in part.root()]
    keys = {index: [key.get("n", "") for key in shape] for index, shape in enumerate(shapes)}
    pictures: dict[str, str] = {}
    for number, index in _rich_value_indexes(workbook):
        if (value := values.get(index)) is None:
            continue
        fields = dict(
            zip(keys.get(integer(value.get("s")), []), (field.text for field in value), strict=False)
        )
        reference = references.get(integer(fields.get("_rvRel:LocalImageIdentifier"), -1))
        if reference is not None:
            alt = fields.get("Text") or ""
            picture = Graphics(listing, builder).picture(reference, alt).content
            pictures[number] = cells.with_content(alt or "picture", [picture])
    return pictures


def _rich_value_indexes(workbook: ZipPart) -> Iterator[tuple[str, int]]:
    for root in map(ZipPart.root, workbook.of_kind("sheetMetadata")):
        indexes = dict(enumerate(integer(block.get("i")) for block in root.iter("{*}rvb")))
        for number, record in enumerate(root.iterfind("{*}valueMetadata/{*}bk/{*}rc"), 1):
            yield str(number), indexes.get(integer(record.get("v")), -1)


def _corner(anchor: Element) -> tuple[int, int]:
    return integer(anchor.findtext(".//{*}from/{*}row")), integer(anchor.findtext(".//{*}from/{*}col"))


def _items(node: Element, graphics: Graphics) -> Iterator[Item]:
    if node.tag == _SHEET_DRAWING + "pic":
        yield from _picture(node, graphics)
    elif node.tag == _SHEET_DRAWING + "txBody":
        yield Group(text_items(node, graphics.href))
    elif node.tag == DIAGRAM + "relIds":
        yield from graphics.data_graphic(node)
    elif node.tag in DATA_GRAPHICS:
        with graphics.builder.optional("a chart"):
            yield Group(_chart(graphics.part.related(node.get(R + "id")).root()))
    else:
        for child in chosen(node) if node.tag == MC + "AlternateContent" else node:
            yield from _items(child, graphics)


def _picture(picture: Element, graphics: Graphics) -> Iterator[Item]:
    alt = next(map(description, picture.iter(_SHEET_DRAWING + "cNvPr")), "")
    href = next(map(graphics.href, picture.iter(A + "hlinkClick")), "")
    for image in picture.iter(A + "blip"):
        yield Paragraph([graphics.picture(image, alt, "" if href.startswith("#") else href)])


def _chart(root: Element) -> list[Item]:
    """Its titles; and its data, unless that is only a copy of this workbook's cells."""
    ranges = [formula.text or "" for formula in root.iter("{*}f")]
    is_copy = bool(ranges) and not any("[" in reference for reference in ranges)
    return [item for item in chart_items(root) if not (is_copy and isinstance(item, Table))]
