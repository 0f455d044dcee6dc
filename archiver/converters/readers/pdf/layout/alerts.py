"""Admonitions: a label such as "Note" or "Warning", and the text that it frames."""

from archiver.converters.readers.pdf.blocks import LayoutBlock
from archiver.converters.readers.pdf.content.drawing import Drawing
from archiver.converters.readers.pdf.content.text import BOLD
from archiver.converters.readers.pdf.patterns import ALERTS
from archiver.converters.readers.pdf.runs import without_start

_PADDING = 3  # ems between a frame and its label, at most


def mark_alerts(blocks: list[LayoutBlock], drawing: Drawing) -> list[LayoutBlock]:
    """The blocks without the labels, with `alert` set on what each label frames."""
    kept = []
    kind, top, bottom, is_opening = "", 0.0, 0.0, False
    for block in blocks:
        if (label := _label(block)) and (end := _frame_end(block, drawing)):
            kind, top, bottom, is_opening = ALERTS[label.strip(" :").lower()], block.y0, end, True
            block.runs = without_start(block.runs, len(label))
            if not block.text.strip():
                continue
        if top <= block.y0 < bottom and block.kind not in ("heading", "note"):
            block.alert, block.opens_alert, is_opening = kind, is_opening, False
        elif is_opening:
            kept.append(LayoutBlock(*block.corners, "paragraph", [(kind.title(), BOLD, "")]))
            is_opening = False
        kept.append(block)
    if is_opening:
        kept.append(LayoutBlock(*blocks[-1].corners, "paragraph", [(kind.title(), BOLD, "")]))
    return kept


def _label(block: LayoutBlock) -> str:
    if block.kind != "paragraph" or block.marker or not block.runs:
        return ""
    text, style, _ = block.runs[0]
    is_label = len(block.runs) == 1 or (style & BOLD and text.rstrip().endswith(":"))
    return text if is_label and text.strip(" :").lower() in ALERTS else ""


def _frame_end(label: LayoutBlock, drawing: Drawing) -> float:
    """Where the frame around a label ends, or 0 if there is none."""
    rules = [rule for rule in drawing.horizontal if rule.shares_x(label) and rule.width > 15 * label.size]
    if any(0 < label.y0 + 2 - rule.y0 < _PADDING * label.size for rule in rules):
        return min((rule.y0 for rule in rules if rule.y0 > label.y1 + 1), default=label.y1 + 3 * label.size)
    shades = [fill.y1 for fill in drawing.fills if fill.encloses(label) and fill.height > 2.5 * label.size]
    return min(shades, default=0)
