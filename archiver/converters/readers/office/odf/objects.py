"""The images, formulas, charts and form controls that an OpenDocument file embeds."""

import base64
from zipfile import ZipFile

from archiver.converters.document import Element, element
from archiver.converters.readers import mathml
from archiver.converters.readers.container import read_member
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.charts import chart
from archiver.converters.readers.office.flow.model import Item, Run
from archiver.converters.readers.office.odf.names import (
    CHART,
    DRAW,
    FORM,
    OFFICE,
    SVG,
    TABLE,
    TEXT,
    XLINK,
    XML,
)
from archiver.converters.readers.office.odf.package import link_target, member_name, read_part
from archiver.converters.sniff import sniff
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError

_OBJECTS = (DRAW + "object-ole", DRAW + "floating-frame")
_PLAYER = DRAW + "plugin"
_FOR_BROWSERS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


def picture(frame: Element, archive: ZipFile, builder: DocumentBuilder, href: str) -> list[Run]:
    """A frame may hold one image in several formats."""
    images = frame.findall(DRAW + "image")
    if not images:
        return []
    image = next((one for one in images if one.get(XLINK + "href", "").endswith(_FOR_BROWSERS)), images[0])
    alt = description(frame)
    target = image.get(XLINK + "href", "")
    if target.startswith(("../", "/")) or ":" in target:
        return [builder.linked_image(link_target(target), alt, href)]
    with builder.optional("an image"):
        if data := read_member(archive, member_name(target, archive)) if target else _inline_bytes(image):
            return [builder.image(data, sniff(Blob(data), name=target), alt, href)]
    return [Run(alt, href=href)]


def unread(frame: Element, builder: DocumentBuilder) -> list[Run]:
    """A link for what the frame plays from the web. Anything else beside its picture is named as lost."""
    links = []
    for content in frame.iterchildren(*_OBJECTS, _PLAYER):
        target = content.get(XLINK + "href", "")
        if "://" in target and not target.startswith("file:"):
            links.append(Run(description(frame) or target, href=builder.href(target)))
        elif content.tag == _PLAYER:
            builder.warn_of_media()
        else:
            builder.warn_of_object()
    return links


def description(shape: Element) -> str:
    """Its alternative text."""
    texts = (" ".join((text.text or "").split()) for text in shape.iterchildren(SVG + "title", SVG + "desc"))
    return ": ".join(dict.fromkeys(filter(None, texts)))


def object_root(holder: Element, archive: ZipFile) -> Element | None:
    """The content of a draw:object; None if it lies outside the file."""
    target = holder.get(XLINK + "href", "")
    if not target:
        return next(holder.iterchildren("{*}math", OFFICE + "document"), None)
    if target.startswith("../") or ":" in target:
        return None
    return read_part(archive, member_name(f"{target.lstrip('#')}/content.xml", archive))


def control_texts(forms: Element) -> dict[str | None, str]:
    """What each control of a form shows, by its id."""
    texts = {}
    for control in forms.iterfind(f".//{FORM}form/*"):
        values = [control.get(FORM + name) for name in ("label", "current-value")]
        if control.tag in (FORM + "checkbox", FORM + "radio"):
            is_set = {"checked", "true"} & {
                control.get(FORM + f"current-{name}") for name in ("state", "selected")
            }
            values.insert(0, "☒" if is_set else "☐")
        texts[control.get(FORM + "id") or control.get(XML + "id")] = " ".join(filter(None, values))
    return texts


def formula(root: Element) -> list[Run]:
    source = mathml.to_tex(root)
    return [Run(element("math", source))] if source else []


def chart_items(source: Element) -> list[Item]:
    """`source` is a chart:chart, which holds a copy of its data."""
    own = " ".join(map(_text, source.iterchildren(CHART + "title", CHART + "subtitle")))
    axes = [_text(title) for title in source.iterfind(f"{CHART}plot-area/*/{CHART}title")]
    tables = [
        [[_value(cell) for cell in row] for row in table.iter(TABLE + "table-row")]
        for table in source.iterchildren(TABLE + "table")
    ]
    return chart([own, *axes], tables)


def _value(cell: Element) -> str:
    return "" if cell.get(OFFICE + "value") == "NaN" else _text(cell)


def _text(parent: Element) -> str:
    return " ".join("".join(line.itertext()) for line in parent.iter(TEXT + "p"))


def _inline_bytes(image: Element) -> bytes:
    try:
        return base64.b64decode(image.findtext(OFFICE + "binary-data") or "")
    except ValueError as error:
        raise ConversionError("its data is not base64") from error
