"""Numbers, dates and truth values as pages write them. What could be read two ways is a ValueError."""

import datetime
import math
import re
from decimal import Decimal

_NUMBER = re.compile(
    r"(?P<sign>(?<!\w)[-−–](?:[A-Z]{0,3}[^\w\s.,] ?)?)?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.,])[.,]\d+)"
    r"(?P<exponent>[eE][-+]?\d{1,3}\b)?"
)
_MAGNITUDE = re.compile(r"\d ?([kKMB]|bn|(?i:thousand|[mb]illion))\b")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}")  # pairs, too, as in India
MONTHS = "january february march april may june july august september october november december".split()
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)")
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[A-Za-z]{3,9})"
_NAMED_MONTH = [
    re.compile(rf"{first}[-., ]+(?:of )?{second}[-., ]+(?P<year>\d{{4}})(?!\d)")
    for first, second in ((_DAY, _MONTH), (_MONTH, _DAY))
]
_TRUTH = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "✓", "✔"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0", "✗", "✘"), False),
}


def read_float(text: str, decimal: str = "") -> float:
    number = float(_number(text, decimal, is_whole=False))
    if math.isinf(number):
        raise ValueError("is too large a number")
    return number


def read_int(text: str, decimal: str = "") -> int:
    number = _number(text, decimal, is_whole=True)
    if number != number.to_integral_value():
        raise ValueError("is not a whole number")
    if number.adjusted() > 1000:
        raise ValueError("is too large a number")
    return int(number)


def _number(text: str, decimal: str, is_whole: bool) -> Decimal:
    found = list(_NUMBER.finditer(text))
    if not found:
        raise ValueError("is not a number")
    if len(found) > 1:
        raise ValueError("holds several numbers: pick one with `pattern`")
    if _MAGNITUDE.search(text):
        raise ValueError("is a shortened number: take it as text, or pick its digits with `pattern`")
    sign, digits, exponent = found[0].groups("")
    digits = re.sub("[ '’]", "", digits)
    whole, _, fraction = digits.partition(decimal or _decimal_mark(digits, is_whole))
    is_grouped = _GROUPED.fullmatch(whole.replace(".", ","))
    if re.search(r"\D", fraction) or (re.search(r"\D", whole) and not is_grouped):
        raise ValueError(
            f"is not a number with {decimal!r} as decimal mark" if decimal else "is not a number"
        )
    whole = re.sub(r"\D", "", whole)
    return Decimal(f"{sign and '-'}0{whole}.{fraction}{exponent}")


def _decimal_mark(digits: str, is_whole: bool) -> str:
    marks: list[str] = re.findall("[.,]", digits)
    if not marks:
        return "."
    if len(set(marks)) == 2 or not _GROUPED.fullmatch(digits.replace(".", ",")):
        return marks[-1]
    if len(marks) == 1 and not is_whole:
        raise ValueError('can be read two ways: name the decimal mark with decimal = "." or ","')
    return "," if marks[0] == "." else "."


def read_date(text: str, format: str = "") -> datetime.date:
    parts = None if format else _date_parts(text)
    try:
        return datetime.date(*parts) if parts else datetime.datetime.strptime(text, format).date()
    except ValueError:
        raise ValueError(f"is not a date like {format}" if format else "is not a date") from None


def _date_parts(text: str) -> tuple[int, int, int] | None:
    if match := _YEAR_FIRST.search(text):
        return int(match[1]), int(match[2]), int(match[3])
    if match := _YEAR_LAST.search(text):
        day, month, year = int(match[1]), int(match[3]), int(match[4])
        if day != month and max(day, month) <= 12 and match[2] != ".":
            raise ValueError('can be read two ways: name the order, as with format = "%d/%m/%Y"')
        return (year, day, month) if month > 12 else (year, month, day)
    for match in (match for pattern in _NAMED_MONTH for match in pattern.finditer(text)):
        for month, name in enumerate(MONTHS, 1):
            if name.startswith(match["month"].lower()):
                return int(match["year"]), month, int(match["day"])
    return None


def read_bool(text: str) -> bool:
    try:
        return _TRUTH[text.lower().rstrip(".!")]
    except KeyError:
        raise ValueError("is neither yes nor no: with `pattern`, a bool says whether it matches") from None
