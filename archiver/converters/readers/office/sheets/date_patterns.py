"""The date and time patterns of a format code. A date is a count of days since the workbook's epoch."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta

# Spelled out because the standard library's names follow the machine's locale.
_MONTHS = "January February March April May June July August September October November December".split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_DATE_LETTER = re.compile(r"[ymdhs]|aaa|^[^0#?]*e", re.IGNORECASE)
_TOKEN = re.compile(
    r"(\[(?:h+|m+|s+)\]|am/pm|a/p|上午/下午|y+|m+|d+|h+|s+|e+|g+|b{2,}|a{3,}|n{2,}|\.0+)", re.IGNORECASE
)
_HALVES_OF_DAY = ("am/pm", "a/p", "上午/下午")
_DAY_SECONDS = 86_400
_ELAPSED_SECONDS = {"h": 3600, "m": 60, "s": 1}

_Field = Callable[[datetime], str]
_FIELDS: dict[str, _Field] = {
    "yy": lambda time: f"{time.year % 100:02}",
    "yyyy": lambda time: f"{time.year:04}",
    "bb": lambda time: f"{(time.year + 543) % 100:02}",  # the Buddhist era
    "bbbb": lambda time: str(time.year + 543),
    "g": lambda _: "",  # a Japanese era's name, which the Gregorian year does without
    "m": lambda time: str(time.month),
    "mm": lambda time: f"{time.month:02}",
    "mmm": lambda time: _MONTHS[time.month - 1][:3],
    "mmmm": lambda time: _MONTHS[time.month - 1],
    "mmmmm": lambda time: _MONTHS[time.month - 1][0],
    "d": lambda time: str(time.day),
    "dd": lambda time: f"{time.day:02}",
    "ddd": lambda time: _DAYS[time.weekday()][:3],
    "dddd": lambda time: _DAYS[time.weekday()],
    "h": lambda time: str(time.hour),
    "hh": lambda time: f"{time.hour:02}",
    "h12": lambda time: str(time.hour % 12 or 12),
    "hh12": lambda time: f"{time.hour % 12 or 12:02}",
    "m60": lambda time: str(time.minute),
    "mm60": lambda time: f"{time.minute:02}",
    "s": lambda time: str(time.second),
    "ss": lambda time: f"{time.second:02}",
}
_SYNONYMS = {"y": "yy", "yyy": "yyyy", "e": "yyyy", "aaa": "ddd", "aaaa": "dddd", "nn": "ddd", "nnn": "dddd"}


def is_date(pattern: str) -> bool:
    return bool(_DATE_LETTER.search(pattern))


def date_writer(pattern: str, date1904: bool) -> Callable[[float], str]:
    """What writes a count of days in the pattern. It raises OverflowError outside the years 1 to 9999."""
    pieces = _TOKEN.split(pattern)
    tokens = [token.lower() for token in pieces[1::2]]
    epoch = datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30)
    fields = [_field(tokens, place, epoch) for place in range(len(tokens))]
    template = "{}".join(text.replace("{", "{{").replace("}", "}}") for text in pieces[::2])
    decimals = min(6, max((len(token) - 1 for token in tokens if token[0] == "."), default=0))
    is_duration = any(token[0] == "[" for token in tokens)
    has_date = bool(re.search("[yde]|mmm", "".join(tokens)))

    def write(days: float) -> str:
        if days < 0 and (is_duration or not has_date):
            return f"-{write(-days)}"
        if 1 <= days < 60 and not date1904 and not is_duration:
            days += 1  # spreadsheets count a 29 February 1900 that never was
        ticks = round(days * _DAY_SECONDS * 10**decimals + 1e-4)
        time = epoch + timedelta(microseconds=ticks * 10 ** (6 - decimals))
        return template.format(*[field(time) for field in fields])

    return write


def _field(tokens: list[str], place: int, epoch: datetime) -> _Field:
    token = tokens[place]
    if token in _HALVES_OF_DAY:
        return lambda time: token.upper().split("/")[time.hour >= 12]
    if token[0] == ".":
        return lambda time: f".{time.microsecond:06}"[: len(token)]
    if token[0] == "[":
        unit = timedelta(seconds=_ELAPSED_SECONDS[token[1]])
        return lambda time: str((time - epoch) // unit).zfill(len(token) - 2)
    while token not in _FIELDS and token not in _SYNONYMS:
        token = token[:-1]
    if token in ("m", "mm") and _is_minutes(tokens, place):
        token += "60"
    elif token[0] == "h" and not set(tokens).isdisjoint(_HALVES_OF_DAY):
        token += "12"
    return _FIELDS[_SYNONYMS.get(token, token)]


def _is_minutes(tokens: list[str], place: int) -> bool:
    """`m` is the month, except after hours or before seconds."""
    letters = ["", *(token.lstrip("[")[0] for token in tokens), ""]
    return letters[place] == "h" or letters[place + 2] == "s"
