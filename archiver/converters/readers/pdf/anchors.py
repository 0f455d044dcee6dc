"""Links within the document: each is given the id of the block that it points to."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from archiver.converters.readers.pdf.blocks import OUTSIDE_TEXT, LayoutBlock, PageResult, Run
from archiver.converters.readers.pdf.content.links import Destination

_Anchor: TypeAlias = tuple[float, float, str]  # a block's right edge, bottom and id


class LinkTargets:
    """Takes pages in order. A forward link adds an id to a later block; a link back uses an existing one."""

    def __init__(self) -> None:
        self._seen: dict[int, list[_Anchor]] = {}
        self._awaited: dict[int, dict[Destination, None]] = defaultdict(dict)
        self._resolved: dict[str, str] = {}
        self._pending_ids: list[str] = []  # ids of blank pages, which go to the next block

    def place(self, page: PageResult) -> None:
        blocks = [block for block in page.blocks if block.kind not in OUTSIDE_TEXT]
        self._pending_ids.append(f"page={page.number}")
        self._seen[page.number] = anchors = []
        for index, block in enumerate(blocks):
            block.ids = [f"p{page.number}-{index + 1}"] if index else self._pending_ids
            anchors.append((block.x1, block.y1, block.ids[-1]))
        for place in self._awaited.pop(page.number, ()):
            ids = blocks[_target_index(anchors, place)].ids if blocks else self._pending_ids
            ids.append(place.target[1:])
        if blocks:
            self._pending_ids = []
        for block in page.blocks:
            for runs in _all_runs(block):
                for index, (text, style, target) in enumerate(runs):
                    if target and target[0] == "#":
                        if target not in self._resolved:
                            self._resolved[target] = self._target(Destination.of(target))
                        runs[index] = text, style, self._resolved[target]

    def _target(self, place: Destination) -> str:
        if place.page not in self._seen:
            self._awaited[place.page][place] = None
            return place.target
        anchors = self._seen[place.page]
        return "#" + (anchors[_target_index(anchors, place)][2] if anchors else f"page={place.page}")


def _target_index(anchors: list[_Anchor], place: Destination) -> int:
    """The first block that reaches below the place, in its column if there is one."""
    below = {index: right for index, (right, bottom, _) in enumerate(anchors) if bottom > place.y + 3}
    in_column = [index for index, right in below.items() if right > place.x]
    return min(in_column or below, default=len(anchors) - 1)


def _all_runs(block: LayoutBlock) -> Iterator[list[Run]]:
    yield block.runs
    if block.table:
        yield from (runs for row in block.table.rows for runs, _, _ in row)
