"""Joins the pages into one stream of blocks, rejoining what column and page breaks have cut."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from archiver.converters.readers.pdf import patterns
from archiver.converters.readers.pdf.blocks import OUTSIDE_TEXT, LayoutBlock, PageResult
from archiver.converters.readers.pdf.content.text import BOLD, NOTE
from archiver.converters.readers.pdf.running_text import RunningText
from archiver.converters.readers.pdf.runs import extend
from archiver.converters.readers.pdf.tables.continuation import add_rows
from archiver.converters.readers.pdf.vocabulary import Vocabulary

_FLOATS = ("table", "figure", "caption", "loose note", "header", "footer")
_LONGEST_WAIT = 12  # floats that may stand between the halves of a paragraph


def without_overlays(pages: Iterable[PageResult]) -> Iterator[PageResult]:
    """A slide that is uncovered step by step has a page for each step. All but the last are emptied."""
    held = None
    for page in pages:
        if held:
            if _is_earlier_step(held.blocks, page.blocks):
                page.blocks[0].level = page.blocks[0].level or held.blocks[0].level
                held.blocks = []
            yield held
        held = page
    if held:
        yield held


def _is_earlier_step(step: list[LayoutBlock], slide: list[LayoutBlock]) -> bool:
    step, slide = (
        [block for block in each if block.kind not in ("header", "footer")] for each in (step, slide)
    )
    if not 0 < len(step) < len(slide) or step[0].corners != slide[0].corners:
        return False
    is_titled = step[0].kind == "heading"
    return is_titled and all(any(_is_same(block, other) for other in slide) for block in step)


def _is_same(a: LayoutBlock, b: LayoutBlock) -> bool:
    return a.corners == b.corners and (a.runs, a.table, a.picture) == (b.runs, b.table, b.picture)


def flow(pages: Iterable[PageResult], words: Vocabulary) -> Iterator[LayoutBlock]:
    held: list[LayoutBlock] = []  # the last block of the text, and the floats after it
    notes: list[LayoutBlock] = []
    open_note, running_text = None, RunningText()
    for page in pages:
        blocks = _with_captions([block for block in page.blocks if block.kind not in OUTSIDE_TEXT])
        running = [block for block in page.blocks if block.kind in ("header", "footer")]
        running = running_text.new_in(running, blocks, page.number)
        new_notes = [block for block in page.blocks if block.kind == "note"]
        if open_note and (rest := _rest_of_note(open_note, blocks)):
            blocks.remove(rest)
            _join_text(open_note, rest, words)
        headers = [_as_text(block) for block in running if block.kind == "header"]
        if held and not any(block.kind == "heading" for block in headers):
            blocks = _without_continued(held, blocks)
        is_turned = True  # no text has come since the page was turned
        for block in headers + blocks + [block for block in running if block.kind == "footer"]:
            if held and _continues(held[0], block, is_turned, has_floats=len(held) > 1):
                _join_text(held[0], block, words)
            elif block.kind in _FLOATS and len(held) < _LONGEST_WAIT:
                held.append(block)
            else:
                yield from held
                held = [block]
            is_turned = is_turned and block.kind in _FLOATS
        notes += new_notes
        open_note = new_notes[-1] if new_notes else None
    yield from held
    yield from notes


def _as_text(header: LayoutBlock) -> LayoutBlock:
    return replace(header, kind="heading") if header.heading_style else header


def _without_continued(held: list[LayoutBlock], blocks: list[LayoutBlock]) -> list[LayoutBlock]:
    """Moves a page's first block into the listing or table that it continues."""
    last = next(
        (block for block in reversed(held) if block.kind not in ("header", "footer", "loose note")), held[0]
    )
    start = int(bool(last.table) and len(blocks) > 1 and _says_continued(blocks[0]))
    if not blocks or not _join_across_pages(last, blocks[start]):
        return blocks
    last.ids += blocks[0].ids * start
    return blocks[start + 1 :]


def _says_continued(block: LayoutBlock) -> bool:
    """Whether it is a caption such as "Table 3 (continued)"."""
    return block.kind in ("caption", "heading", "paragraph") and bool(
        patterns.CONTINUED_CAPTION.search(block.text)
    )


def _with_captions(blocks: list[LayoutBlock]) -> list[LayoutBlock]:
    """Move each caption that stands under a figure into it."""
    kept: list[LayoutBlock] = []
    for block in blocks:
        last = kept[-1] if kept else None
        if last and last.kind == "figure" and not last.caption and _is_caption_under(last, block):
            last.caption = block.runs
            last.ids += block.ids
        else:
            kept.append(block)
    return kept


def _is_caption_under(figure: LayoutBlock, block: LayoutBlock) -> bool:
    label = patterns.CAPTION.match(block.text) if block.kind == "caption" else None
    return bool(label and not label["table"] and -5 < block.y0 - figure.y1 < 3.5 * block.size)


def _continues(last: LayoutBlock, block: LayoutBlock, is_turned: bool, has_floats: bool) -> bool:
    if not (last.kind == block.kind == "paragraph" and last.may_continue and block.may_follow):
        return False
    is_next_column = block.y0 < last.y0 + block.size or block.x0 > last.x1
    if not (is_turned or (is_next_column and not has_floats)) or block.opens_alert:
        return False
    return abs(last.size - block.size) < 0.1 * block.size and _continues_sentence(last, block)


def _continues_sentence(last: LayoutBlock, block: LayoutBlock) -> bool:
    end = "".join(text for text, style, _ in last.runs[-3:] if not style & NOTE).rstrip()
    if not block.runs or patterns.SENTENCE_END.search(end[-8:]):
        return False
    start, style, _ = block.runs[0]
    return start[:1].islower() or (not style & BOLD and len(last.text) > 80 and " … " not in end)


def _rest_of_note(note: LayoutBlock, blocks: list[LayoutBlock]) -> LayoutBlock | None:
    """The small text at the foot of the next page that ends a footnote."""
    for block in blocks:
        if block.kind == "loose note":
            return None if block.text[:1].isdigit() else block
    if len(blocks) < 2 or (last := blocks[-1]).kind != "paragraph" or last.marker:
        return None
    is_small = abs(last.size - note.size) < 0.3 and last.size < 0.95 * blocks[-2].size
    return last if is_small and _continues_sentence(note, last) else None


def _join_text(last: LayoutBlock, block: LayoutBlock, words: Vocabulary) -> None:
    extend(last.runs, block.runs, words)
    last.ids += block.ids
    last.may_continue = block.may_continue
    last.move_to(block.corners)


def _join_across_pages(last: LayoutBlock, block: LayoutBlock) -> bool:
    """Add a page's first block to the listing or table that it continues."""
    if last.kind == block.kind == "code" and abs(last.size - block.size) < 0.3:
        shift = round((block.indent - last.indent) / (0.6 * block.size))
        if shift < 0:
            last.runs, last.indent = [(_indented(last.text, -shift), 0, "")], block.indent
        last.runs.append(("\n" + _indented(block.text, shift), 0, ""))
    elif not (last.table and block.table and last.y1 > block.y and add_rows(last.table, block.table)):
        return False
    last.ids += block.ids
    return True


def _indented(text: str, spaces: int) -> str:
    return "\n".join(line and " " * spaces + line for line in text.split("\n"))
