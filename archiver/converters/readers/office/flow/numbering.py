"""The labels of numbered paragraphs: "3.", "b)", "IV.2"."""

import re
from collections.abc import Mapping
from string import ascii_lowercase
from typing import NamedTuple

from archiver.converters.readers.office.flow.model import Marker

_ROMAN = list(
    zip(
        [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1],
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        strict=True,
    )
)
_LARGEST_SPELLED = 3999
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "lowerGreek": "αβγδεζηθικλμνξοπρστυφχψω",
    "chicago": "*†‡§",
    "aiueo": "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦﾝ",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノ"
    "ハヒフヘホマミムメモヤユヨラリルレロワヲン",
    "ganada": "가나다라마바사아자차카타파하",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
}
_CAPITALS = {
    "upperLetter": "lowerLetter",
    "upperRoman": "lowerRoman",
    "russianUpper": "russianLower",
    "upperGreek": "lowerGreek",
}
_SERIES = {
    "decimalEnclosedCircle": list("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
    "cardinalText": "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve".split(),
    "ordinalText": "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth".split(),
}
_COUNTED_IN_IDEOGRAPHS = {
    "chineseCounting",
    "chineseCountingThousand",
    "japaneseCounting",
    "taiwaneseCounting",
}
_SLIDE_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}
_SLIDE_PUNCTUATION = {"ParenBoth": "(%1)", "ParenR": "%1)", "Period": "%1.", "Minus": "- %1 -"}
_PLACE = re.compile(r"%(10|[1-9])")


class Level(NamedTuple):
    """How one level of a list is numbered."""

    style: str = "bullet"  # by Word's name for it, such as "decimal" or "lowerRoman"
    template: str = ""  # "%1" stands for the number of the first level, and so on
    start: int = 1
    restarts_after: int | None = None  # only the first so many levels restart it; None means all above
    all_decimal: bool = False  # it shows the numbers of other levels in digits


class Counter:
    """The running numbers of one list."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def label(self, levels: Mapping[int, Level], depth: int, restart: int | None = None) -> str:
        """Count one more item at a depth, from 0. A bullet's label is empty."""
        level, numbers = levels.get(depth, Level()), self._numbers
        for other, definition in levels.items():
            if other < depth:
                numbers.setdefault(other, definition.start)
            elif other > depth and (definition.restarts_after is None or depth < definition.restarts_after):
                numbers.pop(other, None)
        numbers[depth] = numbers.get(depth, level.start - 1) + 1 if restart is None else restart
        if level.style == "bullet":
            return ""

        def number(place: re.Match[str]) -> str:
            shown = int(place[1]) - 1
            if shown not in levels or shown > depth:
                return ""
            return spelled(numbers[shown], "decimal" if level.all_decimal else levels[shown].style)

        return _PLACE.sub(number, level.template).strip()


class SlideNumbering:
    """On a slide, numbering goes on only while paragraphs of one depth have one scheme."""

    def __init__(self) -> None:
        self._counting: dict[int, tuple[Level | None, Counter]] = {}

    def marker(self, level: Level | None, depth: int) -> Marker | None:
        """Count a paragraph. One without a bullet has no level."""
        before = self._counting.get(depth)
        counter = before[1] if before and before[0] == level else Counter()
        self._counting = {above: kept for above, kept in self._counting.items() if above < depth}
        self._counting[depth] = level, counter
        if level is None:
            return Marker(None, depth - 1, continues=True) if depth else None
        return Marker(None, depth, counter.label({0: level}, 0))


def slide_level(scheme: str, start: int) -> Level:
    """By PowerPoint's name for the scheme, such as "alphaLcParenR"."""
    style = next((style for name, style in _SLIDE_NUMERALS.items() if scheme.startswith(name)), "decimal")
    template = next(
        (template for name, template in _SLIDE_PUNCTUATION.items() if scheme.endswith(name)), "%1"
    )
    return Level(style, template, start)


def spelled(number: int, style: str) -> str:
    """A number in a style. Digits serve where the style has no way to write it."""
    if style in ("none", "bullet"):
        return ""
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if style in _CAPITALS:
        return spelled(number, _CAPITALS[style]).upper()
    if style in _ALPHABETS:
        rounds, index = divmod(number - 1, len(_ALPHABETS[style]))
        return _ALPHABETS[style][index] * (rounds + 1)
    if number <= len(_SERIES.get(style, ())):
        return _SERIES[style][number - 1]
    if style in _COUNTED_IN_IDEOGRAPHS and number < 100:
        return _ideographs(number)
    if style == "lowerRoman":
        return _roman(number)
    if style == "ordinal":
        suffix = "th" if number // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{suffix}"
    return f"{number:02}" if style == "decimalZero" else str(number)


def _roman(number: int) -> str:
    letters = ""
    for value, numeral in _ROMAN:
        times, number = divmod(number, value)
        letters += numeral * times
    return letters


def _ideographs(number: int) -> str:
    digits = ["", *"一二三四五六七八九"]
    tens, ones = divmod(number, 10)
    return (digits[tens] if tens > 1 else "") + ("十" if tens else "") + digits[ones]
