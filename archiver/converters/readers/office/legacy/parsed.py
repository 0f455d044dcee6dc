"""anydoc's document model as paragraphs, lists and tables."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import anydoc

from archiver.converters.document import element
from archiver.converters.grid import Cell
from archiver.converters.readers.container import ENCRYPTED
from archiver.converters.readers.office.flow.builder import DocumentBuilder
from archiver.converters.readers.office.flow.model import (
    Item,
    Marker,
    Paragraph,
    Run,
    RunStyle,
    Table,
    anchor,
    heading,
    plain,
)
from archiver.converters.readers.office.flow.numbering import spelled
from archiver.model.errors import ConversionError

_NUMERALS = {
    "lower_alpha": "lowerLetter",
    "upper_alpha": "upperLetter",
    "lower_roman": "lowerRoman",
    "upper_roman": "upperRoman",
}
_EXTENSIONS = {"jpeg": "jpg", "svg+xml": "svg"}


def parse(data: bytes, format: anydoc.Format) -> anydoc.Document:
    try:
        return anydoc.to_document(data, format)
    except anydoc.EncryptedError as error:
        raise ConversionError(ENCRYPTED) from error
    except anydoc.ResourceLimitError as error:
        raise ConversionError(f"the file is too large: {error}", "too_large") from error
    except anydoc.ConvertError as error:
        raise ConversionError(f"the file is damaged or truncated: {error}") from error


class Translation:
    """`body` and `notes` are plain data until the builder finishes, so readers may still correct them."""

    def __init__(self, parsed: anydoc.Document, builder: DocumentBuilder) -> None:
        self._builder = builder
        self._assets = parsed.assets
        self._uncited = {note.id: note for note in parsed.notes}
        self.notes: list[list[Item]] = []
        self.body = self._items(parsed.blocks)

    def _items(self, blocks: Sequence[anydoc.Block] | None, depth: int = 0) -> list[Item]:
        return [item for block in blocks or () for item in self._block(block, depth)]

    def _block(self, block: anydoc.Block, depth: int) -> Iterator[Item]:
        match block.kind:
            case "heading":
                landing = [anchor(block.anchor)] if block.anchor else []
                yield Paragraph([*landing, *self._runs(block.content)], heading(block.level or 1))
            case "paragraph":
                yield Paragraph(list(self._runs(block.content)))
            case "list" if block.list:
                yield from self._list(block.list, depth)
            case "table" if block.table:
                cells = ([slot.cell for slot in row] for row in block.table.grid)
                yield Table(
                    [[self._cell(cell) for cell in row if cell] for row in cells], block.table.header_rows
                )
            case "block_quote":
                for item in self._items(block.blocks, depth):
                    if isinstance(item, Paragraph):
                        item.role = item.role or "quote"
                    yield item
            case "code_block":
                yield from (plain(line, "code") for line in (block.text or "").split("\n"))
            case "math":
                yield Paragraph([Run(element("math", block.text or "", display="block"))])
            case "rule":
                yield element("hr")

    def _list(self, source: anydoc.List, depth: int) -> Iterator[Item]:
        for number, entry in enumerate(source.items, source.start):
            counted = (
                "" if source.marker == "bullet" else f"{spelled(number, _NUMERALS.get(source.marker, ''))}."
            )
            label = (entry.marker_label or counted).strip()
            marker = Marker(None, depth, label if counted and any(map(str.isalnum, label)) else "")
            for item in self._items(entry.blocks, depth + 1):
                if isinstance(item, Paragraph) and not item.marker:
                    item.marker, marker = marker, Marker(None, depth, continues=True)
                yield item

    def _cell(self, cell: anydoc.Cell) -> Cell[list[Item]]:
        return Cell(self._items(cell.blocks), cell.col_span, cell.row_span)

    def _runs(self, inlines: Sequence[anydoc.Inline] | None, href: str = "") -> Iterator[Run]:
        for look, group in groupby(inlines or (), _look):
            if look:
                yield Run("".join(inline.text or "" for inline in group), look, href)
            else:
                yield from self._objects(group, href)

    def _objects(self, inlines: Iterator[anydoc.Inline], href: str) -> Iterator[Run]:
        for inline in inlines:
            match inline.kind:
                case "link" if target := inline.target:
                    address = f"#{target.value}" if target.kind == "anchor" else target.value
                    yield from self._runs(inline.content, self._builder.href(address))
                case "image" if inline.source:
                    yield self._image(inline.source, inline.alt or "", href)
                case "anchor":
                    yield anchor(inline.anchor or "")
                case "note_ref" if note := self._uncited.pop(inline.note_id or "", None):
                    self.notes.append(items := self._items(note.blocks))
                    yield self._builder.note(items)
                case "line_break":
                    yield Run("\n", href=href)
                case "math":
                    yield Run(element("math", inline.text or ""))
                case "checkbox":
                    yield Run("☒" if inline.checked else "☐")

    def _image(self, source: anydoc.ImageSource, alt: str, href: str) -> Run:
        if source.asset_id is None:
            return self._builder.linked_image(source.url or "", alt, href)
        asset = self._assets[source.asset_id]
        subtype = asset.media_type.rpartition("/")[2].removeprefix("x-")
        return self._builder.image(asset.data, _EXTENSIONS.get(subtype, subtype), alt, href)


def _look(inline: anydoc.Inline) -> RunStyle | None:
    """None for anything but text."""
    style = inline.style
    return RunStyle(style.bold, style.italic, style.strike, code=style.code) if style else None
