"""The running headers and footers of scans, whose page numbers the document's profile does not know."""

import re
from collections.abc import Iterable, Iterator

from archiver.converters.readers.pdf.blocks import PageResult

_PAGE_NUMBER = re.compile(r"(?<![\d.,/-])\d{1,3}(?![\d.,/-])")


def without_repeats(pages: Iterable[PageResult]) -> Iterator[PageResult]:
    """The pages without the running lines that an earlier page had, apart from a number that counts pages."""
    seen: set[tuple[str, int | None]] = set()
    for page in pages:
        for block in [b for b in page.blocks if page.is_recognised and b.kind in ("header", "footer")]:
            text = block.text
            keys: set[tuple[str, int | None]] = {(_letters(text), None)}
            for number in _PAGE_NUMBER.finditer(text):
                keys.add(
                    (_letters(text[: number.start()] + text[number.end() :]), int(number[0]) - page.number)
                )
            if keys & seen:
                page.blocks.remove(block)
            seen |= keys
        yield page


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()
