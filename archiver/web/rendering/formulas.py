"""TeX as MathML, which browsers show with no script and no fonts of ours."""

import re
from contextlib import suppress

import nh3
from lxml import html
from lxml.html import HtmlElement
from math_core import LatexError, LatexToMathML

# The converter recurses in native code, where too deep a formula would end the process. Its length bounds
# its depth, unless it defines commands of its own.
_LONGEST = 5000
_DEFINITION = re.compile(r"\\(?:[egx]?def|(?:future)?let|[a-z]*(?:command|environment))(?![a-z])", re.I)
_CONVERTER = LatexToMathML(annotation=True, macros={"mbox": r"\text{#1}", "hbox": r"\text{#1}"})
# Each formula is converted by itself, so all that are numbered would be number 1.
_NUMBERED = re.compile(r"(\\(?:begin|end)\{(?:equation|align|gather|multline))\}")
_LIKE_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:split|eqnarray\*?)\}")
_CLEANER = nh3.Cleaner(
    tags=set(
        """annotation math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
        mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover
        semantics""".split()
    ),
    attributes={
        "*": set(
            """accent accentunder columnspan depth display displaystyle encoding form height largeop
            linethickness lspace mathvariant maxsize minsize movablelimits notation rspace scriptlevel
            stretchy style symmetric voffset width""".split()
        )
    },
)


def typeset(element: HtmlElement, is_display: bool) -> None:
    """Replace the element's TeX. What cannot be converted stays, and is shown as code."""
    mathml = _mathml(element.text or "", is_display)
    element.attrib.update({"class": "formula display" if is_display else "formula", "dir": "ltr"})
    if not mathml:
        element.tag = "code"
        return
    math = html.fragment_fromstring(_CLEANER.clean(mathml))
    for styled in math.xpath("descendant-or-self::*[@style]"):
        # The Content-Security-Policy allows no `style`. The style sheet matches the usual values.
        styled.set("data-style", styled.attrib.pop("style"))
    element.text = None
    element.append(math)


def _mathml(tex: str, is_display: bool) -> str:
    if len(tex) > _LONGEST or _DEFINITION.search(tex):
        return ""
    tex = _LIKE_ALIGNED.sub(r"\1{aligned}", _NUMBERED.sub(r"\1*}", tex))
    # MathJax takes `&`, `\\` and `\tag` outside any environment.
    environment = "{align*}" if "&" in tex else "{gather*}"
    in_rows = rf"\begin{environment}{tex}\end{environment}"
    has_rows = is_display and "\\\\" in tex and "\\begin" not in tex
    for attempt in (in_rows, tex) if has_rows else (tex, in_rows):
        with suppress(LatexError):
            return _CONVERTER.convert_with_local_state(attempt, displaystyle=is_display)
    return ""
