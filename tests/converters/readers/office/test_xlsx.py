import base64
import io
import re
from datetime import datetime

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.worksheet.table import Table

from archiver.model.errors import ConversionError
from tests.support.containers import ole_file, unzipped, zipped
from tests.support.converting import draft_of, markdown_of

SHEET = "xl/worksheets/sheet1.xml"
TIES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
FRUIT = [["fruit", "n"], ["fig", 1]]
FRUIT_TABLE = "| fruit | n |\n| --- | --- |\n| fig | 1 |\n"


def sheet_of(rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def saved(sheet):
    file = io.BytesIO()
    sheet.parent.save(file)
    return file.getvalue()


def shown(sheet, url=""):
    data = sheet if isinstance(sheet, bytes) else saved(sheet)
    return markdown_of(data, "xlsx", url).removeprefix("## Sheet\n\n")


def with_cells(xml):
    members = unzipped(saved(sheet_of(FRUIT)))
    members[SHEET] = re.sub(
        "<sheetData>.*</sheetData>", f"<sheetData>{xml}</sheetData>", members[SHEET].decode()
    )
    return members


def add_parts(members, listing, parts):
    """`parts` gives each kind of relationship its target and content."""
    ties = members.get(listing, b"<Relationships></Relationships>").decode()
    for kind, (name, content) in parts.items():
        members[name] = content
        ties = ties.replace(
            "</Rel", f'<Relationship Id="{kind}" Type="{TIES}/{kind}" Target="/{name}"/></Rel'
        )
    members[listing] = ties


@pytest.mark.parametrize("is_1904", [False, True])
def test_cells_are_shown_as_the_spreadsheet_shows_them(is_1904):
    day = datetime(2024, 3, 15)
    sheet = sheet_of([list("abcdefg"), [0.155, 501, 1234.5, day, day, True, "#DIV/0!"]])
    for cell, code in zip(sheet[2], ["0.0%", "00000", '"£"#,##0.00', "d mmm yyyy", "mm-dd-yy"], strict=False):
        cell.number_format = code
    if is_1904:
        sheet.parent.epoch = MAC_EPOCH
    assert shown(sheet).splitlines()[2:] == [
        "| 15.5% | 00501 | £1,234.50 | 15 Mar 2024 | 2024-03-15 | TRUE | #DIV/0! |"
    ]


def test_each_sheet_is_a_section_and_a_hidden_one_is_marked():
    sheet = sheet_of(FRUIT)
    other = sheet.parent.create_sheet("Old prices")
    other.sheet_state = "hidden"
    other["XFD1048576"] = "far"
    assert shown(sheet) == f"{FRUIT_TABLE}\n## Old prices (hidden)\n\n| far |\n| --- |\n"


def test_the_properties_become_metadata():
    sheet = sheet_of(FRUIT)
    properties = sheet.parent.properties
    properties.title, properties.creator, properties.created = "Harvest", "Ada Sample", datetime(2024, 5, 6)
    metadata = draft_of(saved(sheet), "xlsx").metadata
    assert (metadata.title, metadata.author, metadata.date) == ("Harvest", "Ada Sample", "2024-05-06")


def test_merges_put_each_value_under_its_headings():
    sheet = sheet_of(
        [["Harvest"], ["fruit", "2023", None], [None, "low", "high"], ["fig", 1, 2], [None, 3, 4]]
    )
    for area in ["A1:C1", "A2:A3", "B2:C2", "A4:A5"]:
        sheet.merge_cells(area)
    assert shown(sheet) == (
        "Harvest\n\n| fruit | 2023 low | 2023 high |\n| --- | --- | --- |\n| fig | 1 | 2 |\n| fig | 3 | 4 |\n"
    )


def test_bold_rows_and_declared_tables_are_headers():
    sheet = sheet_of([["a", "b"], ["c", "d"], [], ["e", "f"], ["g", "h"], ["1", "2"], [3, 4]])
    sheet["A4"].font = sheet["B4"].font = Font(bold=True)
    sheet.add_table(Table(displayName="Last", ref="A6:B7"))
    tables = [f"| {a} | {b} |\n| --- | --- |\n| {c} | {d} |\n" for a, b, c, d in ["abcd", "efgh", "1234"]]
    assert shown(sheet) == "\n".join(tables)


def test_superscripts_and_struck_values_keep_their_meaning():
    million = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "6"))
    sheet = sheet_of([["a", "b"], [million, 5]])
    sheet["B2"].font = Font(strike=True)
    assert shown(sheet).splitlines()[2:] == ["| 10<sup>6</sup> | ~~5~~ |"]


