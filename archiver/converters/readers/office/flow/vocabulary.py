"""What the names of styles and fonts say about the text that has them."""

import re
from functools import lru_cache

from archiver.converters.readers.office.flow.model import heading

# Word stores its built-in styles under English names; the others come from converted files.
_HEADING = re.compile(
    r"(?:heading|überschrift|titre|título|titolo|kop|rubrik|overskrift|otsikko|nagłówek|nadpis|заголовок"
    r"|見出し|标题|標題|제목)([1-9])"
)
_ROLES = {
    "title": "title",
    **dict.fromkeys(["quote", "intensequote", "blockquote", "blockquotation", "blocktext"], "quote"),
    **dict.fromkeys(["quotation", "quotations"], "quote"),
    **dict.fromkeys(["code", "codeblock", "codelisting", "codesample", "codesnippet", "sourcecode"], "code"),
    **dict.fromkeys(["htmlpreformatted", "preformatted", "preformattedtext", "programlisting"], "code"),
    **dict.fromkeys(["htmlcode", "htmlkeyboard", "htmlsample", "htmltypewriter", "inlinecode"], "code"),
    **dict.fromkeys(["sourcetext", "teletype", "verbatim", "verbatimchar", "codechar", "macro"], "code"),
}
_CONTENTS = re.compile(r"(?:toc|contents)([1-9])")
_MONOSPACE = re.compile(
    r"\bmono(?:space|spaced)?\b|mono$|courier|consol|menlo|monaco|typewriter|\bcode\b|fixedsys|terminal"
    r"|iosevka|letter gothic|^hack$|^cousine$|^anonymous pro$",
    re.IGNORECASE,
)
# What programs put in place of a title or an author that nobody gave.
PLACEHOLDERS = re.compile(
    r"powerpoint presentation|presentation\d*|slide \d+|word document|document\d*|untitled|unknown"
    r"|python-docx|openpyxl|generated (?:by python-docx|using python-pptx)",
    re.IGNORECASE,
)
# What is left of "Page 2 of 9" without its numbers.
PAGE_WORDS = re.compile(r"(?:\W|page|of|seite|von|sur|de|página|pagina|di|van)*", re.IGNORECASE)


@lru_cache(maxsize=1024)
def role_of_style(name: str) -> str:
    key = _key(name)
    return heading(int(match[1])) if (match := _HEADING.fullmatch(key)) else _ROLES.get(key, "")


@lru_cache(maxsize=1024)
def contents_level(style_name: str) -> int:
    """The level of an entry in a table of contents, from 1; 0 for any other style."""
    return int(match[1]) if (match := _CONTENTS.fullmatch(_key(style_name))) else 0


@lru_cache(maxsize=1024)
def is_monospace(font: str) -> bool:
    return bool(_MONOSPACE.search(font))


def _key(style_name: str) -> str:
    """Less its case, its spaces, and the aliases that Word lists after commas."""
    return re.sub(r"[\s_-]", "", style_name.partition(",")[0].lower())
