import pytest

from tests.support.converting import markdown_of


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            'a<span hidden>b</span><span style="color:red; DISPLAY: none">c</span><template>'
            "d</template><style>e</style>",
            "a",
        ),
        ('a<div class="modal" hidden><h2>Subscribe</h2></div>', "a"),
        (
            '<a href="x">a<span class="sr-only"> (new tab)</span></a><i class="material-icons">launch</i>',
            "[a](x)",
        ),
        ("a<noscript>Please enable JavaScript.</noscript>", "a"),
        (
            '<h2 id="a">A<a class="headerlink" href="#a">Link here</a></h2><h2>B <a href="#b">#</a></h2>',
            "## A\n\n## B",
        ),
    ],
)
def test_what_no_reader_sees_is_left_out(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ('<body style="display:none">a', "a"),
        ('<button onclick="show(\'x1\')">show</button><div id="x1" hidden>a</div>', "**show**\n\na"),
        ('<a href="x" title="A"></a><a href="x">B</a> <a href="y" title="C"></a>', "[B](x) [C](y)"),
        ('<p><span><a href="x" title="Since"></a></span><span>2.0</span>', "[Since](x) 2.0"),
        ('<div><a href="x" aria-label="Nests"></a><h3>Nests</h3></div>', "### [Nests](x)"),
        ('<body class="fragment sr-only">a', "a"),
        (
            '<button aria-expanded="false" aria-controls="x">Why?</button><div id="x" hidden>Because.</div>',
            "Why?\n\nBecause.",
        ),
        ('<div hidden="until-found">a</div><div class="collapse" style="display:none">b</div>', "a\n\nb"),
        ("<div hidden><pre>a</pre></div>", "```\na\n```"),
        ('<p style="overflow: hidden; border: none">a</p><noscript>b</noscript>', "a\n\nb"),
        ('<div><template shadowrootmode="open">a</template></div>', "a"),
        ('<a href="x"><span class="sr-only">Home</span></a>', "[Home](x)"),
        (
            '<h2 id="a"><a class="heading-anchor" href="#a">A</a></h2><h2 id="b"><a href="#b">B</a></h2>',
            "## A\n\n## B",
        ),
    ],
)
def test_what_a_reader_can_see_stays(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            '<form><p>Write to us.</p><label>Name <input value="x"></label><select><option>'
            "y</select><button>Send</button>",
            "Write to us.\n\nName",
        ),
        (
            '<ul><li><input type="checkbox" checked disabled>a<li><input type="checkbox">b</ul>',
            "- ☑ a\n- ☐ b",
        ),
        ("<textarea>a\n b</textarea>", "```\na\n b\n```"),
    ],
)
def test_a_form_keeps_its_words_and_loses_its_widgets(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            '<button class="collapsible">Returns</button><div style="display:none">Yes</div>',
            "**Returns**\n\nYes",
        ),
        ('<button onclick="flip()">Answer</button><div hidden>42</div>', "**Answer**\n\n42"),
        (
            """<button class="tab" onclick="go('l')">Linux</button>"""
            """<button class="tab" onclick="go('m')">Mac</button>"""
            '<div id="l">apt</div><div id="m" hidden>brew</div>',
            "**Linux**\n\napt\n\n**Mac**\n\nbrew",
        ),
        ('<button class="tab">A</button><button class="tab">B</button><div>first</div>', "first"),
        ("""<button onclick="copy('c')">Copy</button><div id="c">text</div>""", "text"),
        ('a<button onclick="go()">Join</button><div class="modal" hidden>Subscribe</div>', "a"),
    ],
)
def test_a_button_that_opens_a_section_is_its_label(page, markdown):
    assert markdown_of(page, "html", full_page=True) == markdown + "\n"
