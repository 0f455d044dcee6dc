"""A document's blocks, written one after another, and then its footnotes."""

from collections.abc import Iterable, Iterator

from archiver.converters.document import Block, Element, Rows, Verbatim
from archiver.converters.markdown import flow
from archiver.converters.markdown.anchors import Anchors
from archiver.converters.markdown.cells import cell_lines
from archiver.converters.markdown.chunks import PARAGRAPH, Chunk, Neighbours, hanging, joined
from archiver.converters.markdown.converter import Converter
from archiver.converters.markdown.escaping import without_controls
from archiver.converters.markdown.notes import Notes
from archiver.converters.markdown.rows import write_rows
from archiver.model import marks


def write(blocks: Iterable[Block], anchors: dict[str, str]) -> Iterator[str]:
    """Markdown in pieces, none of which cuts a mark.

    `anchors` is filled with each id's heading slug, or "" where the text has an anchor mark for it.
    """
    landings = Anchors(anchors)
    held = ""
    for pieces in _sections(blocks, landings):
        gap = "\n" if held else ""
        for piece in pieces:
            if held:
                yield held
            held, gap = gap + piece, ""
    if last := _with_last_anchor(held, landings):
        yield last
    landings.finish()


def _sections(blocks: Iterable[Block], anchors: Anchors) -> Iterator[Iterable[str]]:
    """The pieces of each stretch that blank lines set apart."""
    notes = Notes()
    converter = Converter(anchors, notes)

    def styled_cell(cell: Element) -> str:
        notes.collect(cell)
        return converter.inline.cell(cell_lines(flow.whole(cell)))

    neighbours = Neighbours()
    for block in blocks:
        if isinstance(block, Rows | Verbatim):
            neighbours = Neighbours()
            yield (
                write_rows(block, anchors, styled_cell)
                if isinstance(block, Rows)
                else _verbatim(block, anchors)
            )
        else:
            notes.collect(block)
            yield _piece(converter.write(flow.whole(block)), neighbours)
    if notes:
        yield _piece(_footnotes(notes, converter), neighbours)


def _piece(chunks: Iterable[Chunk], neighbours: Neighbours) -> list[str]:
    text = "\n\n".join(map(neighbours.keep_apart, chunks))
    return [text + "\n"] if text else []


def _footnotes(notes: Notes, converter: Converter) -> Iterator[Chunk]:
    """A viewer hides a footnote that nothing refers to, so such a one is written as ordinary text."""
    definitions = []
    for number, aside in notes.each():
        chunks = [] if aside is None else converter.contents(flow.Nested(aside, flow.PLAIN))
        if number is None:
            yield from chunks
        else:
            gap = " " if chunks and chunks[0].kind == PARAGRAPH else "\n"
            definitions.append(Chunk(hanging(f"[^{number}]:{gap}{joined(chunks)}".rstrip("\n"), 4)))
    yield from definitions


def _verbatim(block: Verbatim, anchors: Anchors) -> Iterator[str]:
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


def _with_last_anchor(piece: str, anchors: Anchors) -> str:
    """Ids that no content follows land on a line of their own, except where that would be a table's row."""
    if piece.endswith(" |\n"):
        return f"{piece[:-3]}{anchors.mark()} |\n"
    return piece + anchors.mark("\n")
