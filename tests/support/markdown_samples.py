"""Random Markdown that mixes containers with what looks like headings and links, and a viewer to judge it."""

from markdown_it import MarkdownIt

from archiver.library.readback.blocks import read_blocks

FILE = "other-0123456789ab.md"
VIEWER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])

_LEAVES = [
    "Plain words here. Then a second sentence, which runs on for a little longer than the first.",
    f"See [the other]({FILE}#part) and `[not]({FILE})` or \\[this\\]\\({FILE}).",
    f"``a ` [tick]({FILE})`` then **[bold](#top)**  \nand ![a map](files/map-0123456789ab.png)",
    "# One",
    "## Two `code` *twice*",
    "Underlined\n===",
    "\\# no heading",
    f"```\n# comment\n\n[link]({FILE})\n- item\n```",
    "````md\n```\n# inner\n```\n````",
    "~~~\n> # tilde\n~~~",
    f"Indented:\n\n    # code\n    [link]({FILE})",
    f"| a | b |\n| --- | --- |\n| ` | [x]({FILE}) `y\\|z` |\n| `[no]({FILE})` | # 2 |",
    f'<table>\n<tr>\n<td><a href="{FILE}">cell</a> [raw]({FILE})</td>\n<td>\n\n```\n# cell\n</tr>\n```\n\n'
    "</td>\n</tr>\n</table>",
    "___",
]


def sample(random, depth=0):
    return "\n\n".join(_block(random, depth) for _ in range(random.randint(1, 4))) + ("" if depth else "\n")


def _block(random, depth):
    if depth > 2 or random.random() < 0.6:
        return random.choice(_LEAVES)
    marker = random.choice(["> ", "- ", "* ", "1. ", "100) "])
    indent = marker if marker == "> " else " " * len(marker)
    first, *rest = sample(random, depth + 1).split("\n")
    return "\n".join(
        [marker + first, *((indent + line).rstrip() if not line else indent + line for line in rest)]
    )


def blocks_of(markdown):
    return list(read_blocks(line + "\n" for line in markdown.removesuffix("\n").split("\n")))


def viewed(markdown):
    """The headings, the code and the link targets that a viewer finds."""
    tokens = VIEWER.parse(markdown)
    inline = [child for token in tokens for child in token.children or ()]
    return {
        "headings": [tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open"],
        "code": [token.content for token in (*tokens, *inline) if token.type in ("fence", "code_inline")],
        "links": [link for token in inline if (link := token.attrGet("href") or token.attrGet("src"))],
    }
