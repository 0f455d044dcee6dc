"""A slide as a section: its title, its shapes in reading order, then its notes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from archiver.converters.document import Document, element
from archiver.converters.readers.office.flow.builder import DocumentBuilder, labelled
from archiver.converters.readers.office.flow.model import (
    Group,
    Item,
    Paragraph,
    Run,
    anchor,
    paragraphs,
    plain,
    shows_something,
    text_of,
)

# Frames are larger than what they show, so neighbours may overlap by this share of their size.
_SLACK = 0.15


class Frame(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Shape(NamedTuple):
    items: list[Item]
    frame: Frame | None = None


@dataclass
class Slide:
    name: str = ""  # for links to land on
    hidden: bool = False
    title: list[Item] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    footer: list[str] = field(default_factory=list)  # its date, footer and number
    notes: list[Item] = field(default_factory=list)
    comments: list[list[Item]] = field(default_factory=list)


def slide_show(slides: list[Slide], builder: DocumentBuilder) -> Document:
    metadata = builder.document.metadata
    if slides and not metadata.title:
        metadata.title = text_of(slides[0].title)
    return builder.finish(
        [item for number, slide in enumerate(slides, 1) for item in _section(slide, number)]
    )


def grouped(shapes: list[Shape], frame: Frame | None = None) -> Shape:
    """Shapes that are read together, as one."""
    shown = [shape for shape in shapes if shows_something(shape.items)]
    frames = [shape.frame for shape in shown if shape.frame]
    if frames and not frame:
        lefts, tops, rights, bottoms = zip(*frames, strict=True)
        frame = Frame(min(lefts), min(tops), max(rights), max(bottoms))
    placed = _reading_order([(shape.frame, shape) for shape in shown if shape.frame])
    return Shape([Group(shape.items) for shape in [*placed, *(s for s in shown if not s.frame)]], frame)


def _section(slide: Slide, number: int) -> Iterator[Item]:
    runs = [run for line in paragraphs(slide.title) for run in [*line.runs, Run(" ")]]
    runs = runs if text_of(slide.title) else [Run(f"Slide {number} "), *runs]
    landing = [anchor(slide.name)] if slide.name else []
    yield Paragraph([*landing, *runs, Run("(hidden slide)" if slide.hidden else "")], "h2")
    yield from grouped(slide.shapes).items
    footer = [text for text in slide.footer if text]
    if not all(text.isdigit() and len(text) < 4 for text in footer):  # its number alone says nothing
        yield plain(" · ".join(footer))
    remarks = [labelled("Notes", slide.notes)] if shows_something(slide.notes) else []
    for items in remarks + slide.comments:
        yield Group(items, element("blockquote"))


_Placed = list[tuple[Frame, Shape]]
_Extent = Callable[[Frame], tuple[float, float]]


def _reading_order(shapes: _Placed) -> list[Shape]:
    """Cut the slide into bands from top to bottom, those into columns, and so on."""
    parts = _columns_joined(_cut(shapes, _down))
    if len(parts) <= 1:
        parts = _cut(shapes, _across)
    if len(parts) <= 1:
        return [shape for _, shape in sorted(shapes, key=lambda placed: (placed[0].top, placed[0].left))]
    return [shape for part in parts for shape in _reading_order(part)]


def _columns_joined(bands: list[_Placed]) -> list[_Placed]:
    """Join a band of captions to the longer texts beneath them, so that each is read with its own."""
    joined: list[_Placed] = []
    for band in bands:
        if joined and _heads(joined[-1], band):
            joined[-1] = joined[-1] + band
        else:
            joined.append(band)
    return joined


def _heads(upper: _Placed, lower: _Placed) -> bool:
    if not 1 < len(upper) == len(lower) == len(_cut(upper + lower, _across)):
        return False
    return 2 * _height(upper) < _height(lower) or not any(text_of(shape.items) for _, shape in upper)


def _height(band: _Placed) -> float:
    return max(frame.bottom - frame.top for frame, _ in band)


def _cut(shapes: Iterable[tuple[Frame, Shape]], extent: _Extent) -> list[_Placed]:
    """The groups that gaps along one axis part."""
    parts: list[_Placed] = []
    reach = float("-inf")
    for placed in sorted(shapes, key=lambda placed: extent(placed[0])):
        start, end = extent(placed[0])
        if start > reach or not parts:
            parts.append([])
        parts[-1].append(placed)
        reach = max(reach, end)
    return parts


def _down(frame: Frame) -> tuple[float, float]:
    return _shrunk(frame.top, frame.bottom)


def _across(frame: Frame) -> tuple[float, float]:
    return _shrunk(frame.left, frame.right)


def _shrunk(start: float, end: float) -> tuple[float, float]:
    slack = _SLACK * (end - start) / 2
    return start + slack, end - slack
