"""Formulas as TeX: from MathML, from what KaTeX and MathJax leave, and from unrendered TeX."""

import re

from archiver.converters.document import Element, element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import (
    anchors_in,
    become,
    discard,
    has,
    is_in,
    put_before,
    text_of,
)
from archiver.converters.readers.html.index import Index

_DELIMITED = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)+?)\\\)|\\\[(?P<block>(?:(?!\\\[).)+?)\\\]|\$\$(?P<dollars>[^$]+)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z*]+)\}.{1,5000}?\\end\{(?P=name)\})",
    re.DOTALL,
)
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)
_MATHML = "math, m:math, mml:math"
_VERBATIM = ("pre", "code", "kbd", "samp", "tt", "textarea", "script", "style", "math")


def normalise_formulas(page: Index, body: Element) -> None:
    displayed = set(page.select(markup.DISPLAYED_FORMULAS))
    for formula in page.select(_MATHML):
        from archiver.converters.readers.mathml import to_tex

        _make_formula(formula, to_tex(formula), formula.get("display") == "block")
    if scripts := page.select("script[type*=math/tex]"):
        discard(page.select(markup.FORMULA_PREVIEWS))
        for script in scripts:
            _make_formula(script, script.text or "", "display" in script.get("type", ""))
    for rendered in page.select(markup.RENDERED_FORMULAS):
        if (source := next(rendered.iter("math"), None)) is not None:
            _make_formula(rendered, source.text or "", rendered in displayed or "display" in source.attrib)
    for image in page.select(markup.FORMULA_IMAGES):
        if alt := image.get("alt", "").strip():
            whole = _DELIMITED.fullmatch(alt)
            _make_formula(image, _tex(whole) if whole else alt.strip("$"), image in displayed)
    for holder in page.select(markup.TEX_CONTAINERS):
        _read_container(holder)
    if page.select(markup.TEX_LIBRARIES):
        _find_delimited(body)


def _make_formula(node: Element, tex: str, is_displayed: bool) -> None:
    tex = tex.strip()
    if wrapped := _STYLE_WRAPPER.fullmatch(tex):
        tex = wrapped[1].strip()
    put_before(node, anchors_in(node))
    become(node, "math", tex, **({"display": "block"} if is_displayed else {}))


def _tex(match: re.Match[str]) -> str:
    return match[str(match.lastgroup)].strip()


def _read_container(holder: Element) -> None:
    """Convert an element whose class says that it holds TeX, perhaps beside an equation's number."""
    if has(holder, "math") or is_in(holder, "pre"):
        return
    if _DELIMITED.search(text := text_of(holder).strip()):
        _find_delimited(holder)
    elif not len(holder) and (holder.tag == "code" or "\\" in text or text.startswith("$")):
        _make_formula(holder, text.strip("$"), holder.tag == "div" or "display" in holder.get("class", ""))


def _find_delimited(root: Element) -> None:
    verbatim = {inner for outer in root.iter(*_VERBATIM) for inner in outer.iter()}
    for node in list(root.iter()):
        if node.text and node not in verbatim:
            node.text, formulas = _split(node.text)
            node[:0] = formulas
        if node.tail and node is not root and node.getparent() not in verbatim:
            node.tail, formulas = _split(node.tail)
            for formula in reversed(formulas):
                node.addnext(formula)


def _split(text: str) -> tuple[str, list[Element]]:
    """The text before the first formula, and the formulas with the rest as their tails."""
    matches = list(_DELIMITED.finditer(text)) if "\\" in text or "$$" in text else []
    starts = [*(match.start() for match in matches), len(text)]
    formulas = []
    for match, end in zip(matches, starts[1:], strict=True):
        formula = element("math", _tex(match), **({} if match["inline"] else {"display": "block"}))
        formula.tail = text[match.end() : end]
        formulas.append(formula)
    return text[: starts[0]], formulas
