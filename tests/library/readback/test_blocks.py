from random import Random

import pytest

from archiver.library.readback import inline
from archiver.library.sections import Headings
from tests.support.markdown_samples import FILE, blocks_of, sample, viewed


def relinked(markdown):
    return "".join(
        inline.relinked(block, lambda file, anchor: f"URL#{anchor}") for block in blocks_of(markdown)
    )


@pytest.mark.parametrize("seed", range(4))
def test_headings_code_and_links_are_those_that_a_viewer_finds(seed):
    random = Random(seed)
    for markdown in (sample(random) for _ in range(40)):
        blocks, before, after = blocks_of(markdown), viewed(markdown), viewed(relinked(markdown))
        assert "".join(block.source for block in blocks) == markdown
        assert [block.text for block in blocks if block.kind == "heading"] == before["headings"]
        assert after["code"] == before["code"]
        assert after["links"] == [f"URL#{link.partition('#')[2]}" for link in before["links"]]


def test_any_text_is_read_without_loss():
    random = Random(1)
    pieces = [
        *"\n\n\n  \t>-*#`~|[]()<>\\=_!&;a1.:",
        "```",
        "<pre>",
        "<tr>",
        "<!--",
        "[^1]: ",
        "| - |\n",
        FILE,
    ]
    for _ in range(1500):
        markdown = "".join(random.choices(pieces, k=40)) + "\n"
        blocks = blocks_of(markdown)
        assert "".join(block.source for block in blocks) == markdown
        assert not any("\n" in inline.shown(block) for block in blocks)


def test_a_fence_in_a_footnote_is_code():
    blocks = blocks_of("[^1]: See:\n\n    ```\n    # comment\n    ```\n\n    # Title\n")
    assert [block.kind for block in blocks] == ["paragraph", "blank", "code", "blank", "heading"]


def test_a_fence_ends_with_its_list_item():
    assert [block.kind for block in blocks_of("- ```\n  # a\n# b\n")] == ["code", "heading"]


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("A **bold *and* `a*b*c`** ~~word~~, _one_ max_age", "A bold and a*b*c word, one max_age"),
        ("*y = a * x* and *args", "y = a * x and *args"),
        (r"\_\_init\_\_ \<port> &amp; `&amp;` AT&T", "__init__ <port> & &amp; AT&T"),
        ("[![a map](m.png) of `x[0]`](https://a.test/b_(c)_d)[^1]", "a map of x[0]"),
        ('<a id="x"></a>10<sup>2</sup><br>m', "10^2 m"),
        ("> [!NOTE]\n> Mind\n> this", "Mind this"),
        ("| a \\| b |  | `c` |\n| --- | --- | --- |", "a | b | c"),
        ("```py\nx = **y**\n  z\n```", "x = **y** z"),
    ],
)
def test_shown_text_has_no_markup(markdown, text):
    assert [inline.shown(block) for block in blocks_of(markdown)] == [text]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (f'<a id="x"></a>[a]({FILE} "Title") `<a id="y"></a>`', '[a](URL# "Title") `<a id="y"></a>`'),
        (f"[name]: {FILE}#b", "[name]: URL#b"),
        (f'<td><img src="{FILE}"> href="#text"</td>', '<td><img src="URL#"> href="#text"</td>'),
        ('Write \\<a href="#top"> or list[0]: #1', 'Write \\<a href="#top"> or list[0]: #1'),
        (f"[far](https://a.test/{FILE})", f"[far](https://a.test/{FILE})"),
    ],
)
def test_only_local_links_are_rewritten(markdown, expected):
    assert relinked(markdown) == expected + "\n"


def test_headings_have_their_path_and_the_anchor_that_a_viewer_gives_them():
    markdown = '# A `b`\n### Use\n## Use\n> ## 1.\xa0C++ & [you](x.md)\n# <a id="own"></a>Use\n# Use\n'
    headings, seen = Headings(), []
    for block in blocks_of(markdown):
        headings.enter(block)
        seen.append((headings.section.headings, headings.section.anchor))
    assert seen == [
        (["A b"], "a-b"),
        (["A b", "Use"], "use"),
        (["A b", "Use"], "use-1"),
        (["A b", "1. C++ & you"], "1c--you"),
        (["Use"], "own"),
        (["Use"], "use-3"),
    ]
