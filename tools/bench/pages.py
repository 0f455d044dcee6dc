"""Seeded text and web pages."""

from itertools import accumulate, product
from random import Random

# It ends every paragraph, row and slide, so that counting it shows whether any was lost.
MARK = "quillwort"

_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstv" for vowel in "aeiou"]
_COMMON = "the of and to a in is that for it with as on be by this are or from at".split()
_RARE = Random(0).sample(["".join(parts) for parts in product(_SYLLABLES, repeat=3)], 20_000)
_WORDS = _COMMON + _RARE
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_CHILDREN = 10
_SECTIONS = 6


def words(random: Random, count: int) -> str:
    return " ".join(random.choices(_WORDS, cum_weights=_ZIPF, k=count))


def paragraph(random: Random) -> str:
    return f"{words(random, 22).capitalize()}. {words(random, 12).capitalize()}, {words(random, 14)} {MARK}."


def own_word(number: int) -> str:
    """A word that only this article has."""
    return "zy" + "".join(_SYLLABLES[int(digit) * 7] for digit in str(number)) + "x"


def file_name(number: int) -> str:
    return f"page-{number}.html" if number else "index.html"


def article(number: int, size: int) -> str:
    """One page of a site of `size`: a tree of pages, with links across it to other pages' sections."""
    random = Random(number)
    children = range(number * _CHILDREN + 1, min(size, (number + 1) * _CHILDREN + 1))
    sections = "".join(section(random, part, size) for part in range(_SECTIONS))
    content = f"<p>On {own_word(number)}.</p>{sections}{link_list(children)}"
    return web_page(words(random, 4).title(), content, menu=link_list(range(min(size, 30))))


def section(random: Random, part: int, size: int) -> str:
    target = f"{file_name(random.randrange(size))}#part-{random.randrange(_SECTIONS)}"
    rows = "".join(f"<tr><td><code>{words(random, 1)}</code><td>{words(random, 8)}" for _ in range(4))
    blocks = (
        f"<pre><code>{words(random, 6)}\n    {words(random, 6)}</code></pre>",
        f"<table><tr><th>Name<th>Meaning{rows}</table>",
        f"<ul><li>{words(random, 12)}<li><em>{words(random, 2)}</em> {words(random, 9)}</ul>",
    )
    return f"""<section><h2 id="part-{part}">{words(random, 3).title()}</h2>
<p>{paragraph(random)}</p><p>{paragraph(random)} See <a href="{target}">{words(random, 3)}</a>.</p>
{blocks[part % len(blocks)]}<p>{paragraph(random)}</p></section>
"""


def link_list(numbers: range) -> str:
    items = (
        f'<li class="entry"><a href="{file_name(number)}">Topic {number}</a></li>\n' for number in numbers
    )
    return f"<ul>{''.join(items)}</ul>"


def web_page(title: str, content: str, menu: str = "") -> str:
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title></head>
<body><header><nav>{menu}</nav></header>
<main><h1>{title}</h1>{content}</main>
<footer>This site is generated.</footer></body></html>"""


def product_page(number: int, offers: int) -> tuple[str, dict[str, str]]:
    """A shop's page, swollen with other offers, and the values to learn from it."""
    random = Random(number)
    values = {
        "name": own_word(number).title(),
        "price": f"{1000 + number}.50",
        "maker": own_word(number + 100),
    }
    cards = "".join(
        f'<div class="card c{random.randrange(99)}" data-track="{random.getrandbits(800):x}">'
        f'<a href="/item/{offer}"><span class="name">{words(random, 6)}</span></a>'
        f'<span class="price">{random.randrange(900)}.99</span><p>{paragraph(random)}</p></div>'
        for offer in range(offers)
    )
    details = (
        f'<div id="buy"><b class="price">{values["price"]}</b></div><p>Maker: <i>{values["maker"]}</i></p>'
    )
    return web_page(values["name"], f"{details}<aside>{cards}</aside>"), values
