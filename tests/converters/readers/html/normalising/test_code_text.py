import random

import pytest

from tests.support.converting import markdown_of

LINES = {
    "shiki": ('<span class="line">{}</span>', "\n", ""),
    "chroma": ('<span class="line"><span class="cl">{}\n</span></span>', "", ""),
    "prism": ('<div class="token-line"><span class="token line">{}</span><br></div>', "", ""),
    "prism spans": ('<span class="token-line"><span>{}</span><br></span>', "", ""),
    "expressive code": ('<div class="ec-line"><div class="code">{}</div></div>', "", "\n"),
    "editor": ("<div>{}</div>", "", "<br>"),
}


@pytest.mark.parametrize("style", LINES)
def test_random_code_survives_each_way_of_marking_up_lines(style):
    template, between, blank = LINES[style]
    chance = random.Random(1)
    for _ in range(30):
        lines = ["a", *chance.choices(["", "", "  b", "- c", "\td"], k=6), "e"]
        page = between.join(template.format(line or blank) for line in lines)
        assert markdown_of(f"<pre>{page}</pre>", "html", full_page=True) == "\n".join(
            ["```", *lines, "```\n"]
        )


def block(*lines, language="yaml"):
    spans = "\n".join(f'<span class="line {kind}">{text}</span>' for kind, text in lines)
    return f'<pre data-language="{language}">{spans}</pre>'


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            block(("", "a:"), ("", ""), ("diff remove", "- ssl"), ("diff add", "- tls")),
            '```diff lang="yaml"\n a:\n\n-- ssl\n+- tls\n```',
        ),
        (
            block(("diff add", "a"), ("diff add", "b"), ("", "c"), ("ins", "d")),
            "```yaml ins={1-2,4}\na\nb\nc\nd\n```",
        ),
        (block(("del", "-a"), ("ins", "+b"), language="diff"), "```diff\n-a\n+b\n```"),
        (
            "<pre>f(<del>1</del><ins>2</ins>)\n<del>g()\n</del>h()</pre>",
            "```diff\n-f(1)\n+f(2)\n-g()\n h()\n```",
        ),
        (block(("highlighted", "a"), ("model", "b")), "```yaml\na\nb\n```"),
        ('<pre data-filename="a.py">a</pre>', "**a.py**\n\n```\na\n```"),
        ('<p>a.py</p><pre data-filename="a.py">a</pre>', "a.py\n\n```\na\n```"),
        ('<pre>f<span class="twoslash-popup-container">function f()</span>()</pre>', "```\nf()\n```"),
    ],
)
def test_code_keeps_its_changes_and_its_name(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


def test_a_signature_with_links_is_one_piece_of_code():
    page = '<h4 class="code-header">fn <a href="#new">new</a>(a: &amp;<a href="https://x.test/">str</a>)</h4>'
    assert markdown_of(page, "html", full_page=True) == "#### `fn new(a: &str)`\n"
