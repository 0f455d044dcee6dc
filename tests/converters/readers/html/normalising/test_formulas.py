import pytest

from tests.support.converting import markdown_of


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ("a <math><msup><mi>x</mi><mn>2</mn></msup></math>", "a $x^{2}$"),
        (
            'a <span class="katex"><span class="katex-mathml"><math><semantics><mi>x</mi>'
            '<annotation encoding="application/x-tex">x^2</annotation></semantics></math></span>'
            '<span class="katex-html">x2</span></span>',
            "a $x^2$",
        ),
        (
            '<span class="katex-display"><span class="katex"><math><semantics><mi>x</mi>'
            '<annotation encoding="application/x-tex">x^2</annotation></semantics></math>'
            "x2</span></span>",
            "$$x^2$$",
        ),
        (
            "a <mjx-container><mjx-math>x2</mjx-math><mjx-assistive-mml><math><semantics><mi>"
            'x</mi><annotation encoding="application/x-tex">x^2</annotation></semantics></math>'
            "</mjx-assistive-mml></mjx-container>",
            "a $x^2$",
        ),
        (
            'a <span class="mwe-math-element"><span style="display: none"><math><semantics><mi>'
            'x</mi><annotation encoding="application/x-tex">x^2</annotation></semantics></math>'
            '</span><img src="x.svg"></span>',
            "a $x^2$",
        ),
        (
            '<span class="MathJax_Preview">x2</span><script type="math/tex; mode=display">x<2</script>',
            "$$x< 2$$",
        ),
        ('a <span class="math">\\(x_1\\)</span>', "a $x_1$"),
        ('<div class="math"><span class="eqno">(1)</span>\\[x_1\\]</div>', "(1)\n\n$$x_1$$"),
        ('a <img class="math" src="x.png" alt="x_1">', "a $x_1$"),
        (
            '<script src="mathjax.js"></script><p>a \\(x\\) <b>b</b> \\(y\\) c \\(z\\) <code>\\(d\\)</code>',
            "a $x$ **b** $y$ c $z$ `\\(d\\)`",
        ),
    ],
)
def test_formulas_become_tex_once(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ("<p>find \\( -name a \\)", "find \\\\( -name a \\\\)"),
    ],
)
def test_without_a_typesetter_delimiters_are_text(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"
