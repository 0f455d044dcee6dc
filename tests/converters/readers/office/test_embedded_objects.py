"""What another program would show or play is named in a warning, in every format."""

import io
import struct

import openpyxl
import pptx as python_pptx
import pytest

from archiver.converters.readers.office.legacy.compound import Compound
from tests.support.containers import ole_file, unzipped, zipped
from tests.support.converting import draft_of, markdown_of
from tests.support.office import FIXTURES, docx, odf

OBJECT = "an embedded object is not converted; only its picture, if any, is kept"
MEDIA = "an embedded video or sound is not saved"


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def framed(content):
    return odf(f"<text:p>a <draw:frame>{content}</draw:frame></text:p>")


def test_in_a_word_file():
    held = '<OLEObject xmlns="urn:schemas-microsoft-com:office:office" ProgID="Equation.3"/>'
    assert draft_of(docx(f"<w:p><w:r><w:object>{held}</w:object></w:r></w:p>"), "docx").warnings == [OBJECT]


def test_in_rtf_whose_result_is_kept():
    data = r"{\rtf1 a {\object\objemb{\*\objdata 0105}{\result b}}}"
    assert (markdown_of(data, "rtf"), draft_of(data, "rtf").warnings) == ("a b\n", [OBJECT])


def test_on_a_slide():
    deck = python_pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_ole_object(io.BytesIO(b"cells"), "Excel.Sheet.12", 0, 0, 9, 9)
    shapes.add_movie(io.BytesIO(b"frames"), 0, 10, 9, 9, mime_type="video/mp4")
    assert draft_of(saved(deck), "pptx").warnings == [OBJECT, MEDIA]


@pytest.mark.parametrize(("kind", "warning"), [(4044, OBJECT), (4100, MEDIA)])
def test_in_a_binary_presentation(kind, warning):
    link = struct.pack("<HH", 0xF, 4055)
    data = (FIXTURES / "talk.ppt").read_bytes().replace(link, struct.pack("<HH", 0xF, kind))
    assert draft_of(data, "ppt").warnings == [warning]


def test_on_a_sheet():
    members, sheet = unzipped(saved(openpyxl.Workbook())), "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace(
        b"</worksheet>", b"<oleObjects><oleObject/></oleObjects></worksheet>"
    )
    assert draft_of(zipped(members), "xlsx").warnings == [OBJECT]


@pytest.mark.parametrize(
    ("path", "is_object"),
    [
        (("ObjectPool", "Equation Native"), True),
        (("MBD0001", "Package"), True),
        (("ObjectPool", "\x03OCXNAME"), False),
        (("Macros", "PROJECT"), False),
    ],
)
def test_in_a_compound_file_where_controls_and_macros_do_not_count(path, is_object):
    data = bytearray(ole_file(*path))
    # Make the first stream a folder that holds the second.
    struct.pack_into("<BB3I", data, 1024 + 128 + 66, 1, 1, 0xFFFFFFFF, 0xFFFFFFFF, 2)
    assert Compound(bytes(data)).holds_objects is is_object


@pytest.mark.parametrize(("tag", "warning"), [("object-ole", OBJECT), ("plugin", MEDIA)])
def test_in_an_opendocument_file(tag, warning):
    assert draft_of(framed(f'<draw:{tag} xlink:href="./Held"/>'), "odt").warnings == [warning]


def test_a_film_on_the_web_is_a_link_and_no_loss():
    data = framed('<draw:plugin xlink:href="https://example.com/v"/><svg:title>Film</svg:title>')
    assert markdown_of(data, "odt") == "a [Film](https://example.com/v)\n"
    assert draft_of(data, "odt").warnings == []
