"""The undocumented parts of pymupdf that we use. Run these before raising its upper bound."""

import os

import pytest

from archiver.converters.readers.pdf import backend
from archiver.converters.readers.pdf.backend import pymupdf
from archiver.model.onnx import offline_on_one_thread
from tests.support.pdfs import Pdf


def reopened(pdf):
    return pymupdf.Document(stream=pdf.data)[0]


def test_link_annotations_give_corners_and_uris():
    pdf = Pdf()
    for y, uri in ((10, "https://example.org/a"), (50, "https://example.org/b")):
        pdf.page.insert_link({"kind": pymupdf.LINK_URI, "from": pymupdf.Rect(5, y, 40, y + 9), "uri": uri})
    assert list(backend.link_annotations(reopened(pdf))) == [
        ((5, 10, 40, 19), "https://example.org/a"),
        ((5, 50, 40, 59), "https://example.org/b"),
    ]


def test_only_a_page_with_an_image_has_xobjects():
    pdf = Pdf().prose(200)
    assert not backend.has_xobjects(reopened(pdf))
    pdf.page.insert_image((0, 0, 9, 9), pixmap=Pdf().page.get_pixmap(dpi=2))
    assert backend.has_xobjects(reopened(pdf))


def test_characters_are_read_band_by_band():
    textpage = Pdf().line(100, "ab").line(200, "cd").page.get_textpage()
    for top, expected in ((195, "cd"), (95, "ab")):
        blocks = backend.characters_between(textpage, top, top + 6)
        spans = [span for block in blocks for line in block["lines"] for span in line["spans"]]
        assert "".join(character["c"] for span in spans for character in span["chars"]) == expected


@pytest.mark.parametrize(
    ("stream", "compression", "is_lost"),
    [
        (b"q Q", "null", False),
        (b"x\x9cnot deflated", "/FlateDecode", True),
        (b"/Missing Do", "null", True),
        (b"q ) ] nonsense Q", "null", True),
    ],
)
def test_skipped_content_is_noticed(stream, compression, is_lost):
    pdf = Pdf().prose(200)
    xref = pdf.page.get_contents()[0]
    pdf.file.update_stream(xref, stream, compress=False)
    pdf.file.xref_set_key(xref, "Filter", compression)
    page = reopened(pdf)
    backend.lost_content()
    page.get_text()
    assert backend.lost_content() == is_lost


def test_outline_items_come_in_order_with_their_levels():
    pdf = Pdf()
    assert not list(backend.outline_items(pymupdf.Document(stream=pdf.data)))
    pdf.file.set_toc([[1, "A", 1], [2, "B", 1], [1, "C", 1]])
    items = backend.outline_items(pymupdf.Document(stream=pdf.data))
    assert [(title, uri[:7], level) for title, uri, level in items] == [
        ("A", "#page=1", 1),
        ("B", "#page=1", 2),
        ("C", "#page=1", 1),
    ]


def test_the_runtime_settings_leave_the_environment_as_it_was(monkeypatch):
    monkeypatch.setenv("ORT_INTRA_OP_NUM_THREADS", "7")
    before = dict(os.environ)
    with offline_on_one_thread():
        assert (os.environ["ORT_DISABLE_TELEMETRY"], os.environ["ORT_INTRA_OP_NUM_THREADS"]) == ("1", "1")
    assert dict(os.environ) == before
