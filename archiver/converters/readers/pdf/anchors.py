"""Links within the document: each is given the id of the block that it points to."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from archiver.converters.readers.pdf.blocks import Block, Page, Run
from archiver.converters.readers.pdf.content.links import Place

_Spot: TypeAlias = tuple[float, float, str]  # a block's right edge, bottom and id


class Anchors:
    """Pages stream by, so a link ahead is remembered, and a link back finds an id that is already out."""

    def __init__(self) -> None:
        self._behind: dict[int, list[_Spot]] = {}
        self._ahead: dict[int, dict[Place, None]] = defaultdict(dict)
        self._landed: dict[str, str] = {}
        self._homeless: list[str] = []  # ids of blank pages, which go to the next block

    def place(self, page: Page) -> None:
        blocks = [block for block in page.blocks if block.kind != "note"]
        self._homeless.append(f"page={page.number}")
        self._behind[page.number] = spots = []
        for index, block in enumerate(blocks):
            block.ids = [f"p{page.number}-{index + 1}"] if index else self._homeless
            spots.append((block.x1, block.y1, block.ids[-1]))
        for place in self._ahead.pop(page.number, ()):
            ids = blocks[_landing(spots, place)].ids if blocks else self._homeless
            ids.append(place.target[1:])
        if blocks:
            self._homeless = []
        for block in page.blocks:
            for runs in _all_runs(block):
                for index, (text, style, target) in enumerate(runs):
                    if target and target[0] == "#":
                        if target not in self._landed:
                            self._landed[target] = self._target(Place.of(target))
                        runs[index] = text, style, self._landed[target]

    def _target(self, place: Place) -> str:
        if place.page not in self._behind:
            self._ahead[place.page][place] = None
            return place.target
        spots = self._behind[place.page]
        return "#" + (spots[_landing(spots, place)][2] if spots else f"page={place.page}")


def _landing(spots: list[_Spot], place: Place) -> int:
    """The first block that reaches below the place, in its column if there is one."""
    below = {index: right for index, (right, bottom, _) in enumerate(spots) if bottom > place.y + 3}
    in_column = [index for index, right in below.items() if right > place.x]
    return min(in_column or below, default=len(spots) - 1)


def _all_runs(block: Block) -> Iterator[list[Run]]:
    yield block.runs
    if block.table:
        yield from (runs for row in block.table.rows for runs, _, _ in row)
