import pytest
from lxml import etree

from archiver.converters.readers.mathml import to_tex

X, TWO = "<mi>x</mi>", "<mn>2</mn>"
ROW = f"<mtr><mtd>{X}</mtd><mtd>{TWO}</mtd></mtr>"


@pytest.mark.parametrize("namespace", ["", 'xmlns="http://www.w3.org/1998/Math/MathML"'])
@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        (f"<mi>α</mi>{X}<mo>≤</mo><mi>sin</mi><mo>&#x2061;</mo>{X}", r"\alpha x\leq\sin x"),
        (
            f"<mfrac>{X}<msqrt>{TWO}</msqrt></mfrac><mroot>{X}<mn>3</mn></mroot>",
            r"\frac{x}{\sqrt{2}}\sqrt[3]{x}",
        ),
        (f"<msup><msub>{X}{TWO}</msub>{TWO}</msup>", "{x_{2}}^{2}"),
        (f"<munderover><mo>∑</mo>{X}{TWO}</munderover>", r"\sum_{x}^{2}"),
        (f"<mover>{X}<mo>^</mo></mover><munder>{X}{TWO}</munder>", r"\hat{x}\underset{2}{x}"),
        (f'<mfenced open="{{" close="">{X}{TWO}</mfenced>', r"\left\{x,2\right."),
        (
            f"<mo>[</mo><mtable>{ROW}{ROW}</mtable><mo>]</mo>",
            r"\left[\begin{matrix}x & 2 \\ x & 2\end{matrix}\right]",
        ),
        (f"<mmultiscripts>{X}<mprescripts/><none/>{TWO}</mmultiscripts>", "{}^{2}x"),
        (
            '<mtext>if 5% </mtext><mi mathvariant="bold">v</mi><mi>area</mi>',
            r"\text{if 5\% }\mathbf{v}\mathrm{area}",
        ),
        (f'<semantics>{X}<annotation encoding="application/x-tex">y^2</annotation></semantics>', "y^2"),
        (f'<semantics>{X}<annotation encoding="StarMath 5.0">y</annotation></semantics>', "x"),
        (f"<mfrac>{X}</mfrac><unknown>{TWO}</unknown>", "x2"),
    ],
)
def test_mathml_becomes_tex(namespace, mathml, tex):
    assert to_tex(etree.fromstring(f"<math {namespace}>{mathml}</math>")) == tex
