"""The result of laying out a page, as plain data that can be sent between processes."""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias

from archiver.converters.readers.pdf.geometry import BBox

# Plain tuples, because a book has so many, and those cross between processes quickest.
Run: TypeAlias = tuple[str, int, str]  # text, style bits, link target or footnote key
Cell: TypeAlias = tuple[list[Run], int, int]  # its text, and how many columns and rows it spans
Kind: TypeAlias = Literal[
    "paragraph", "heading", "code", "table", "figure", "note", "loose note", "caption", "header", "footer"
]
OUTSIDE_TEXT = ("note", "header", "footer")
LINE_BREAK: Run = ("\n", 0, "")


class HeadingStyle(NamedTuple):
    """The font of a heading. Of two, the greater is the more prominent: fields compare in this order."""

    size: float
    bold: bool = False
    capitals: bool = False
    upright: bool = True


@dataclass(slots=True)
class TableData:
    rows: list[list[Cell]]
    header_rows: int
    cuts: list[float]  # where its columns meet, from its left edge
    columns: list[tuple[float, float]]  # where the text of each starts and ends, likewise
    has_bold_header: bool


class RenderedImage(NamedTuple):
    data: bytes
    extension: str


@dataclass(slots=True, eq=False)
class LayoutBlock(BBox):
    kind: Kind
    runs: list[Run] = field(default_factory=list)  # for a figure, the words inside it
    size: float = 0
    indent: float = 0  # from the left edge of its column
    marker: str = ""  # a list item's bullet or number, or a footnote's key
    may_continue: bool = False  # it fills its last line
    may_follow: bool = False  # it starts as the rest of a paragraph would
    level: int = 0  # a heading's, where the outline or a tag gives it
    heading_style: HeadingStyle | None = None
    alert: str = ""  # the kind of admonition that it is part of
    opens_alert: bool = False
    table: TableData | None = None
    picture: RenderedImage | None = None
    caption: list[Run] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return text_of(self.runs)

    def __reduce__(self) -> tuple[type["LayoutBlock"], tuple[object, ...]]:
        return LayoutBlock, _BLOCK_VALUES(self)  # twice as quick as the default for slots


_BLOCK_VALUES = attrgetter(*(each.name for each in fields(LayoutBlock)))


@dataclass
class PageResult:
    number: int  # from 1
    blocks: list[LayoutBlock] = field(default_factory=list)
    problem: str = ""  # why some or all of it could not be read
    is_recognised: bool = False  # its text is from OCR
    lacks_ocr: bool = False  # it needs OCR, and none is installed
    is_repaired: bool = False  # the file, by now: MuPDF finds some damage only when a page needs that part


def text_of(runs: list[Run]) -> str:
    return "".join([run[0] for run in runs])
