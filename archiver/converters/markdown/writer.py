"""A document's blocks, written one after another, and then its footnotes."""

from collections.abc import Iterable, Iterator

from archiver.converters.document import Block, Element, Rows, Verbatim
from archiver.converters.markdown import flow
from archiver.converters.markdown.anchors import AnchorTable
from archiver.converters.markdown.blocks import BlockWriter
from archiver.converters.markdown.cells import cell_lines
from archiver.converters.markdown.escaping import without_controls
from archiver.converters.markdown.footnotes import Footnotes
from archiver.converters.markdown.rows import write_rows
from archiver.converters.markdown.written import PARAGRAPH, ListSeparator, Written, hanging, joined
from archiver.model import marks


def write(blocks: Iterable[Block], anchors: dict[str, str]) -> Iterator[str]:
    """Markdown in pieces, none of which cuts a mark.

    `anchors` is filled with each id's heading slug, or "" where the text has an anchor mark for it.
    """
    table = AnchorTable(anchors)
    held = ""
    for pieces in _sections(blocks, table):
        gap = "\n" if held else ""
        for piece in pieces:
            if held:
                yield held
            held, gap = gap + piece, ""
    if last := _with_last_anchor(held, table):
        yield last
    table.finish()


def _sections(blocks: Iterable[Block], anchors: AnchorTable) -> Iterator[Iterable[str]]:
    """The Markdown of each top-level block, in pieces, and then that of the footnotes."""
    notes = Footnotes()
    writer = BlockWriter(anchors, notes)

    def styled_cell(cell: Element) -> str:
        notes.collect(cell)
        return writer.inline.cell(cell_lines(flow.whole(cell)))

    separator = ListSeparator()
    for block in blocks:
        if isinstance(block, Rows | Verbatim):
            separator = ListSeparator()
            yield (
                write_rows(block, anchors, styled_cell)
                if isinstance(block, Rows)
                else _verbatim(block, anchors)
            )
        else:
            notes.collect(block)
            yield _piece(writer.write(flow.whole(block)), separator)
    if notes:
        yield _piece(_footnotes(notes, writer), separator)


def _piece(output: Iterable[Written], separator: ListSeparator) -> list[str]:
    text = "\n\n".join(map(separator.separate, output))
    return [text + "\n"] if text else []


def _footnotes(notes: Footnotes, writer: BlockWriter) -> Iterator[Written]:
    """A viewer hides a footnote that nothing refers to, so such a one is written as ordinary text."""
    definitions = []
    for number, aside in notes.each():
        output = [] if aside is None else writer.contents(flow.StyledBlock(aside, flow.PLAIN))
        if number is None:
            yield from output
        else:
            gap = " " if output and output[0].kind == PARAGRAPH else "\n"
            definitions.append(Written(hanging(f"[^{number}]:{gap}{joined(output)}".rstrip("\n"), 4)))
    yield from definitions


def _verbatim(block: Verbatim, anchors: AnchorTable) -> Iterator[str]:
    parts = [anchors.mark("\n\n")]
    for heading in block.headings:
        anchors.heading(heading)
    for part in block.parts:
        if isinstance(part, str):
            parts.append(without_controls(part))
        elif name := part.get("id"):
            anchors.written_out(name)
        else:
            parts.append(
                marks.image(part.get("src", "")) if part.tag == "img" else marks.link(part.get("href", ""))
            )
    if text := "".join(parts).rstrip("\n"):
        yield text + "\n"


def _with_last_anchor(piece: str, anchors: AnchorTable) -> str:
    """Appends the anchor for ids at the end of the document: in the last table cell, or on a new line."""
    if piece.endswith(" |\n"):
        return f"{piece[:-3]}{anchors.mark()} |\n"
    return piece + anchors.mark("\n")
