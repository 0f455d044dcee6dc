"""Blocks of finished Markdown, and how they are joined."""

import re
from dataclasses import dataclass

PARAGRAPH, BULLETS, NUMBERS, OTHER = "paragraph", "bullets", "numbers", "other"

_LINE_START = re.compile(r"\n(?=[^\n])")
_FIRST_MARKER = re.compile(r"^(?:-|(\d+)\.)", re.MULTILINE)


@dataclass(slots=True)
class Written:
    text: str  # with no newline at either end
    kind: str = OTHER


class ListSeparator:
    """Keeps adjacent lists of the same kind from merging."""

    _previous = OTHER

    def separate(self, written: Written) -> str:
        """The next block's text, with other list markers if a list of its kind came just before."""
        if written.kind == self._previous and written.kind in (BULLETS, NUMBERS):
            self._previous = OTHER
            return _FIRST_MARKER.sub(_other_marker, written.text)
        self._previous = written.kind
        return written.text


def _other_marker(match: re.Match[str]) -> str:
    return f"{match[1]})" if match[1] else "*"


def joined(output: list[Written], gap: str = "\n\n") -> str:
    return output[0].text if len(output) == 1 else gap.join(map(ListSeparator().separate, output))


def hanging(text: str, width: int) -> str:
    """The text with all lines but the first indented."""
    return _LINE_START.sub("\n" + " " * width, text) if "\n" in text else text


def integer(attribute: str | None, default: int) -> int:
    """The attribute's value if it is a whole number short enough for a list marker, else `default`."""
    digits = (attribute or "").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 9 else default
