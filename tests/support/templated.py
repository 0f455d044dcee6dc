"""A site whose frame has no landmark or telling name: only its repetition shows what it is."""

import random

WORDS = "tide marsh reed heron sluice ferry willow channel dyke meadow otter gravel lantern harbour".split()
ADDRESS = "Write to the Marsh Trust at 1 Quay Street in Blakeney."
PROMOTION = "Members of the trust visit all of our hides for free, and get the magazine four times a year."


def sentence(seed, words=24):
    return " ".join(random.Random(seed).choices(WORDS, k=words)).capitalize() + "."


def text(number):
    return f"<h1>Visit {number}</h1><p>{sentence(number)}</p><p>{sentence(-number - 1)}</p>"


def markdown(number):
    return f"# Visit {number}\n\n{sentence(number)}\n\n{sentence(-number - 1)}\n"


def templated(number, content=None, *, pages=8, address=ADDRESS, style="c", head=""):
    """Page 0 is the start page. The menu leads to the first pages, and the pager to the rest."""
    menu = "".join(f'<li><a href="/{n or ""}">Visit {n}</a>' for n in range(min(pages, 8)))
    pager = "".join(
        f'<a href="/{n % pages or ""}"><span>{label}</span> Visit {n % pages}</a>'
        for label, n in (("Earlier", number - 1), ("Later", number + 1), ("Onward", 3 * number + 8))
    )
    return f"""<title>Visit {number} | Marsh Trust</title>{head}
    <div class={style}1><img src=/logo.png alt=Logo><p>{PROMOTION}</p></div>
    <div class={style}2><div class={style}3>{text(number) if content is None else content}</div>
    <div class={style}4><ul>{menu}</ul></div><div class={style}5>{pager}</div></div>
    <div class={style}6><p>{address}</p></div>"""
