"""How TeX spells the characters of a formula."""

import re
from collections.abc import Iterable


def _commands(pairs: str) -> dict[str, str]:
    return {pair[0]: f"\\{pair[1:]}" for pair in pairs.split()}


SYMBOLS = _commands("""
    αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu
    µmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega
    ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega
    ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ⋁bigvee ⋀bigwedge ⨁bigoplus ⨂bigotimes
    ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∗ast ∘circ ∙bullet ⊕oplus ⊗otimes ∪cup ∩cap ∧wedge ∨vee ∖setminus
    ≤leq ≥geq ⩽leqslant ⩾geqslant ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ≺prec ≻succ
    ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊥perp ∥parallel ∣mid ⊢vdash ⊨models
    →rightarrow ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ↑uparrow
    ↓downarrow ∞infty ∂partial ∇nabla ∀forall ∃exists ¬neg ∅emptyset ℏhbar ℓell ℜRe ℑIm ℵaleph ∠angle
    …ldots ⋯cdots ⋮vdots ⋱ddots ′prime ∴therefore ∵because
    ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖Vert \\backslash ~sim {{ }} ## $$ %% && __
""") | {
    "−": "-",
    "^": r"\hat{}",
    "\xa0": r"\ ",
    **{letter: rf"\mathbb{{{plain}}}" for letter, plain in zip("ℕℤℚℝℂ", "NZQRC", strict=True)},
    **dict.fromkeys("\u200b\u2061\u2062\u2063\u2064", ""),  # invisible operators
}
ACCENTS = _commands("""
    ^hat ˆhat \u0302hat ~tilde ˜tilde \u0303tilde ¯overline ‾overline \u0304bar \u0305overline →vec \u20d7vec
    ˙dot \u0307dot ¨ddot \u0308ddot ˇcheck \u030ccheck ˘breve \u0306breve ´acute \u0301acute `grave
    \u0300grave ⏞overbrace ⏟underbrace \u0332underline
""")
ACCENTS_BELOW = _commands("_underline ¯underline ‾underline \u0332underline ⏟underbrace")
FONTS = {
    "bold": "mathbf",
    "bold-italic": "boldsymbol",
    "double-struck": "mathbb",
    "fraktur": "mathfrak",
    "monospace": "mathtt",
    "sans-serif": "mathsf",
    "script": "mathcal",
}
_FUNCTIONS = frozenset(
    """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf
    limsup ln log max min Pr sec sin sinh sup tan tanh""".split()
)

OPENING, CLOSING = frozenset("([{|‖⟨⌊⌈"), frozenset(")]}|‖⟩⌋⌉")

_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")
_IN_TEXT = str.maketrans(
    {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", **{sign: f"\\{sign}" for sign in "{}#$%&_"}}
)


def joined(parts: Iterable[str]) -> str:
    """The parts side by side, with a space wherever a letter would lengthen a command's name."""
    pieces: list[str] = []
    for part in filter(None, parts):
        if pieces and part[0].isalpha() and _ENDS_IN_COMMAND.search(pieces[-1]):
            pieces.append(" ")
        pieces.append(part)
    return "".join(pieces)


def symbols(characters: str) -> str:
    return joined(SYMBOLS.get(character, character) for character in characters)


def text(words: str) -> str:
    """Ordinary words inside a formula."""
    return rf"\text{{{words.translate(_IN_TEXT)}}}"


def is_function(name: str) -> bool:
    return name in _FUNCTIONS


def function(name: str) -> str:
    return f"\\{name}" if is_function(name) else rf"\operatorname{{{symbols(name)}}}"


def fraction(above: str, below: str, has_line: bool = True) -> str:
    return rf"\frac{{{above}}}{{{below}}}" if has_line else rf"{{{above} \atop {below}}}"


def root(base: str, degree: str = "") -> str:
    return rf"\sqrt[{degree}]{{{base}}}" if degree else rf"\sqrt{{{base}}}"


def scripts(below: str, above: str) -> str:
    return (below and f"_{{{below}}}") + (above and f"^{{{above}}}")


def environment(name: str, rows: Iterable[str]) -> str:
    return rf"\begin{{{name}}}" + r" \\ ".join(rows) + rf"\end{{{name}}}"


def fenced(opening: str, inner: str, closing: str) -> str:
    """Between brackets that grow with their content. Either may be empty."""
    left, right = (
        symbols(sign) if sign in OPENING | CLOSING else f".{symbols(sign)}" for sign in (opening, closing)
    )
    return joined([rf"\left{left}", inner, rf"\right{right}"])
