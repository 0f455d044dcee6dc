import re
from random import Random

import pytest

from archiver.library.export.chunks import cut
from tests.support.markdown_samples import blocks_of, sample, viewed


def contents(markdown, size):
    return [chunk.content for chunk in cut(blocks_of(markdown), size)]


def test_each_heading_starts_a_chunk_but_never_stands_alone():
    markdown = "Intro\n\n# Guide\n\n## Install\n\n```\n# not a heading\n```\n\n## Use\n\nRun it.\n"
    assert list(cut(blocks_of(markdown), 100)) == [
        ([], "", "Intro"),
        (["Guide", "Install"], "install", "# Guide\n\n## Install\n\n```\n# not a heading\n```"),
        (["Guide", "Use"], "use", "## Use\n\nRun it."),
    ]


def test_a_long_paragraph_is_cut_after_sentences_and_never_in_a_link():
    markdown = (
        "One two three four. Five six [seven. eight](https://a.test/) nine `ten. eleven` twelve thirteen"
    )
    assert contents(markdown, 40) == [
        "One two three four.",
        "Five six [seven. eight](https://a.test/)",
        "nine `ten. eleven` twelve thirteen",
    ]


def test_text_without_spaces_is_cut_too():
    assert contents("鷺は白い。" * 5 + "あ" * 25, 12) == [
        *("鷺は白い。鷺は白い。", "鷺は白い。鷺は白い。", "鷺は白い。"),
        *("あ" * 12, "あ" * 12, "あ"),
    ]


def test_a_long_code_block_stays_whole_with_its_heading():
    code = "```\n" + "line\n\n" * 20 + "```"
    assert contents(f"# Code\n\n{code}\n\nAfter\n", 30) == [f"# Code\n\n{code}", "After"]


def test_each_part_of_a_table_has_its_header():
    header = "| a |\n| --- |\n"
    assert contents(f"Some text\n\n{header}| 1 |\n| 2 |\n| 3 |\n", 27) == [
        "Some text",
        f"{header}| 1 |\n| 2 |",
        f"{header}| 3 |",
    ]


def test_a_row_of_an_html_table_stays_whole():
    row = "<tr>\n<td>\n\n# In a cell\n\n<table>\n<tr>\n<td>x</td>\n</tr>\n</table>\n\n</td>\n</tr>"
    assert contents(f"<table>\n{row}\n{row}\n</table>\n", 95) == [f"<table>\n{row}", f"{row}\n</table>"]


def test_the_rest_of_a_nested_list_does_not_become_code():
    markdown = "- one\n  - two, at some length\n\n    three\n\n    > four\n- five\n"
    assert contents(markdown, 34) == ["- one\n  - two, at some length", "three\n\n> four\n- five"]


@pytest.mark.parametrize("size", [100, 300])
def test_chunks_keep_all_text_and_code_within_the_size(size):
    random = Random(size)
    for markdown in (sample(random) for _ in range(60)):
        chunks = contents(markdown, size)
        words = iter(re.findall(r"\w+", " ".join(chunks)))
        assert all(word in words for word in re.findall(r"\w+", markdown))
        fences = [code for chunk in chunks for code in viewed(chunk)["code"] if "\n" in code]
        assert fences == [code for code in viewed(markdown)["code"] if "\n" in code]
        assert all(len(chunk) <= size or re.search(r"```|~~~|# code|\| ", chunk) for chunk in chunks)
