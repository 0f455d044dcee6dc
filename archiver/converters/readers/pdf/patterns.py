"""The words and signs that tell what a piece of text is."""

import re

BOLD_FONT = re.compile(
    r"bold|black|heavy|demi|[-,.](medi|bd|sb|b|bi)(ital\w*|it|cn)?$|^(cm|sf|ec)(ss)?bx|^cmb\d", re.IGNORECASE
)
ITALIC_FONT = re.compile(r"ital|obli|slant|-\w*it$|^(cm|sf|ec)(ti|sl)\d", re.IGNORECASE)
MONO_FONT = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|nimbusmon|(source|fira|cascadia) ?code"
    r"|lettergothic|^(cm|sf|ec|tx|t1x)\w{0,2}tt",
    re.IGNORECASE,
)
MATH_FONT = re.compile(r"^(cm|lm|tx|px)(mi|sy|ex)|math|^ms[ab]m|symbol", re.IGNORECASE)
TALL_SIGN_FONT = re.compile(r"^(cm|tx|px)ex|MathExtension", re.IGNORECASE)
DRAWING_FONT = re.compile(r"^(lcircle|line)w?10$|^xy(dash|[ab]tip|circ)", re.IGNORECASE)  # LaTeX's pictures
DINGBAT_FONT = re.compile(r"dingbat|wingding|webding|^zadb", re.IGNORECASE)

BULLETS = "•◦▪▫‣⁃●○■□◆◇♦❖►▶▸▹➢➤➔✦∙·・∗⋆★"
DASHES = "-–—−*"
_ORDINAL = r"(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})"
_MARKER = rf"[{DASHES}]|{_ORDINAL}[.)]|\({_ORDINAL}\)|\[\d{{1,3}}\]"
LIST_MARKER = re.compile(rf"([{BULLETS}]|(?:{_MARKER})(?=\s))\s*(?=\S)")
LONE_MARKER = re.compile(rf"[{BULLETS}]|{_MARKER}")
CODE_MARK = re.compile(r"←[-↩\ufffd]|[↩↪]|\d+ \[\d+\]")  # beside code: it wraps, or has a callout
NOTE_MARK = re.compile(r"\d{1,3}|[*∗†‡§¶]{1,3}|[a-z]")

_DIVISION = (
    "chapter|appendix|part|section|annex|kapitel|anhang|teil|chapitre|annexe|partie|capítulo|apéndice"
    "|apêndice|capitolo|appendice|parte|hoofdstuk|bijlage|глава|приложение|часть"
)
# "Chapter 3", as it stands on a line of its own above the chapter's title.
DIVISION_LABEL = re.compile(
    rf"(?:{_DIVISION})(?:\s+[\w-]+)?[.:]?|\d{{1,2}}\.?|[IVX]+\.?|第\s*\w+\s*[章部]", re.IGNORECASE
)
SECTION_NUMBER = re.compile(
    rf"(?:(?i:{_DIVISION})\s+\w+[.:]?|第\s*\w+\s*[章部]|(?:\d{{1,2}}|[A-Z]|[IVX]+)(?:\.\d{{1,3}})*\.?)\s+(?=\S)"
)
DOTTED_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])((?:\.\d{1,3})+)\.?\s+(?=\S)")
_TABLE = r"table|tab\.|tabelle|tableau|tabla|tabela|tabella|таблица|表"
CAPTION = re.compile(
    rf"(?:(?P<table>{_TABLE})"
    r"|figure|fig\.|chart|diagram|graph|exhibit|plate|photo|map|illustration|listing|abbildung|abb\.|figura"
    r"|рис\.|рисунок|図|图|圖)\s*(?:[A-Z]{0,3}[.-]?\d|[IVX]+\b|:)",
    re.IGNORECASE,
)
TABLE_LABEL = re.compile(rf"(?i:{_TABLE})\s*[A-Z]?[.-]?\d+(?:[.-]\d+)*[a-z]?(?:$|:|\.? [-–—A-Z])")
CREDIT = re.compile(r"(?:sources?|notes?|credit)\s*:", re.IGNORECASE)
CONTINUED_CAPTION = re.compile(
    r"^(?:[^.]{0,12}\d.{0,250}?[(—–,-] ?|\()"
    r"(?:cont(?:inued|['’]d|\.)|con\.|fortsetzung|forts\.|suite|continuación)\)?\.?$",
    re.IGNORECASE,
)
CONTINUED = re.compile(
    r"\(?(?:table \S+ . )?continue[sd] (?:on|from) (?:the )?(?:next|previous) page\)?", re.IGNORECASE
)

_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
PAGE_LABEL = re.compile(rf"\d{{1,4}}|{_ROMAN}", re.IGNORECASE)
PAGE_NUMBER = re.compile(
    rf"[-–—|\s]*(?:page\s+)?(?:{PAGE_LABEL.pattern})(?:\s*(?:/|of)\s*\d+)?[-–—|\s]*", re.IGNORECASE
)
LEADER = re.compile(r"\s*(?:[.·…] ?){5,}\s*")
NUMBER = re.compile(r"[(<>≤≥~±+\-–−$€£¥\s]*\d[\d.,\s]*(?:%|[a-zA-Zµ]{1,2})?[)*]*|[-–—]|[nN]/?[aA]")
SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’)\]]*\d{0,3}$")

CJK = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef]")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

ALERTS = {
    "note": "note",
    "tip": "tip",
    "hint": "tip",
    "important": "important",
    "attention": "important",
    "warning": "warning",
    "caution": "caution",
    "danger": "caution",
}
# A hyphen after or before one of these belongs to the word, even at the end of a line.
HYPHENATED_PREFIXES = frozenset({"self", "non", "well", "cross", "half", "third", "so"})
HYPHENATED_BEFORE_LONG_WORD = frozenset({"long", "short", "high", "low", "full"})
HYPHENATED_SUFFIXES = frozenset(
    "based related specific oriented friendly driven owned known term scale level free".split()
)
# After a line's last hyphen, these say that it is suspended. The shortest may also be a word's last syllable.
SUSPENDING = re.compile(
    r"(and|und|oder|sowie|bzw|och|eller|(?P<syllable>or|to|bis|of|en|og))[.,]? (?P<next>\S*)"
)
