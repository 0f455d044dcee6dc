import re

import pytest

from archiver.model.errors import ConversionError
from tests.support.containers import unzipped, zipped
from tests.support.converting import draft_of, markdown_of
from tests.support.office import PNG, PNG_SRC, docx, xml


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, properties=""):
    runs = "".join(piece if piece.startswith("<") else run(piece) for piece in content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def styled(text, style):
    return paragraph(text, properties=f'<w:pStyle w:val="{style}"/>')


def item(text, list_id=1, level=0):
    return paragraph(
        text, properties=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    )


def level(depth, style, text, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/>{more}</w:lvl>'
    )


def numbering(*lists, more=""):
    return xml(
        "w:numbering",
        "".join(
            f'<w:abstractNum w:abstractNumId="{number}">{levels}</w:abstractNum>'
            f'<w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'
            for number, levels in enumerate(lists, 1)
        )
        + more,
    )


def style(style_id, name, content=""):
    return f'<w:style w:styleId="{style_id}"><w:name w:val="{name}"/>{content}</w:style>'


def field(instruction, result=None, form=""):
    def mark(kind, content=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{content}</w:fldChar></w:r>'

    shown = "" if result is None else mark("separate") + result
    return mark("begin", form) + f"<w:r><w:instrText>{instruction}</w:instrText></w:r>" + shown + mark("end")


def cell(content, properties=""):
    content = content if content.startswith("<") else paragraph(content)
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def table(*rows):
    cells = ("".join(one if one.startswith("<") else cell(one) for one in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def drawing(content, description=""):
    return (
        f'<w:r><w:drawing><wp:inline><wp:docPr descr="{description}"/>{content}</wp:inline></w:drawing></w:r>'
    )


def read(*body, url="", **parts):
    return markdown_of(docx("".join(body), **parts), "docx", url)


def test_text_is_as_word_shows_it():
    ruby = f"<w:r><w:ruby><w:rt>{run('さぎ')}</w:rt><w:rubyBase>{run('鷺')}</w:rubyBase></w:ruby></w:r>"
    assert read(
        paragraph("e", "<w:r><w:noBreakHyphen/></w:r>", "mail hy", "<w:r><w:softHyphen/></w:r>", "phen"),
        paragraph(
            '<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>', run(" a", '<w:rFonts w:ascii="Symbol"/>')
        ),
        paragraph(ruby),
        paragraph("10", run("6", '<w:vertAlign w:val="superscript"/>'), run(" secret", "<w:vanish/>")),
    ) == ("e‑mail hyphen\n\n✓ α\n\n鷺(さぎ)\n\n10<sup>6</sup>\n")


def test_styles_give_headings_by_name_by_descent_and_by_outline_level():
    styles = (
        style("T", "Title")
        + style("berschrift2", "heading 2", "<w:rPr><w:b/></w:rPr>")
        + style("Mine", "Mine", '<w:basedOn w:val="berschrift2"/>')
        + style("Deep", "Deep", '<w:pPr><w:outlineLvl w:val="7"/></w:pPr>')
        + style("Not", "Not", '<w:basedOn w:val="Deep"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr>')
        + style("Loop", "Loop", '<w:basedOn w:val="Loop"/>')
    )
    body = [styled(name, name) for name in ["T", "berschrift2", "Mine", "Deep", "Not", "Loop"]]
    assert read(*body, styles=xml("w:styles", styles)) == (
        "# T\n\n## berschrift2\n\n## Mine\n\n###### Deep\n\nNot\n\nLoop\n"
    )


def test_emphasis_within_an_italic_style_stands_upright():
    styles = style("Q", "Quote", "<w:rPr><w:i/></w:rPr>") + style("E", "Emphasis", "<w:rPr><w:i/></w:rPr>")
    quote = paragraph("so ", run("very", '<w:rStyle w:val="E"/>'), properties='<w:pStyle w:val="Q"/>')
    assert read(quote, styles=xml("w:styles", styles)) == "> *so* very\n"


def test_lettered_and_composite_numbers_nest_and_keep_their_labels():
    levels = level(0, "decimal", "%1.") + level(1, "decimal", "%1.%2.") + level(2, "lowerLetter", "%3)")
    body = item("one"), item("sub", level=1), item("leaf", level=2), item("two"), item("again", level=1)
    assert read(*body, numbering=numbering(levels)) == (
        "1. one\n   - 1.1. sub\n     - a) leaf\n2. two\n   - 2.1. again\n"
    )


def test_lists_of_one_definition_count_on_unless_one_restarts():
    more = (
        '<w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>'
        '<w:num w:numId="3"><w:abstractNumId w:val="1"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
    )
    body = item("a"), paragraph("pause"), item("b", 2), paragraph("pause"), item("c", 3), item("d", 3)
    assert read(*body, numbering=numbering(level(0, "decimal", "%1."), more=more)) == (
        "1. a\n\npause\n\n2. b\n\npause\n\n7. c\n8. d\n"
    )


def test_a_list_that_is_indented_further_nests_though_its_level_is_the_same():
    lists = (level(0, "bullet", "•", f'<w:pPr><w:ind w:left="{indent}"/></w:pPr>') for indent in (360, 720))
    assert (
        read(item("out"), item("in", 2), item("out"), numbering=numbering(*lists)) == "- out\n  - in\n- out\n"
    )


def test_a_heading_shows_the_number_that_its_style_gives():
    styles = style("H2", "heading 2", '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>')
    levels = level(0, "upperRoman", "%1") + level(1, "decimal", "%1.%2", '<w:pStyle w:val="H2"/>')
    assert (
        read(styled("Scope", "H2"), styles=xml("w:styles", styles), numbering=numbering(levels))
        == "## I.1 Scope\n"
    )


def test_values_stay_under_their_headings_in_a_table_with_merged_cells():
    rows = (
        ["kind", "colour", "cups"],
        [cell("tea", '<w:vMerge w:val="restart"/>'), "green", "1"],
        [cell("", "<w:vMerge/>"), "black", "2"],
        [cell("all", '<w:gridSpan w:val="2"/>'), "3"],
        ['<w:trPr><w:gridBefore w:val="2"/></w:trPr>', "4"],
        ["<w:trPr><w:del/></w:trPr>", "deleted"],
    )
    assert read(table(*rows)) == (
        "| kind | colour | cups |\n| --- | --- | --- |\n"
        "| tea | green | 1 |\n| tea | black | 2 |\n| all |  | 3 |\n|  |  | 4 |\n"
    )


def test_a_title_across_a_table_is_text_and_a_lone_cell_is_no_table():
    inner = table([cell("Prices", '<w:gridSpan w:val="2"/>')], ["item", "cost"], ["fig", "2"])
    assert read(table([cell(inner)])) == "Prices\n\n| item | cost |\n| --- | --- |\n| fig | 2 |\n"


def test_tracked_changes_are_accepted():
    joined = paragraph("One ", f"<w:del>{run('old ')}</w:del>", properties="<w:rPr><w:del/></w:rPr>")
    rest = paragraph(f"<w:ins>{run('new ')}</w:ins><w:moveFrom>{run('away ')}</w:moveFrom>", "line")
    assert read(joined, rest) == "One new line\n"


def test_content_controls_give_their_content():
    def control(content):
        return (
            f"<w:sdt><w:sdtPr><w:alias w:val='name'/></w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"
        )

    assert read(control(paragraph("Dear ", control(run("Ada")))), table(["a", control(cell("b"))])) == (
        "Dear Ada\n\n| a | b |\n| --- | --- |\n"
    )


def test_fields_show_their_results():
    nested = field("IF 1 = 1", run("yes")).replace(
        "</w:instrText></w:r>", "</w:instrText></w:r>" + field("X", run("no"))
    )
    menu = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="tea"/><w:listEntry w:val="milk"/></w:ddList>'
    assert read(
        paragraph(field(r'HYPERLINK "https://example.com/a" \l "b" \o "tip"', run("link"))),
        paragraph(
            nested, " ", f'<w:fldSimple w:instr="DATE">{run("May")}</w:fldSimple>', field('XE "index"')
        ),
        paragraph(
            field("FORMCHECKBOX", form="<w:checkBox><w:checked/></w:checkBox>"),
            field("FORMDROPDOWN", form=menu),
        ),
        paragraph(field(r'SYMBOL 179 \f "Symbol"')),
    ) == ("[link](https://example.com/a#b)\n\nyes May\n\n☒milk\n\n≥\n")


def test_links_are_resolved_and_script_links_become_text():
    links = {"near": "../b c.html", "script": "javascript:go()"}
    body = (paragraph(f'<w:hyperlink r:id="{name}">{run(name)}</w:hyperlink>') for name in links)
    assert read(*body, links=links, url="https://example.com/x/y/a.docx") == (
        "[near](https://example.com/x/b%20c.html)\n\nscript\n"
    )


def test_a_table_of_contents_is_a_list_of_links_to_its_headings():
    entry = f'<w:hyperlink w:anchor="_Toc1">{run("Limits")}<w:r><w:tab/></w:r>{run("7")}</w:hyperlink>'
    heading = '<w:bookmarkStart w:name="_Toc1"/>' + styled("Limits", "Heading1")
    contents = paragraph(entry, properties='<w:pStyle w:val="C"/>')
    assert (
        read(contents, heading, styles=xml("w:styles", style("C", "toc 1")))
        == "- [Limits … 7](#limits)\n\n# Limits\n"
    )


def test_notes_and_comments_are_footnotes_even_if_one_cites_itself():
    def cite(kind):
        return f'<w:r><w:{kind}Reference w:id="2"/></w:r>'

    parts = {
        f"{kind}s": xml(
            f"w:{kind}s", f'<w:{kind} w:id="2" w:author="Bo">{paragraph(kind, cite(kind))}</w:{kind}>'
        )
        for kind in ("footnote", "endnote", "comment")
    }
    assert read(paragraph("a", cite("footnote"), " b", cite("endnote"), " c", cite("comment")), **parts) == (
        "a[^1] b[^2] c[^3]\n\n[^1]: footnote\n\n[^2]: endnote\n\n[^3]: Comment by Bo: comment\n"
    )


def test_a_text_box_is_read_once_after_its_paragraph():
    box = f"<w:txbxContent>{paragraph('boxed')}</w:txbxContent>"
    both = (
        f"<w:r><mc:AlternateContent><mc:Choice><w:drawing>{box}</w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )
    assert read(paragraph("be", both, "side")) == "beside\n\nboxed\n"


def test_an_image_is_saved_and_a_bare_drawing_gives_its_description():
    body = paragraph(drawing('<a:blip r:embed="image"/>', "A map")) + paragraph(drawing("", "An arrow"))
    data = docx(body, image=("map.PNG", PNG))
    assert markdown_of(data, "docx") == f"![A map]({PNG_SRC})\n\nAn arrow\n"
    assert [asset.read() for asset in draft_of(data, "docx").assets.values()] == [PNG]


def test_an_old_kind_of_picture_keeps_its_link():
    shape = '<v:shape alt="A map" href="https://example.com/map"><v:imagedata r:id="image"/></v:shape>'
    data = docx(paragraph(f"<w:r><w:pict>{shape}</w:pict></w:r>"), image=("map.png", PNG))
    assert markdown_of(data, "docx") == f"[![A map]({PNG_SRC})](https://example.com/map)\n"


def test_only_the_headers_that_are_shown_follow_the_text():
    references = '<w:footerReference w:type="first" r:id="footer"/><w:headerReference r:id="header"/>'
    section = f"<w:sectPr>{references}</w:sectPr>"
    header = paragraph("Marsh Society") + paragraph("Page ", field("PAGE", run("3")))
    assert read(
        paragraph("Text", properties=section),
        section,
        header=xml("w:hdr", header),
        footer=xml("w:ftr", paragraph("off")),
    ) == ("Text\n\n---\n\nMarsh Society\n")


def test_an_imported_page_is_merged_in():
    page = ("chunk.html", b"<html><body><h2>Imported</h2><p>text</p></body></html>")
    assert (
        read(paragraph("Own"), '<w:altChunk r:id="aFChunk"/>', aFChunk=page) == "Own\n\n## Imported\n\ntext\n"
    )


@pytest.mark.parametrize(
    "content_type",
    [
        "application/vnd.ms-word.document.macroEnabled.main+xml",
        "application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml",
    ],
)
def test_macro_documents_and_templates_are_read(content_type):
    assert read(paragraph("text"), content_type=content_type) == "text\n"


def test_a_strict_document_is_read():
    transitional = rb"http://schemas.openxmlformats.org/(wordprocessingml|officeDocument)/2006/"
    members = unzipped(docx(item("text"), numbering=numbering(level(0, "decimal", "%1."))))
    strict = {
        name: re.sub(transitional, rb"http://purl.oclc.org/ooxml/\1/", data) for name, data in members.items()
    }
    assert markdown_of(zipped(strict), "docx") == "1. text\n"


def test_lost_parts_are_named_and_the_rest_is_kept():
    body = paragraph(
        "text ", '<w:r><w:footnoteReference w:id="1"/></w:r>', drawing('<a:blip r:embed="image"/>', "map")
    )
    members = unzipped(docx(body, footnotes="<w:footnotes", image=("map.png", PNG)))
    del members["word/map.png"]
    footnotes, image = draft_of(zipped(members), "docx").warnings
    assert markdown_of(zipped(members), "docx") == "text map\n"
    assert footnotes.startswith("the footnotes could not be read: word/footnotes.xml is not well-formed")
    assert image == "an image could not be read: word/map.png is missing"


def test_a_damaged_body_is_an_error_that_names_it():
    with pytest.raises(ConversionError, match=r"^the file is damaged: word/document\.xml is not well-formed"):
        read("<w:p>")


def test_an_entity_is_never_fetched(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    members = unzipped(docx(paragraph("a", "&e;", "b")))
    declaration = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'.encode()
    members["word/document.xml"] = declaration + members["word/document.xml"]
    assert markdown_of(zipped(members), "docx") == "ab\n"


def test_a_master_document_links_to_its_parts():
    assert read(paragraph('<w:subDoc r:id="one"/>'), links={"one": "one.docx"}) == "[one.docx](one.docx)\n"


def test_a_field_that_never_ends_hides_nothing_past_its_paragraph():
    begin = '<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>XE "heron"</w:instrText></w:r>'
    assert read(paragraph("One", begin), paragraph("Two", field("PAGE", run("3")))) == "One\n\nTwo\n"


def test_a_link_lands_on_a_bookmark_between_cells():
    link = paragraph(f'<w:hyperlink w:anchor="sums">{run("See")}</w:hyperlink>')
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in "ab")
    assert read(link, f'<w:tbl><w:tr><w:bookmarkStart w:name="sums"/>{cells}</w:tr></w:tbl>') == (
        '[See](#sums)\n\n| <a id="sums"></a>a | b |\n| --- | --- |\n'
    )
