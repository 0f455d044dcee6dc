import pytest

from archiver.model.errors import ConversionError
from tests.support.converting import draft_of, markdown_of
from tests.support.office import PNG, PNG_SRC, odf, odf_xml

NUMBERS = (
    '<text:list-style style:name="L">'
    '<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>'
    '<text:list-level-style-number text:level="2" style:num-format="i" text:display-levels="2"/>'
    "</text:list-style>"
)


def p(text):
    return f"<text:p>{text}</text:p>"


def listed(*items, attributes='text:style-name="L"'):
    entries = (
        item if item.startswith("<text:list-") else f"<text:list-item>{item}</text:list-item>"
        for item in items
    )
    return f"<text:list {attributes}>{''.join(entries)}</text:list>"


def row(*cells, attributes=""):
    content = (
        cell if cell.startswith("<") else f"<table:table-cell>{p(cell)}</table:table-cell>" for cell in cells
    )
    return f"<table:table-row {attributes}>{''.join(content)}</table:table-row>"


def embedded(name):
    return p(
        f'<draw:frame><draw:object xlink:href="./{name}"/><draw:image xlink:href="preview.png"/></draw:frame>'
    )


def read(body, styles="", url="", **members):
    return markdown_of(odf(body, styles, **members), "odt", url)


def test_lists_nest_restart_and_go_on():
    first = listed(
        p("a") + listed(p("b"), attributes=""),
        f'<text:list-item text:start-value="2">{p("c")}</text:list-item>',
    )
    second = listed(p("d"), attributes='text:style-name="L" text:continue-numbering="true"')
    assert read(first + p("pause") + second + p("pause") + listed(p("e") + p("more")), NUMBERS) == (
        "1. a\n   - 1.i b\n2. c\n\npause\n\n3. d\n\npause\n\n1. e\n\n   more\n"
    )


def test_headings_show_their_numbers_and_outline_links_land():
    outline = '<text:outline-style><text:outline-level-style style:num-format="A"/></text:outline-style>'
    styles = odf_xml("office:document-styles", f"<office:styles>{outline}</office:styles>")
    body = p('<text:a xlink:href="#1.Big%20birds|outline">see</text:a>') + "<text:h>Big birds</text:h>"
    assert read(body, **{"styles.xml": styles}) == "[see](#a-big-birds)\n\n# A Big birds\n"


def test_hidden_text_is_left_out_and_ruby_is_kept():
    body = (
        f'<text:section text:display="none">{p("section")}</text:section>'
        + p('paragraph<text:hidden-paragraph text:is-hidden="true"/>')
        + p('<text:hidden-text text:is-hidden="true">field</text:hidden-text>shown')
        + p("<text:ruby><text:ruby-base>鷺</text:ruby-base><text:ruby-text>さぎ</text:ruby-text></text:ruby>")
    )
    assert read(body) == "shown\n\n鷺(さぎ)\n"


def test_a_link_counts_the_file_as_a_folder():
    assert read(p('<text:a xlink:href="../b.odt">b</text:a>'), url="https://example.com/x/a.odt") == (
        "[b](https://example.com/x/b.odt)\n"
    )


def test_repeated_cells_repeat_and_endless_empty_ones_cost_nothing():
    twice = f'<table:table-cell table:number-columns-repeated="2">{p("x")}</table:table-cell>'
    padding = row(
        '<table:table-cell table:number-columns-repeated="1024"/>',
        attributes='table:number-rows-repeated="999999"',
    )
    assert (
        read(f"<table:table>{row('a', 'b')}{row(twice)}{padding}</table:table>")
        == "| a | b |\n| --- | --- |\n| x | x |\n"
    )


def test_a_table_that_repeats_its_text_without_end_is_refused():
    endless = row("x", attributes='table:number-rows-repeated="999999999"')
    with pytest.raises(ConversionError, match="a table repeats its cells too often") as raised:
        read(f"<table:table>{endless}</table:table>")
    assert raised.value.kind == "too_large"


def test_formulas_and_charts_are_read_in_place_of_their_previews():
    formula = '<math xmlns="http://www.w3.org/1998/Math/MathML"><mfrac><mi>a</mi><mi>b</mi></mfrac></math>'
    data = f"<chart:title>{p('Nests')}</chart:title>"
    data += f"<table:table>{row('', 'herons')}{row('May', '3')}</table:table>"
    chart = odf_xml(
        "office:document-content",
        f"<office:body><office:chart><chart:chart>{data}</chart:chart></office:chart></office:body>",
    )
    members = {"Object 1/content.xml": formula, "Object 2/content.xml": chart}
    assert read(embedded("Object 1") + embedded("Object 2"), **members) == (
        "$$\\frac{a}{b}$$\n\n**Nests**\n\n|  | herons |\n| --- | --- |\n| May | 3 |\n"
    )


def test_a_lost_object_is_named_and_its_preview_stands_in():
    data = odf(embedded("Object 1"), **{"preview.png": PNG})
    assert markdown_of(data, "odt") == f"![]({PNG_SRC})\n"
    assert draft_of(data, "odt").warnings == [
        "an embedded object could not be read: Object 1/content.xml is missing"
    ]


def test_a_form_shows_its_values():
    forms = (
        '<office:forms><form:form><form:checkbox form:id="c" form:label="Paid" form:current-state="checked"/>'
        "</form:form></office:forms>"
    )
    assert read(forms + p('<draw:control draw:control="c"/>')) == "☒ Paid\n"


def test_a_slide_has_its_footer_and_no_empty_placeholders():
    body = (
        '<presentation:footer-decl presentation:name="f">Marsh</presentation:footer-decl>'
        '<draw:page presentation:use-footer-name="f">'
        '<draw:frame presentation:placeholder="true">'
        f"<draw:text-box>{p('Click here')}</draw:text-box></draw:frame>"
        f"<draw:ellipse><svg:desc>A red ring</svg:desc>{p('Stop')}</draw:ellipse></draw:page>"
    )
    assert markdown_of(odf(body, kind="presentation"), "odp") == "## Slide 1\n\nA red ring\n\nStop\n\nMarsh\n"


@pytest.mark.parametrize(
    "shape", ["<draw:frame><draw:text-box>{}</draw:text-box></draw:frame>", "<draw:rect>{}</draw:rect>"]
)
def test_the_text_of_a_linked_shape_is_a_link(shape):
    body = f'<draw:a xlink:href="https://example.org/">{shape.format("<text:p>Map</text:p>")}</draw:a>'
    assert markdown_of(odf(body), "odt") == "[Map](https://example.org/)\n"