def test_links_lead_to_pages_and_to_other_sheets():
    sheet = sheet_of([list("abcd"), ["near", "inside", '=HYPERLINK("https://example.org/","far")', "script"]])
    sheet.parent.create_sheet("Q1 & Q2")
    sheet["A2"].hyperlink, sheet["B2"].hyperlink = "../a.html", "#'Q1 & Q2'!A1"
    sheet["D2"].hyperlink = "javascript:go()"
    assert shown(sheet, "https://example.com/x/y/book.xlsx").splitlines()[2] == (
        "| [near](https://example.com/x/a.html) | [inside](#q1--q2) | [far](https://example.org/) | script |"
    )


def test_comments_are_footnotes_or_follow_the_table_if_their_cell_is_empty():
    sheet = sheet_of(FRUIT)
    sheet["B2"].comment, sheet["F9"].comment = Comment("Ada:\nToo few", "Ada"), Comment("Fill in", "Bo")
    assert shown(sheet) == (
        "| fruit | n |\n| --- | --- |\n| fig | 1[^1] |\n\n"
        "Comment by Bo: Fill in\n\n[^1]: Comment by Ada: Too few\n"
    )


def test_a_thread_replaces_the_note_that_stands_in_for_it():
    sheet = sheet_of(FRUIT)
    sheet["B2"].comment = Comment("This program cannot show threads", "tc={1}")
    members = unzipped(saved(sheet))
    thread = '<all><c ref="B2" personId="1"><text>Sure?</text></c><c ref="B2"><text>Yes</text></c></all>'
    people = '<all><person id="1" displayName="Ada"/></all>'
    add_parts(members, "xl/worksheets/_rels/sheet1.xml.rels", {"threadedComment": ("t.xml", thread)})
    add_parts(members, "xl/_rels/workbook.xml.rels", {"person": ("p.xml", people)})
    assert shown(zipped(members)).endswith("[^1]: Comment by Ada: Sure?\n\n    Comment: Yes\n")


def test_pictures_chart_titles_and_margins_follow_the_cells():
    sheet, chart = sheet_of(FRUIT), BarChart()
    chart.title = "Yield"
    chart.add_data(Reference(sheet, 2, 1, 2, 2))
    sheet.add_chart(chart, "D9")
    sheet.add_image(Image(io.BytesIO(PIXEL)), "D1")
    sheet.oddFooter.left.text, sheet.oddFooter.right.text = "&BDraft", "Page &P of &N"
    data = saved(sheet)
    ((name, picture),) = draft_of(data, "xlsx").assets.items()
    assert picture.read() == PIXEL
    assert re.sub(rf"\([^(]*{name}\)", "(file)", shown(data)) == (
        f"{FRUIT_TABLE}\n![Picture](file)\n\n**Yield**\n\n---\n\nDraft\n"
    )


def test_a_picture_may_be_the_value_of_a_cell():
    members = with_cells('<row><c t="e" vm="1"><v>#VALUE!</v></c></row>')
    parts = {
        "sheetMetadata": ("m.xml", '<m><rvb i="0"/><valueMetadata><bk><rc v="0"/></bk></valueMetadata></m>'),
        "rdRichValue": ("v.xml", '<all><rv s="0"><v>0</v><v>A fig</v></rv></all>'),
        "rdRichValueStructure": (
            "s.xml",
            '<all><s><k n="_rvRel:LocalImageIdentifier"/><k n="Text"/></s></all>',
        ),
        "richValueRel": ("r.xml", f'<all xmlns:r="{TIES}"><rel r:id="image"/></all>'),
    }
    add_parts(members, "xl/_rels/workbook.xml.rels", parts)
    add_parts(members, "_rels/r.xml.rels", {"image": ("fig.png", PIXEL)})
    assert re.fullmatch(r"\| !\[A fig\]\(\S+\.png\) \|\n\| --- \|\n", shown(zipped(members)))


