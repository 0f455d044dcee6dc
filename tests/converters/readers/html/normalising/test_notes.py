import pytest

from tests.support.converting import markdown_of


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            '<p>Text<a class="footnote-reference" href="#n" id="r">[1]</a>.</p>'
            '<aside class="footnote" id="n"><span class="label">[<a href="#r">1</a>]</span><p>'
            "Note.</p></aside>",
            "Text[^1].\n\n[^1]: Note.",
        ),
        (
            '<p>Text<a class="footnote-reference" href="#n" id="r">[1]</a>.</p>'
            '<table class="footnote" id="n"><tr><td class="label"><a href="#r">[1]</a><td>Note.</table>',
            "Text[^1].\n\n[^1]: Note.",
        ),
        (
            '<p>Text<a class="footnote-reference" href="#n">1</a>.</p><dl class="footnote">'
            '<dt class="label" id="n">1<dd>Note.</dl>',
            "Text[^1].\n\n[^1]: Note.",
        ),
        (
            '<p>Text<a href="#n" class="footnote"><sup id="r">[a]</sup></a>.</p><div id="n"><p>'
            '<a href="#r"><sup>[a] </sup></a>Note.</div>',
            "Text[^1].\n\n[^1]: Note.",
        ),
        (
            '<p>Text<sup id="r"><a href="#fn1">1</a></sup>.</p><ol><li id="fn1">'
            'Note. <a href="#r">↩</a></ol>',
            "Text[^1].\n\n[^1]: Note.",
        ),
        (
            '<p>Text<sup class="reference"><a href="#n">[1]</a></sup>.</p><ol><li id="n">'
            '<span class="mw-cite-backlink">^</span> Note.</ol>',
            "Text[^1].\n\n[^1]: Note.",
        ),
        (
            '<p>Text<a href="#_ftn1" name="_ftnref1">[1]</a>.</p><p>'
            '<a href="#_ftnref1" name="_ftn1">[1]</a> Note.</p>',
            "Text[^1].\n\n[^1]: Note.",
        ),
        ('<p>Text<span class="footnote"><br>[Note.]<br></span>.</p>', "Text[^1].\n\n[^1]: Note."),
        (
            '<p>A<sup><a href="#n">1</a></sup> b<sup><a href="#n">1</a></sup></p><ol><li id="n">'
            "Note.<li>Uncited.</ol>",
            "A[^1] b[^1]\n\n2. Uncited.\n\n[^1]: Note.",
        ),
    ],
)
def test_footnotes_become_footnotes(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ('<p>A<sup><a href="#s">2</a></sup></p><h2 id="s">Two</h2>', "A[<sup>2</sup>](#two)\n\n## Two"),
        ('<p>A<sup><a href="#p">2</a></sup></p><p id="p">B</p>', 'A[<sup>2</sup>](#p)\n\n<a id="p"></a>B'),
        ('<aside data-note="1">A</aside><p>B<sup data-note="1">2</sup></p>', "A\n\nB<sup>2</sup>"),
    ],
)
def test_what_is_not_surely_a_note_stays_in_place(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


def test_a_reference_may_spell_out_the_address_of_its_page():
    page = '<p>A<sup><a id="r" href="/p#n">1</a></sup></p><ol><li id="n">Note. <a href="/p#r">↩</a></ol>'
    assert markdown_of(page, "html", "http://site.test/p", full_page=True) == "A[^1]\n\n[^1]: Note.\n"
