import base64
import re
import textwrap
from random import Random

import pytest

from archiver.library.chunks import cut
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
    assert contents(f"# Table\n\n{header}| 1 |\n| 2 |\n| 3 |\n", 30) == [
        f"# Table\n\n{header}| 1 |",
        f"{header}| 2 |\n| 3 |",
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


CODE = "```\n" + "step()\n" * 8 + "```"
FILLER = "This sentence fills up the first chunk. " * 2


@pytest.mark.parametrize(
    "joined",
    [
        f"**Windows**\n\n{CODE}",
        f"**Windows**\n\n`setup.bat`\n\n{CODE}",
        f"Then run this:\n\n{CODE}",
        "Table 2. Tides.\n\n| Port | Height |\n| --- | --- |\n| Dover | 6 |",
        "![Chart](https://a.test/chart.png)\n\nFigure 1. The harbour.",
        "- **Spring tide**\n\n  The highest tide of the month.",
        "- `moor(rope)`\n\n  Ties the boat to the nearest post.",
        "> [!NOTE]\n> **Careful**\n>\n> The steps are slippery.",
        "用法：\n\n" + "鷺は白い。" * 9,
        "You will need\n\n- a rope of at least ten metres in length",
    ],
)
def test_a_label_caption_or_term_stays_with_what_it_introduces(joined):
    for size in range(100, 130):
        assert any(joined in chunk for chunk in contents(f"{FILLER}\n\n{joined}\n", size))


def test_of_a_long_introduction_the_last_sentence_stays_with_the_code():
    assert contents(f"{FILLER * 2}Run this:\n\n{CODE}\n", 170) == [
        (FILLER * 2).strip(),
        f"Run this:\n\n{CODE}",
    ]


def test_many_labels_in_a_row_are_cut_like_any_text():
    assert contents("**Label**\n\n" * 20, 100) == ["\n\n".join(["**Label**"] * count) for count in (9, 9, 2)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Herons, e.g. the grey one that J. Smith saw,\nwade here. ",
        "He said “the tide is out.” ",
        "बगुले यहाँ मछली खाते हैं। ",
        "هل يأكل مالك الحزين السمك؟ ",
        "彼は「鷺は、白い。」",
        "Տառեղը ձուկ է ուտում։ ",
        "ሽመላ ዓሣ ይበላል። ",
    ],
)
def test_a_chunk_ends_at_a_sentence_in_any_script(sentence):
    for size in range(100, 130):
        for chunk in contents(sentence * 20, size):
            assert chunk == (sentence * (len(chunk) // len(sentence) + 1))[: len(chunk)]
            assert chunk.endswith(sentence.strip()) and len(chunk) <= size


def test_a_chunk_carries_no_base64():
    data = base64.b64encode(Random(1).randbytes(900)).decode()
    markdown = (
        f'![A](data:image/png;base64,{data}) <img src="data:image/gif;base64,{data[:40]}">\n\n'
        f"[b]: data:image/png;base64,{data}\n\n```\n{textwrap.fill(data, 64)}\n{'ACGT' * 100}\n```\n"
    )
    assert contents(markdown, 1000) == [
        '![A](data:image/png;base64,…) <img src="data:image/gif;base64,…">\n\n'
        f"[b]: data:image/png;base64,…\n\n```\n…\n{'ACGT' * 100}\n```"
    ]


@pytest.mark.parametrize("is_plain_text", [True, False])
def test_preformatted_prose_is_cut_between_paragraphs(is_plain_text):
    paragraph = textwrap.fill("The tide comes in twice a day. " * 3, 40, initial_indent="   ")
    chunks = cut(blocks_of("```\n" + f"{paragraph}\n\n" * 5 + "```\n"), 220, is_plain_text)
    assert [chunk.content for chunk in chunks] == [
        "```\n" + "\n\n".join([paragraph] * count) + "\n```" for count in (2, 2, 1)
    ]