def test_a_formula_shows_its_stored_value_or_else_itself():
    members = with_cells(
        '<row><c r="A1"><f>1+1</f><v>2</v></c><c r="B1" t="str"><f>""</f><v/></c>'
        '<c r="C1"><f t="shared" si="0">A1+1</f></c><c r="D1"><f t="shared" si="0"/><v/></c></row>'
    )
    assert shown(zipped(members)).splitlines()[2:] == ["| 2 | =A1+1 | =B1+1 |"]


def test_cells_need_no_addresses_and_may_escape_characters():
    members = with_cells('<row><c t="inlineStr"><is><t>a_x000D_b _xD83D__xDE00_</t></is></c></row>')
    assert shown(zipped(members)) == "| a<br>b 😀 |\n| --- |\n"


def test_a_strict_workbook_reads_like_any_other():
    usual, strict = (
        rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006",
        rb"http://purl.oclc.org/ooxml/\1",
    )
    members = unzipped(saved(sheet_of(FRUIT)))
    assert shown(zipped({name: re.sub(usual, strict, data) for name, data in members.items()})) == FRUIT_TABLE


def test_a_damaged_sheet_is_named_and_the_others_are_kept():
    sheet = sheet_of(FRUIT)
    sheet.parent.create_sheet("Lost")
    members = unzipped(saved(sheet))
    del members["xl/worksheets/sheet2.xml"]
    assert shown(zipped(members)) == f"{FRUIT_TABLE}\n## Lost\n"
    assert draft_of(zipped(members), "xlsx").warnings == [
        'sheet "Lost" could not be read: xl/worksheets/sheet2.xml is missing'
    ]


def test_a_senseless_cell_is_named_and_the_others_are_kept():
    data = zipped(
        with_cells('<row><c t="s"><v>99</v></c><c><v>1</v></c></row><row><c/><c><v>2</v></c></row>')
    )
    assert shown(data) == "|  |\n| --- |\n| 1 |\n| 2 |\n"
    assert draft_of(data, "xlsx").warnings == [
        'some cells of sheet "Sheet" could not be read: the first is in row 1'
    ]


def test_an_encrypted_workbook_is_refused_as_such():
    with pytest.raises(ConversionError, match="encrypted"):
        shown(ole_file("EncryptedPackage"))


def test_a_merged_heading_does_not_make_the_first_record_a_header():
    sheet = sheet_of([["name", None, "role"], ["Ada", "Sample", "cook"], ["Bo", "Sample", "host"]])
    sheet.merge_cells("A1:B1")
    assert shown(sheet).splitlines()[::2] == ["| name |  | role |", "| Ada | Sample | cook |"]


@pytest.mark.parametrize(("recalculates", "expected"), [(b"1", "| =1+1 |"), (b"0", "| 0 |")])
def test_a_stored_zero_counts_only_if_it_was_calculated(recalculates, expected):
    members = with_cells("<row><c><f>1+1</f><v>0</v></c></row>")
    members["xl/workbook.xml"] = re.sub(rb'(?<=fullCalcOnLoad=")1', recalculates, members["xl/workbook.xml"])
    assert expected in shown(zipped(members)).splitlines()


def test_hidden_rows_and_columns_are_kept_and_marked():
    sheet = sheet_of([["Berth", "Fee", "Draft", "Beam"], ["North", 40, 31, 5], ["Closed", 99, 32, 6]])
    sheet.row_dimensions[3].hidden = True
    sheet.column_dimensions.group("C", "D", hidden=True)
    assert shown(sheet) == (
        "| Berth | Fee | Draft (hidden column) | Beam (hidden column) |\n| --- | --- | --- | --- |\n"
        "| North | 40 | 31 | 5 |\n| Closed (hidden row) | 99 | 32 | 6 |\n"
    )
