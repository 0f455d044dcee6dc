"""Unicode for the fonts that show symbols in place of letters."""

from functools import lru_cache

# Sixteen characters a line, from code 0x20. A space stands where a font has no character.
_SYMBOL = (
    " !∀#∃%&∋()∗+,−./"
    "0123456789:;<=>?"
    "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟ"
    "ΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
    "‾αβχδεφγηιϕκλμνο"
    "πθρστυϖωξψζ{|}∼ "
    "                "
    "                "
    " ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓"
    "°±″≥×∝∂•÷≠≡≈…⏐⎯↵"
    "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉"
    "∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓"
    "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"
    " ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭ "
)
_WINGDINGS = (
    " 🖉✂✁👓🔔📖🕯☎✆✉🖃📪📫📬📭"
    "📁📂📄🗏🗐🗄⌛⌨🖰🖲🖳🖴🖫🖬✇✍"
    "🖎✌👌👍👎☜☞☝☟🖐☺😐☹💣☠🏳"
    "🏱✈☼💧❄🕆✞🕈✠✡☪☯ॐ☸♈♉"
    "♊♋♌♍♎♏♐♑♒♓🙰🙵●❍■□"
    "☐❑❒⬧⧫◆❖⬥⌧⮹⌘❀✿❝❞ "
    "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹"
    "❺❻❼❽❾❿🙢🙠🙡🙣🙞🙜🙝🙟·•"
    "▪○🞆🞈◉◎🔿▪☐🟂✦★✶✴✹✵"
    "⯐⌖⟡⌑⯑✪✰🕐🕑🕒🕓🕔🕕🕖🕗🕘"
    "🕙🕚🕛⮰⮱⮲⮳⮴⮵⮶⮷🙪🙫🙕🙔🙗"
    "🙖🙐🙑🙒🙓⌫⌦⮘➢⮙⮛⮈➲⮉⮋←"
    "→↑↓↖↗↙↘⬅➔⬆⬇⬉⬈⬋⬊⇦"
    "⇨⇧⇩⬄⇳⬀⬁⬃⬂▭▫✗✓☒☑ "
)
_FONTS = {
    "symbol": dict(enumerate(_SYMBOL, 0x20)),
    "wingdings": dict(enumerate(_WINGDINGS, 0x20)),
    "wingdings 2": {0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0x97: "●", 0xA3: "☐"},
    "webdings": {0x61: "✓", 0x63: "☐", 0x72: "✗"},
}
# Files give a symbol by its code, or by that code in the private area.
PRIVATE_AREA = 0xF000


def readable(text: str, font: str) -> str:
    """The characters that the font shows for the text."""
    return text.translate(table) if (table := _table(font)) else text


def from_hex(code: str) -> str:
    """The character with a code such as "F0B4". Empty if there is none."""
    try:
        return chr(int(code, 16))
    except (ValueError, OverflowError):
        return ""


@lru_cache(maxsize=1024)
def _table(font: str) -> dict[int, str]:
    symbols = _FONTS.get(font.lower(), {})
    return symbols | {PRIVATE_AREA + code: symbol for code, symbol in symbols.items()}
