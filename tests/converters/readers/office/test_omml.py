import pytest
from lxml import etree

from archiver.converters.readers.office.ooxml.omml import formulas
from tests.support.converting import markdown_of
from tests.support.office import docx, xml


def m(tag, *content, **settings):
    properties = "".join(f'<m:{name} m:val="{value}"/>' for name, value in settings.items())
    inside = "".join(
        piece if piece.startswith("<") else f"<m:r><m:t>{piece}</m:t></m:r>" for piece in content
    )
    return f"<m:{tag}><m:{tag}Pr>{properties}</m:{tag}Pr>{inside}</m:{tag}>"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (m("f", m("num", "α"), m("den", "2πr")), r"\frac{\alpha}{2\pi r}"),
        (m("f", m("num", "n"), m("den", "k"), type="noBar"), r"{n \atop k}"),
        (m("sSubSup", m("e", "𝑥"), m("sub", "i"), m("sup", "2")), "x_{i}^{2}"),
        ("<m:r><m:t>𝔼𝑥𝛼</m:t></m:r>", r"𝔼x\alpha"),
        (m("r", '<m:t>a</m:t><w:sym w:font="Symbol" w:char="F0B4"/><m:t>b</m:t>'), r"a\times b"),
        (m("r", "<w:del><m:t>1</m:t></w:del>") + m("r", "<w:ins><m:t>2</m:t></w:ins>"), "2"),
        (m("r", "<m:t>𝒗</m:t>", sty="bi"), r"\boldsymbol{v}"),
        (m("sPre", m("sub", "6"), m("sup", "14"), m("e", "C")), "{}_{6}^{14}C"),
        (m("rad", m("deg", "3"), m("e", "x")), r"\sqrt[3]{x}"),
        (m("nary", m("sub", "i"), m("sup"), m("e", "x"), chr="∑"), r"\sum_{i}{x}"),
        (m("nary", m("e", "x")), r"\int{x}"),
        (m("d", m("e", "a"), m("e", "b"), begChr="{", endChr=""), r"\left\{a|b\right."),
        (
            m("func", m("fName", m("limLow", m("e", "lim"), m("lim", "n→∞"))), m("e", "x")),
            r"\lim_{n\rightarrow\infty}{x}",
        ),
        (m("acc", m("e", "v"), chr="\u20d7") + m("bar", m("e", "z"), pos="top"), r"\vec{v}\overline{z}"),
        (m("limLow", m("e", m("groupChr", m("e", "x"))), m("lim", "n")), r"\underbrace{x}_{n}"),
        (
            m("m", m("mr", m("e", "1"), m("e", "2")), m("mr", m("e", "3"))),
            r"\begin{matrix}1 & 2 \\ 3\end{matrix}",
        ),
        (m("eqArr", m("e", "a&amp;=b"), m("e", "c")), r"\begin{aligned}a&=b \\ c\end{aligned}"),
        (
            m("r", "<m:t>5% of</m:t>", nor="1") + m("r", "<m:t>R</m:t>", scr="double-struck"),
            r"\text{5\% of}\mathbb{R}",
        ),
    ],
)
def test_each_structure_has_its_tex(source, expected):
    assert [formula.text for formula in formulas(etree.fromstring(xml("m:oMath", source)))] == [expected]


def test_a_formula_stands_in_its_line_or_on_its_own():
    body = (
        f"<w:p><w:r><w:t>Let </w:t></w:r>{m('oMath', 'x')}</w:p><w:p>{m('oMathPara', m('oMath', 'y'))}</w:p>"
    )
    assert markdown_of(docx(body), "docx") == "Let $x$\n\n$$y$$\n"


def test_a_formula_shows_in_a_run_and_in_a_fields_result_but_not_in_its_instruction():
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    holders = [
        f"<w:r>{m('oMath', 'a')}</w:r>",
        f'<w:fldSimple w:instr="REF one">{m("oMath", "b")}</w:fldSimple>',
        mark("begin") + m("oMath", "c") + mark("separate") + m("oMath", "c") + mark("end"),
    ]
    body = "".join(f"<w:p>{holder}</w:p>" for holder in holders)
    assert markdown_of(docx(body), "docx") == "$a$\n\n$b$\n\n$c$\n"
