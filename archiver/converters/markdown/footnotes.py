"""Footnotes, numbered in the order in which the text refers to them."""

from collections.abc import Iterator

from archiver.converters.document import Element


class Footnotes:
    def __init__(self) -> None:
        self._found: list[Element] = []
        self._numbers: dict[str, int] = {}
        self._referred: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._found or self._referred)

    def collect(self, block: Element) -> None:
        self._found += (aside for aside in block.iter("aside") if aside.get("data-note"))

    def reference(self, key: str) -> str:
        if key not in self._numbers:
            self._referred.append(key)
            self._numbers[key] = len(self._referred)
        return f"[^{self._numbers[key]}]"

    def each(self) -> Iterator[tuple[int | None, Element | None]]:
        """Each note's number and content; either may be None. Writing one note may refer to more."""
        by_key = {aside.get("data-note", "").strip(): aside for aside in reversed(self._found)}
        unwritten = dict.fromkeys(self._found)
        in_order, number = iter(self._found), 0
        while unwritten or number < len(self._referred):
            if number < len(self._referred):
                aside = by_key.get(self._referred[number])
                number += 1
                if aside is not None:
                    unwritten.pop(aside, None)
                yield number, aside
            elif (aside := next(in_order)) in unwritten:
                del unwritten[aside]
                yield None, aside
