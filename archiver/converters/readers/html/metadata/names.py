"""Authors' names, out of the words that surround them in a byline."""

import re
from collections.abc import Iterable

_MADE = "written|posted|published|authored|submitted|started|created|words|story|article|recipe"
BY = rf"(?:(?:{_MADE}) )?by|von|par|por"
CJK_BY = r"(?:著者|筆者|執筆者?|投稿者|作者|文)\s?[:：]"
_WEEKDAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"

_LABEL = re.compile(
    rf"^(?:.{{0,40}}?\bby\b|(?:{BY}|(?:about the |post )?authors?|autor(?:in)?|auteur)\b|{CJK_BY})[:：\s]*",
    re.IGNORECASE,
)
_AFTER_NAME = re.compile(
    r"[|•·»<]|\((?![A-Z]\w+\) )|\s[-–—/]\s|\s(?:on|in|at|am|is)\s|\s\d"
    r"|,?\s(?i:published|updated|posted|last|reviewed|edited|follow)\b"
    rf"|\b(?:{_WEEKDAY},? )?{_MONTH}\.? \d|\b{_WEEKDAY}, \d"
)
_NOT_A_NAME = re.compile(
    r"https?:|www\.|/|\{|^\W*$|^\W|^\d+\b|\S@\S|[*!?]$|^\w+(?:\.\w+){2,}$"
    r"|^(?:admin(?:istrator)?|unknown|null|none|undefined|name|user|share|follow|posts?|profile|bio|home|comments?)$"
    r"|^(?:view|see|read|more|all|log|sign|about|learn|visit|get|topic|written|posted|published|updated)\b",
    re.IGNORECASE,
)
_MOST_WORDS = 8


def first_name(sources: Iterable[list[str]]) -> str:
    """The names from the first source that gives any."""
    for texts in sources:
        if names := dict.fromkeys(filter(None, map(_name_in, texts))):
            return ("; " if any("," in name for name in names) else ", ").join(names)
    return ""


def _name_in(text: str) -> str:
    name = _AFTER_NAME.split(_LABEL.sub("", " ".join(text[:200].split())), maxsplit=1)[0].strip(" ,:;-–—@")
    name = re.sub(r"(?<=[a-z]{3})\.$", "", name)  # a full stop, unlike that of "Jr." or "Inc."
    return "" if _NOT_A_NAME.search(name) or len(name.split()) > _MOST_WORDS else name
