"""Written blocks, and how they are put together."""

import re
from dataclasses import dataclass

PARAGRAPH, BULLETS, NUMBERS, OTHER = "paragraph", "bullets", "numbers", "other"

_LINE_START = re.compile(r"\n(?=[^\n])")
_FIRST_MARKER = re.compile(r"^(?:-|(\d+)\.)", re.MULTILINE)


@dataclass(slots=True)
class Chunk:
    text: str  # with no newline at either end
    kind: str = OTHER


class Neighbours:
    """Chunks that follow one another."""

    _previous = OTHER

    def keep_apart(self, chunk: Chunk) -> str:
        """The next chunk's text. A list would join a like one before it, unless its markers differ."""
        if chunk.kind == self._previous and chunk.kind in (BULLETS, NUMBERS):
            self._previous = OTHER
            return _FIRST_MARKER.sub(_other_marker, chunk.text)
        self._previous = chunk.kind
        return chunk.text


def _other_marker(match: re.Match[str]) -> str:
    return f"{match[1]})" if match[1] else "*"


def joined(chunks: list[Chunk], gap: str = "\n\n") -> str:
    return chunks[0].text if len(chunks) == 1 else gap.join(map(Neighbours().keep_apart, chunks))


def hanging(text: str, width: int) -> str:
    """The text with all lines but the first indented."""
    return _LINE_START.sub("\n" + " " * width, text) if "\n" in text else text


def integer(attribute: str | None, default: int) -> int:
    """A whole number that fits a list marker."""
    digits = (attribute or "").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 9 else default
