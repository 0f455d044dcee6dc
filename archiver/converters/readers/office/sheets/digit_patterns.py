"""The number patterns of a format code: digits, percentages, exponents and fractions."""

import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

Writer = Callable[[float], str]

_PLACE = re.compile("[0#?]")
_EXPONENT = re.compile(r"(.*[0#?.])([eE])([+-])(.*)", re.DOTALL)
_FRACTION = re.compile(r"(.*?)([0#?]+) */ *([1-9]\d{0,8}|[0#?]+)(.*)", re.DOTALL)
_THOUSANDS = re.compile(r"(?<=[0#?.]),+(?![0#?,])")
_GROUPING = re.compile(r"(?<=[0#?]),+(?=[0#?])")
_HALF_UP = Context(prec=2000, rounding=ROUND_HALF_UP)


def general(value: float) -> str:
    """All the 15 digits that a spreadsheet keeps, however narrow the column is."""
    text = f"{value or 0:.15g}"
    if "e" not in text:
        return text
    return f"{Decimal(text):f}" if 1e-9 <= abs(value) < 1e16 else text.upper()


def digit_writer(pattern: str) -> Writer:
    """What writes a number that is not negative in the pattern."""
    if not _PLACE.search(pattern):
        return lambda _: pattern
    if parts := _EXPONENT.match(pattern):
        return _scientific(*parts.groups())
    if parts := _FRACTION.match(pattern):
        return _fraction(*parts.groups())
    power = 2 * ("%" in pattern) - 3 * len("".join(_THOUSANDS.findall(pattern)))
    fixed = _Fixed(_THOUSANDS.sub("", pattern))
    return lambda value: fixed.write(_decimal(value).scaleb(power))


def _decimal(value: float) -> Decimal:
    """The number as it was typed, so that 2.675 rounds up."""
    return Decimal(f"{value:.15g}")


class _Fixed:
    """A pattern with a fixed number of decimal places, and perhaps text between its digits."""

    def __init__(self, pattern: str) -> None:
        whole, self._point, part = pattern.partition(".")
        self._is_grouped = bool(_GROUPING.search(whole))
        self._whole_texts = _PLACE.split(_GROUPING.sub("", whole))
        self._part_texts = _PLACE.split(part)
        whole_places, part_places = "".join(_PLACE.findall(whole)), "".join(_PLACE.findall(part))
        self.whole_places = len(whole_places)
        self._least_whole = len(whole_places.lstrip("#?"))
        self._least_part = len(part_places.rstrip("#?"))
        self._step = Decimal(1).scaleb(-len(part_places))

    def rounded(self, number: Decimal) -> Decimal:
        return _HALF_UP.quantize(number, self._step)

    def write(self, number: Decimal) -> str:
        whole, _, part = f"{self.rounded(number):f}".partition(".")
        whole = whole.lstrip("0").zfill(self._least_whole)
        part = part.rstrip("0").ljust(self._least_part, "0")
        return self._whole(whole) + self._point + self._part(part)

    def _whole(self, digits: str) -> str:
        if self._is_grouped and len(digits) > 3:
            digits = f"{int(digits):0{len(digits) + (len(digits) - 1) // 3},}"
        first, *texts = self._whole_texts
        if not any(texts[:-1]):
            return first + digits + "".join(texts)
        written = ""
        for text in reversed(texts[1:]):
            digits, written = digits[:-1], digits[-1:] + text + written
        return first + digits + texts[0] + written

    def _part(self, digits: str) -> str:
        first, *texts = self._part_texts
        if not any(texts[:-1]):
            return first + digits + "".join(texts)
        return first + "".join(digits[place : place + 1] + text for place, text in enumerate(texts))


def _scientific(mantissa_pattern: str, letter: str, sign: str, exponent_pattern: str) -> Writer:
    mantissa, exponent = _Fixed(mantissa_pattern), _Fixed(exponent_pattern)
    step = max(mantissa.whole_places, 1)  # 3 in engineering notation

    def write(value: float) -> str:
        number = _decimal(value)
        power = number.adjusted() // step * step
        if mantissa.rounded(number.scaleb(-power)) >= 10**step:
            power += step
        shown_sign = "-" if power < 0 else sign.strip("-")
        return (
            mantissa.write(number.scaleb(-power)) + letter + shown_sign + exponent.write(Decimal(abs(power)))
        )

    return write


def _fraction(before: str, _numerator: str, denominator: str, after: str) -> Writer:
    whole_pattern = _Fixed(before) if _PLACE.search(before) else None
    is_given = denominator[0] not in "0#?"

    def write(value: float) -> str:
        if is_given:
            bottom = int(denominator)
            top = int(_HALF_UP.to_integral_value(_decimal(value) * bottom))
        else:
            top, bottom = Fraction(value).limit_denominator(10 ** len(denominator) - 1).as_integer_ratio()
        if whole_pattern is None:
            return f"{before}{top}/{bottom}{after}"
        whole, top = divmod(top, bottom)
        shown = whole_pattern.write(Decimal(whole))
        if top:
            return f"{shown}{top}/{bottom}{after}"
        return shown.rstrip(" -") + ("" if whole or "0" in shown else "0") + after

    return write
