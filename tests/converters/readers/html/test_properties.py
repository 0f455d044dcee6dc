"""Tag soup of any shape loses no word and no id, and leaves only a Document's tags."""

import random
import re

from archiver.converters.document import Source
from archiver.converters.readers.html import read
from archiver.converters.readers.html.parsing import parse
from archiver.model.blob import Blob
from archiver.model.settings import ConvertOptions
from tests.support.converting import draft_of

SUBSET = re.compile(
    r"h[1-6]|p|hr|div|pre|[ou]l|li|d[ldt]|blockquote|table|caption|t[rhd]|figure|figcaption|aside"
    r"|a|img|em|strong|del|code|su[pb]|br|span|math"
)
TAGS = re.findall(
    r"[\w:-]+",
    """div p span a b i code pre h1 h2 ul ol li dl dt dd table tr td th thead tfoot caption blockquote figure
    figcaption details summary section aside sup q ruby rt font center form label x-box o:p br hr wbr""",
)
ATTRIBUTES = [
    *(
        f'class="{name}"'
        for name in ("admonition tip", "title", "sig", "footnote", "line", "fragment", "math")
    ),
    *('role="presentation"', 'role="heading"', 'style="font-weight:bold"', 'colspan="2"', 'href="x"'),
    *("", "", "", ""),
]


def soup(chance):
    pieces = []
    for number in range(chance.randint(5, 60)):
        tag = chance.choice(TAGS)
        opening = f'<{tag} id="i{number}" {chance.choice(ATTRIBUTES)}>'
        note = f'<sup><a href="#i{number + chance.randint(1, 9)}">1</a></sup>'
        pieces += [
            chance.choice([opening, opening, opening, f"</{tag}>", f"</{tag}>", note]),
            f" w{number}w ",
        ]
    return "".join(pieces)


def test_no_word_is_lost_or_invented():
    chance = random.Random(1)
    for _ in range(250):
        page = soup(chance)
        text = draft_of(page, "html", full_page=True).text.read().decode()
        assert set(re.findall(r"w\d+w", text)) == set(re.findall(r"w\d+w", page)), page


def test_the_blocks_keep_every_id_and_use_only_the_documents_tags():
    chance = random.Random(2)
    for _ in range(250):
        page = soup(chance).encode()
        (block,) = read(Source(Blob(page), options=ConvertOptions(full_page=True))).blocks
        assert set(block.xpath(".//@id")) == set(parse(page).xpath(".//@id")), page
        assert all(SUBSET.fullmatch(node.tag) for node in block.iter()), page
