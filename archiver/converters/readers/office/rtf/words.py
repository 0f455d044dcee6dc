"""RTF's control words, by what they mean for marking."""

import re

CHARACTERS = b"tab emdash endash emspace enspace bullet lquote rquote ldblquote rdblquote zwj zwnj".split()
SCRIPTS = {b"super": "sup", b"up": "sup", b"sub": "sub", b"dn": "sub", b"nosupersub": ""}
FORMATTING = {b"f", b"deff", b"fs", b"v", b"deleted", b"uc", b"plain", *SCRIPTS}
SETTINGS = {b"s": "style", b"ls": "list_id", b"ilvl": "level", b"li": "indent", b"itap": "depth"}
FONTS, STYLES = b"fonttbl", b"stylesheet"
# Groups whose content is not the document's text.
NOT_TEXT = set(b"colortbl info pict pntext pntxta pntxtb shp sp objdata mmath".split())
OPTIONAL_TEXT = {b"footnote"}
# Optional groups that anydoc is not to know as such.
UNSTARRED = {b"nesttableprops", b"ud"}
LEFT_OUT = {b"nonesttables", b"mmathPict"}
ASIDES = {
    **dict.fromkeys(b"header headerl headerr headerf footer footerl footerr footerf".split(), "margin"),
    b"shptxt": "box",
    b"dptxbxtext": "box",
    b"annotation": "comment",
    b"atnauthor": "commenter",
    b"title": "title",
    b"author": "author",
    b"doccomm": "description",
}
DIVERTED = {*ASIDES, *LEFT_OUT, b"nesttableprops", b"shprslt", b"pict", b"footnote"}

CONTROL = re.compile(rb"\\(?:'..|[a-z]+-?\d* ?)|\s")
UNICODE = re.compile(rb"\s*\\u(-?\d{1,6})")
NEXT_WORD = re.compile(rb"\s*\\([a-zA-Z]+)")
# After a brace that seems to end the document.
GOES_ON = re.compile(rb"[^\0\\{]{0,1000}[\\{]")
