"""Numbers in attributes, which real files leave out or spell wrongly."""

import re

_LENGTH = re.compile(r"\s*(-?[0-9]{0,15}\.?[0-9]{1,20})\s*(pt|cm|mm|in|pc|pi|px)?")
_POINTS = {"pt": 1, "cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pc": 12, "pi": 12, "px": 0.75}


def integer(text: str | None, default: int = 0) -> int:
    try:
        return int(text) if text else default
    except ValueError:
        return default


def points(length: str | None, unit: float = 1) -> float:
    """A length such as "2.5cm". A bare number counts in units of so many points."""
    match = _LENGTH.match(length or "")
    return float(match[1]) * _POINTS.get(match[2], unit) if match else 0
