"""Office's equations as TeX."""

import unicodedata
from collections.abc import Callable, Iterator

from archiver.converters.document import Element, element
from archiver.converters.readers import tex
from archiver.converters.readers.office.flow import symbols
from archiver.converters.readers.office.ooxml.names import OFF, M, W

_STYLES = {"b": "bold", "bi": "bold-italic"}
_REMOVED = (W + "del", W + "moveFrom")


def formulas(math: Element, alone: bool = False) -> Iterator[Element]:
    """A math element for each m:oMath in `math`, or for itself."""
    for formula in math.iter(M + "oMath"):
        if source := _inside(formula).strip():
            parent = formula.getparent()
            is_block = alone or (parent is not None and parent.tag == M + "oMathPara")
            yield element("math", source, display="block") if is_block else element("math", source)


def _inside(parent: Element | None) -> str:
    if parent is None:
        return ""
    children = (child for child in parent.iterchildren("*") if child.tag not in _REMOVED)
    return tex.joined(_STRUCTURES.get(str(child.tag).removeprefix(M), _inside)(child) for child in children)


def _part(structure: Element, name: str) -> str:
    return _inside(structure.find(M + name))


def _setting(structure: Element, name: str, default: str = "") -> str:
    """A value from the structure's properties. A switch without a value is on."""
    found = structure.find(f"{structure.tag!s}Pr/{M}{name}")
    return default if found is None else found.get(M + "val", "1" if default == "0" else "")


def _characters(holder: Element) -> str:
    if holder.tag == W + "sym":
        return symbols.readable(symbols.from_hex(holder.get(W + "char", "")), holder.get(W + "font", ""))
    if str(holder.tag).endswith("}t"):
        return holder.text or ""
    return "" if holder.tag in _REMOVED else "".join(map(_characters, holder))


def _plain(letter: str, has_font: bool) -> str:
    """PowerPoint spells an italic x as a letter of its own. One such as 𝔼 stays, unless a font says it."""
    alphabet = "MATHEMATICAL" if has_font else "MATHEMATICAL ITALIC"
    is_implied = letter == "ℎ" or unicodedata.name(letter, "").startswith(alphabet)
    return unicodedata.normalize("NFKC", letter) if is_implied else letter


def _run(run: Element) -> str:
    style = _setting(run, "sty")
    font = tex.FONTS.get(_setting(run, "scr")) or tex.FONTS.get(_STYLES.get(style, ""))
    characters = "".join(_plain(letter, has_font=bool(font)) for letter in _characters(run))
    if not characters or _setting(run, "nor", "0") not in OFF:
        return characters and tex.text(characters)
    if tex.is_function(characters):
        return tex.function(characters)
    if any(ancestor.tag == M + "eqArr" for ancestor in run.iterancestors()):
        source = "&".join(map(tex.symbols, characters.split("&")))
    else:
        source = tex.symbols(characters)
    is_upright_word = style == "p" and len(characters) > 1 and characters.isascii() and characters.isalpha()
    font = font or ("mathrm" if is_upright_word else "")
    return f"\\{font}{{{source}}}" if font and any(map(str.isalnum, characters)) else source


def _fraction(fraction: Element) -> str:
    above, below, kind = _part(fraction, "num"), _part(fraction, "den"), _setting(fraction, "type")
    if kind in ("lin", "skw"):
        return f"{{{above}}}/{{{below}}}"
    return tex.fraction(above, below, kind != "noBar")


def _scripts(structure: Element) -> str:
    return tex.scripts(_part(structure, "sub"), _part(structure, "sup"))


def _scripted(structure: Element) -> str:
    base = _part(structure, "e")
    is_atom = len(base) == 1 or (base.startswith("\\") and base[1:].isalpha())
    return (base if is_atom else f"{{{base}}}") + _scripts(structure)


def _large_operator(operator: Element) -> str:
    sign = tex.symbols(_setting(operator, "chr", "∫"))
    return f"{sign}{_scripts(operator)}{{{_part(operator, 'e')}}}"


def _delimited(structure: Element) -> str:
    separator = tex.symbols(_setting(structure, "sepChr", "|"))
    pieces = [piece for part in structure.iterchildren(M + "e") for piece in (separator, _inside(part))]
    return tex.fenced(
        _setting(structure, "begChr", "("), tex.joined(pieces[1:]), _setting(structure, "endChr", ")")
    )


def _function(function: Element) -> str:
    name = _part(function, "fName")
    return f"{tex.function(name) if name.isalpha() else name}{{{_part(function, 'e')}}}"


def _limit(structure: Element, sign: str, command: str) -> str:
    base, limit = _part(structure, "e"), _part(structure, "lim")
    if tex.is_function(base[1:]) or base.startswith(("\\underbrace", "\\overbrace")):
        return f"{base}{sign}{{{limit}}}"
    return f"\\{command}{{{limit}}}{{{base}}}"


def _marked(structure: Element, default: str, is_above: bool) -> str:
    mark, base = _setting(structure, "chr", default), _part(structure, "e")
    if mark in tex.ACCENTS:
        return f"{tex.ACCENTS[mark]}{{{base}}}"
    return f"\\{'overset' if is_above else 'underset'}{{{tex.symbols(mark)}}}{{{base}}}"


def _bar(bar: Element) -> str:
    return f"\\{'overline' if _setting(bar, 'pos') == 'top' else 'underline'}{{{_part(bar, 'e')}}}"


def _matrix(matrix: Element) -> str:
    rows = (" & ".join(map(_inside, row.iterchildren(M + "e"))) for row in matrix.iterchildren(M + "mr"))
    return tex.environment("matrix", rows)


def _phantom(phantom: Element) -> str:
    return "" if _setting(phantom, "show", "1") in OFF else _part(phantom, "e")


_STRUCTURES: dict[str, Callable[[Element], str]] = {
    "r": _run,
    "f": _fraction,
    "sSub": _scripted,
    "sSup": _scripted,
    "sSubSup": _scripted,
    "sPre": lambda structure: f"{{}}{_scripts(structure)}{_part(structure, 'e')}",
    "rad": lambda radical: tex.root(_part(radical, "e"), _part(radical, "deg")),
    "nary": _large_operator,
    "d": _delimited,
    "func": _function,
    "limLow": lambda structure: _limit(structure, "_", "underset"),
    "limUpp": lambda structure: _limit(structure, "^", "overset"),
    "acc": lambda structure: _marked(structure, "\u0302", is_above=True),
    "groupChr": lambda structure: _marked(structure, "⏟", _setting(structure, "pos") == "top"),
    "bar": _bar,
    "borderBox": lambda box: f"\\boxed{{{_part(box, 'e')}}}",
    "m": _matrix,
    "eqArr": lambda array: tex.environment("aligned", map(_inside, array.iterchildren(M + "e"))),
    "phant": _phantom,
}
