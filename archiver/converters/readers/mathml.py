"""MathML, with or without its namespace, as TeX."""

import re

from archiver.converters.document import Element
from archiver.converters.readers import tex

_TEX_ENCODINGS = {"application/x-tex", "application/x-latex", "tex", "latex"}
_UNSEEN = {"annotation", "annotation-xml", "mphantom", "none", "mprescripts"}
_TOKENS = {"mi", "mn", "mo", "mtext", "ms"}
_ENCLOSURES = {"radical": "sqrt", "top": "overline", "bottom": "underline", "updiagonalstrike": "cancel"}
_TAKES_LIMITS = re.compile(r"\\(sum|(co)?prod|i*int|oint|big\w+|lim\w*|max|min|sup|inf|(over|under)brace.*)")
_ONE_SYMBOL = re.compile(r".|\d+|\\[a-zA-Z]+(\{[^{}]*\})?")


def to_tex(element: Element) -> str:
    """The author's own TeX where the formula carries it, else a translation."""
    for annotation in element.iter("{*}annotation", "annotation"):
        if annotation.get("encoding", "").lower() in _TEX_ENCODINGS and (annotation.text or "").strip():
            return (annotation.text or "").strip()
    # Children before their parents, without recursion: formulas can nest deeply.
    done: dict[Element, str] = {}
    for node in reversed(list(element.iter("*"))):
        done[node] = _translate(node, [done[child] for child in node.iterchildren("*")])
    return done[element].strip() or element.get("alttext", "").strip()


def _name(node: Element) -> str:
    return str(node.tag).rpartition("}")[2].rpartition(":")[2]


def _translate(node: Element, parts: list[str]) -> str:
    name = _name(node)
    if name in _UNSEEN:
        return ""
    if name in _TOKENS or (not parts and (node.text or "").strip()):
        return _token(node, name)
    match name, parts:
        case "mfrac", [top, bottom]:
            has_no_line = re.fullmatch(r"0*\.?0+[a-z]*", node.get("linethickness", ""))
            return tex.fraction(top, bottom, not has_no_line)
        case "msqrt", _:
            return tex.root(tex.joined(parts))
        case "mroot", [base, degree]:
            return tex.root(base, degree)
        case "msub", [base, below]:
            return _scripts(base, below, "")
        case "msup", [base, above]:
            return _scripts(base, "", above)
        case "msubsup", [base, below, above]:
            return _scripts(base, below, above)
        case "munder", [base, below]:
            return _accented(node, base, tex.ACCENTS_BELOW) or _stacked(base, below, "")
        case "mover", [base, above]:
            return _accented(node, base, tex.ACCENTS) or _stacked(base, "", above)
        case "munderover", [base, below, above]:
            return _stacked(base, below, above)
        case "mmultiscripts", [_, *_]:
            return _multiscripts(node, parts)
        case "mtable", _:
            return tex.environment("matrix", parts)
        case "mtr" | "mlabeledtr", _:
            return " & ".join(parts)
        case "mfenced", _:
            return tex.fenced(node.get("open", "("), _separated(node, parts), node.get("close", ")"))
        case "menclose", _:
            return rf"\{_ENCLOSURES.get(node.get('notation', ''), 'boxed')}{{{tex.joined(parts)}}}"
        case "mspace", _:
            return "" if node.get("width", "-").startswith("-") else r"\;"
        case "semantics" | "maction", [shown, *_]:
            return shown
    return _row(node, parts)


def _content(node: Element) -> str:
    return "".join(node.itertext())


def _token(node: Element, name: str) -> str:
    if name in ("mtext", "ms"):
        words = re.sub(r"\s+", " ", _content(node))
        return tex.text(f'"{words}"' if name == "ms" else words) if words else ""
    content = " ".join(_content(node).split())
    if tex.is_function(content):
        return tex.function(content)
    is_word = len(content) > 1 and content.isalpha()
    font = tex.FONTS.get(node.get("mathvariant", ""), "mathrm" if is_word else "")
    return rf"\{font}{{{tex.symbols(content)}}}" if font else tex.symbols(content)


def _scripts(base: str, below: str, above: str) -> str:
    is_whole = _ONE_SYMBOL.fullmatch(base) or base.endswith(")") or _TAKES_LIMITS.fullmatch(base)
    return (base if is_whole else f"{{{base}}}") + tex.scripts(below, above)


def _accented(node: Element, base: str, accents: dict[str, str]) -> str:
    accent = accents.get(_content(node[-1]).strip())
    return f"{accent}{{{base}}}" if accent else ""


def _stacked(base: str, below: str, above: str) -> str:
    if _TAKES_LIMITS.fullmatch(base):
        return _scripts(base, below, above)
    base = rf"\underset{{{below}}}{{{base}}}" if below else base
    return rf"\overset{{{above}}}{{{base}}}" if above else base


def _multiscripts(node: Element, parts: list[str]) -> str:
    names = [*map(_name, node.iterchildren("*")), "mprescripts"]
    split = names.index("mprescripts")
    after, before = parts[1:split], parts[split + 1 :]
    prefix = _scripts("", tex.joined(before[::2]), tex.joined(before[1::2])) if before else ""
    return prefix + _scripts(parts[0], tex.joined(after[::2]), tex.joined(after[1::2]))


def _separated(node: Element, parts: list[str]) -> str:
    signs = "".join(node.get("separators", ",").split())
    gaps = ["", *(tex.symbols(signs[index : index + 1] or signs[-1:]) for index in range(len(parts)))]
    return tex.joined([piece for pair in zip(gaps, parts, strict=False) for piece in pair])


def _row(node: Element, parts: list[str]) -> str:
    """Brackets around a matrix grow with it."""
    if len(parts) in (2, 3) and parts[1].startswith(r"\begin"):
        opening, _, *rest = (_content(child).strip() for child in node.iterchildren("*"))
        if opening in tex.OPENING and set(rest) <= tex.CLOSING | {""}:
            return tex.fenced(opening, parts[1], "".join(rest))
    return tex.joined(parts)
