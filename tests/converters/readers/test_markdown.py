import pytest

from archiver.model.page import Metadata
from tests.support.converting import draft_of, markdown_of

URL = "https://example.com/docs/page.md"


def test_markdown_passes_through_unchanged():
    text = "Title\n=====\n\n* _a_  \n  b <i>c</i> [m](mailto:a@b.test) <https://example.org/>\n\n[^1]: word\n"
    assert markdown_of(text, "md", URL) == text


@pytest.mark.parametrize(
    "template",
    [
        '[a]({}b.md#c "title")\n',
        "[![a]({0}i.png)]({0}b(1).md)\n",
        "> - [a\n>   b](<{}c.md>)\n",
        "[a][r]\n\n[r]: {}b.md\n",
        "| a |\n| - |\n| [b]({}b.md) |\n",
        '<p><a class="x" href="{0}b.md"><img src="{0}i.png"></a></p>\n',
    ],
)
def test_destinations_are_resolved(template):
    assert markdown_of(template.format(""), "md", URL) == template.format("https://example.com/docs/")


def test_what_only_looks_like_a_link_is_left_alone():
    text = '`[a](b.md)` \\[a](b.md) src="c"\n\n    [a](b.md)\n\n- ~~~\n  <a href="b.md">\n  ~~~\n'
    assert markdown_of(text, "md", URL) == text


def test_links_are_crawled_and_images_saved():
    draft = draft_of("[a](a.md#x) ![i][r] <https://example.com/b>\n\n[r]: /i.png", "md", URL)
    assert [link.url for link in draft.links] == ["https://example.com/docs/a.md", "https://example.com/b"]
    assert draft.images == ["https://example.com/i.png"]


def test_headings_and_written_ids_are_anchors():
    draft = draft_of('# The `x` [way](a.md)\n\n## Use\n## Use\n<a name="old"></a>', "md")
    assert draft.anchors == {name: name for name in ("the-x-way", "use", "use-1", "old")}
    assert draft.metadata.title == "The x way"


def test_front_matter_becomes_metadata_and_its_other_fields_stay():
    text = '---\ntitle: "A: b"\ntags:\n  - x\nauthors: [Ann, Bo]\ndate: 2020-01-02T10:00\n---\n\nBody\n'
    assert draft_of(text, "md").metadata == Metadata("A: b", "Ann, Bo", "2020-01-02")
    assert markdown_of(text, "md") == "```yaml\ntags:\n  - x\n```\n\nBody\n"


def test_a_second_field_of_one_meaning_stays():
    text = "---\nauthor: Ann\nauthors: Bo\n---\nBody\n"
    assert draft_of(text, "md").metadata == Metadata(author="Ann")
    assert markdown_of(text, "md") == "```yaml\nauthors: Bo\n```\n\nBody\n"


def test_text_between_two_rules_is_not_front_matter():
    assert markdown_of("---\nJust words\n---\n", "md") == "---\nJust words\n---\n"


def test_control_characters_cannot_forge_a_link():
    assert draft_of("\x01https://example.com/\x03", "md").targets == []
