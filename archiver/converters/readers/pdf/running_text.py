"""Keeps what only a running header or footer says, once."""

import re
from collections.abc import Iterable

from archiver.converters.readers.pdf.blocks import LayoutBlock
from archiver.converters.readers.pdf.patterns import SECTION_NUMBER

_NOT_WORD = re.compile(r"[\W_]+")
_LONGEST_TITLE = 200  # characters
_SEPARATOR = re.compile(r" [|•·–—-] |: ")


class RunningText:
    """Takes the pages in order. Most headers only repeat the title, or a heading."""

    def __init__(self) -> None:
        self._said: set[str] = set()
        self._title_pages = ""

    def new_in(self, running: list[LayoutBlock], text: list[LayoutBlock], page: int) -> list[LayoutBlock]:
        """Those of a page's running blocks that say something new."""
        if page < 3:
            self._title_pages += _key("".join(block.text for block in text))
        self._said.update(_keys(block.text for block in text if block.kind == "heading"))
        found = []
        for block in running:
            if (key := _key(block.text)) and key not in self._said:
                if not self._is_in_text(block.text, text):
                    found.append(block)
                self._said.add(key)
        return found

    def _is_in_text(self, running: str, text: list[LayoutBlock]) -> bool:
        titles = [block.text for block in text if block.kind == "heading" or len(block.runs) == 1]
        known = self._title_pages + "".join(_key(title) for title in titles if len(title) < _LONGEST_TITLE)

        def is_known(part: str) -> bool:
            return any(key in self._said or key in known for key in _keys([part]))

        return is_known(running) or all(map(is_known, _SEPARATOR.split(running)))


def _key(text: str) -> str:
    return _NOT_WORD.sub("", text).casefold()


def _keys(titles: Iterable[str]) -> set[str]:
    """With and without their section numbers."""
    texts = {title: SECTION_NUMBER.match(title) for title in titles}
    bare = [title[number.end() :] for title, number in texts.items() if number]
    return {key for text in (*texts, *bare) if (key := _key(text))}
