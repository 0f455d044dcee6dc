"""What a slide's shapes inherit from its layout and master: their place, and their bullets."""

from typing import NamedTuple

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.slides import Frame
from archiver.converters.readers.office.flow.values import points
from archiver.converters.readers.office.ooxml.names import A, P

TITLES = ("title", "ctrTitle")
FOOTERS = ("dt", "ftr", "sldNum", "hdr")

EMU = 1 / 12_700  # in points


class Placeholder(NamedTuple):
    kind: str
    number: str


class Inheritance(NamedTuple):
    frame: Frame | None = None
    list_styles: tuple[Element, ...] = ()


class Template:
    """A layout or a master."""

    def __init__(self, root: Element, master: "Template | None" = None) -> None:
        self._master = master
        self._body_style = tuple(root.iterfind(f"{P}txStyles/{P}bodyStyle"))
        self._shapes = {found: shape for shape in root.iter(P + "sp") if (found := placeholder_of(shape))}
        self._known: dict[Placeholder, Inheritance] = {}

    def inheritance(self, placeholder: Placeholder) -> Inheritance:
        if placeholder not in self._known:
            self._known[placeholder] = self._gathered(placeholder)
        return self._known[placeholder]

    def _gathered(self, placeholder: Placeholder) -> Inheritance:
        match = self._match(placeholder)
        if self._master:
            further = self._master.inheritance(match or placeholder)
        else:
            further = Inheritance(None, self._body_style if _family(placeholder) == "body" else ())
        if match is None:
            return further
        shape = self._shapes[match]
        own_styles = shape.iterfind(f"{P}txBody/{A}lstStyle")
        return Inheritance(frame_of(shape) or further.frame, (*own_styles, *further.list_styles))

    def _match(self, wanted: Placeholder) -> Placeholder | None:
        """A layout's shape is found by its number, a master's by its kind."""
        alike = [found for found in self._shapes if _family(found) == _family(wanted)]
        numbered = [found for found in alike if self._master and found.number == wanted.number]
        return next(iter(numbered or [found for found in alike if found.kind == wanted.kind] or alike), None)


def placeholder_of(shape: Element) -> Placeholder | None:
    # A shape's first child holds its name and its other invisible properties.
    found = next(shape[0].iter(P + "ph"), None) if len(shape) else None
    return None if found is None else Placeholder(found.get("type", "obj"), found.get("idx", "0"))


def frame_of(shape: Element) -> Frame | None:
    for properties in shape.iterchildren(P + "spPr", P + "grpSpPr", P + "xfrm"):
        for transform in properties.iter(A + "xfrm", P + "xfrm"):
            for offset, size in zip(transform.iter(A + "off"), transform.iter(A + "ext"), strict=False):
                left, top = points(offset.get("x"), EMU), points(offset.get("y"), EMU)
                return Frame(left, top, left + points(size.get("cx"), EMU), top + points(size.get("cy"), EMU))
    return None


def _family(placeholder: Placeholder) -> str:
    kind = placeholder.kind
    return "title" if kind in TITLES else kind if kind in FOOTERS else "body"
