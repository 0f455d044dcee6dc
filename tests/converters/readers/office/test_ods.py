import pytest

from archiver.model.errors import ConversionError
from tests.support.containers import zipped
from tests.support.converting import draft_of, markdown_of

OASIS = "urn:oasis:names:tc:opendocument:xmlns"
NAMES = (
    " ".join(f'xmlns:{name}="{OASIS}:{name}:1.0"' for name in ["office", "table", "text", "style"])
    + f' xmlns:draw="{OASIS}:drawing:1.0" xmlns:dc="http://purl.org/dc/elements/1.1/"'
    + ' xmlns:xlink="http://www.w3.org/1999/xlink"'
)
STYLES = """
<style:style style:name="hidden" style:family="table">
  <style:table-properties table:display="false"/></style:style>
<style:style style:name="printed" style:family="table" style:master-page-name="Default"/>
<style:style style:name="low" style:family="table-cell">
  <style:text-properties style:text-position="sub"/></style:style>
<style:style style:name="struck" style:family="table-cell">
  <style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="up" style:family="text">
  <style:text-properties style:text-position="super"/></style:style>
"""


def cell(text="", attributes="", before=""):
    paragraph = f"<text:p>{text}</text:p>" if text else ""
    return f"<table:table-cell {attributes}>{before}{paragraph}</table:table-cell>"


def row(*cells, repeats=1):
    content = "".join(one if one.startswith("<table:") else cell(one) for one in cells)
    return f'<table:table-row table:number-rows-repeated="{repeats}">{content}</table:table-row>'


def sheet(*rows, name="Sheet", style=""):
    return f'<table:table table:name="{name}" table:style-name="{style}">{"".join(rows)}</table:table>'


def content(*sheets):
    return (
        f"<office:document-content {NAMES}><office:automatic-styles>{STYLES}</office:automatic-styles>"
        f"<office:body><office:spreadsheet>{''.join(sheets)}</office:spreadsheet></office:body>"
        "</office:document-content>"
    )


def book(*sheets):
    return zipped({"content.xml": content(*sheets)})


def body_lines(*rows):
    """What follows the header of a sheet with two columns."""
    return markdown_of(book(sheet(row("a", "b"), *rows)), "ods").splitlines()[4:]


def test_each_sheet_is_a_section_and_a_hidden_one_is_marked():
    data = book(
        sheet(row("Harvest"), row("fruit", "share"), row("fig", "15,5 %")), sheet(name="Old", style="hidden")
    )
    assert markdown_of(data, "ods") == (
        "## Sheet\n\nHarvest\n\n| fruit | share |\n| --- | --- |\n| fig | 15,5 % |\n\n## Old (hidden)\n"
    )


def test_repeated_values_are_written_out_and_repeated_emptiness_is_not():
    twice, far = (
        cell("7", 'table:number-columns-repeated="2"'),
        cell("", 'table:number-columns-repeated="16382"'),
    )
    assert body_lines(row(twice, far, repeats=2), row(far, repeats=1_048_000)) == ["| 7 | 7 |"] * 2


def test_a_value_repeated_without_end_is_shown_once_with_a_warning():
    draft = draft_of(book(sheet(row(cell("x", 'table:number-columns-repeated="9"'), repeats=10**9))), "ods")
    assert draft.text.read().count(b"x") == 9
    assert draft.warnings == ["a value that is repeated too often is shown once"]


def test_a_merged_value_stands_in_each_of_its_rows():
    tall = cell("fig", 'table:number-rows-spanned="2"')
    assert body_lines(row(tall, "1"), row("<table:covered-table-cell/>", "2")) == [
        "| fig | 1 |",
        "| fig | 2 |",
    ]


def test_a_cell_without_text_shows_its_value_or_else_its_formula():
    value, formula = cell("", 'office:value="2.5"'), cell("", 'table:formula="of:=SUM([.A1:.A2])"')
    assert body_lines(row(value, formula)) == ["| 2.5 | =SUM(A1:A2) |"]


def test_text_keeps_its_lines_scripts_and_links():
    million = cell('10<text:span text:style-name="up">6</text:span>', before="<text:p>about</text:p>")
    links = '<text:a xlink:href="#Sheet.A1">top</text:a> <text:a xlink:href="../a.html">page</text:a>'
    assert body_lines(row(million, links)) == ["| about<br>10<sup>6</sup> | [top](#sheet) [page](a.html) |"]


def test_a_cells_style_may_lower_or_strike_its_value():
    cells = cell("2", 'table:style-name="low"'), cell("3", 'table:style-name="struck"')
    assert body_lines(row(*cells)) == ["| <sub>2</sub> | ~~3~~ |"]


def test_comments_and_text_boxes_are_kept_apart_from_the_value():
    note = "<office:annotation><dc:creator>Ada</dc:creator><text:p>Sure?</text:p></office:annotation>"
    box = "<draw:frame><draw:text-box><text:p>Draft</text:p></draw:text-box></draw:frame>"
    assert body_lines(row(cell("1", before=note), cell("2", before=box))) == [
        *["| 1[^1] | 2 |", "", "Draft", "", "[^1]: Comment by Ada: Sure?"]
    ]


def test_a_footer_is_kept_less_what_every_sheet_has():
    styles = (
        f'<office:document-styles {NAMES}><office:master-styles><style:master-page style:name="Default">'
        "<style:header><text:p><text:sheet-name>???</text:sheet-name></text:p></style:header>"
        "<style:footer><text:p>Sivu <text:page-number>1</text:page-number></text:p><text:p>Draft</text:p>"
        "</style:footer></style:master-page></office:master-styles></office:document-styles>"
    )
    data = zipped({"content.xml": content(sheet(style="printed")), "styles.xml": styles})
    assert markdown_of(data, "ods") == "## Sheet\n\n---\n\nDraft\n"


def test_the_rows_before_damage_are_kept_and_the_loss_is_named():
    xml = content(sheet(row("a", "b"), row("1", "2"), row("lost")))
    data = zipped({"content.xml": xml.partition("lost")[0]})
    assert markdown_of(data, "ods") == "## Sheet\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n"
    (warning,) = draft_of(data, "ods").warnings
    assert warning.startswith("the last cells could not be read: content.xml is not well-formed")


def test_a_file_without_sheets_is_refused():
    with pytest.raises(ConversionError, match="damaged: it has no sheets"):
        markdown_of(book(), "ods")


def test_hidden_rows_and_columns_are_kept_and_marked():
    columns = '<table:table-column/><table:table-column table:visibility="collapse"/>'
    filtered = row("Closed", "99").replace("table:number-rows", 'table:visibility="filter" table:number-rows')
    members = {"content.xml": content(sheet(columns, row("Berth", "Fee"), filtered, row("North", "40")))}
    assert markdown_of(zipped(members), "ods") == (
        "## Sheet\n\n| Berth | Fee (hidden column) |\n| --- | --- |\n"
        "| Closed (hidden row) | 99 |\n| North | 40 |\n"
    )
