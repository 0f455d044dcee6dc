import multiprocessing
import re
from pathlib import Path

import pytest

import archiver
from archiver.converters.conversion import convert
from archiver.converters.document import Source
from archiver.converters.readers.pdf import backend, pages
from archiver.converters.readers.pdf.backend import pymupdf
from archiver.jobs import local
from archiver.jobs.workers import LocalWorkers
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.page import Metadata
from tests.support.converting import draft_of, markdown_of
from tests.support.pdfs import BOLD, PARAGRAPH, Pdf

FIXTURES = Path(__file__).parents[4] / "fixtures" / "pdf"


def without_asset_names(text):
    return re.sub(r"asset:\w+", "asset", text)


def three_pages():
    return Pdf().line(300, "One.").turn_page().line(300, "Two.").turn_page().line(300, "Three.")


@pytest.mark.parametrize(
    ("name", "expected"),
    [("survey-tagged", "survey"), ("survey-untagged", "survey"), ("report", "report")],
)
def test_what_chromium_and_libreoffice_print_reads_as_its_source(name, expected):
    text = markdown_of((FIXTURES / f"{name}.pdf").read_bytes(), "pdf")
    assert without_asset_names(text) == (FIXTURES / f"{expected}.md").read_text("utf-8")


def test_title_author_and_date_come_from_the_file():
    pdf = Pdf().prose(200)
    pdf.file.set_metadata({"title": "Herons", "author": "Ada Example", "creationDate": "D:20240517120000Z"})
    assert draft_of(pdf.data, "pdf").metadata == Metadata("Herons", "Ada Example", "2024-05-17")


def test_a_file_name_is_no_title_so_the_largest_heading_stands_in():
    pdf = Pdf().line(150, "Herons", size=20, font=BOLD).prose(200)
    pdf.file.set_metadata({"title": "Microsoft Word - draft3.docx", "creationDate": "D:20241399"})
    assert draft_of(pdf.data, "pdf").metadata == Metadata("Herons")


@pytest.mark.parametrize(
    ("uri", "expected"),
    [
        ("https://example.org/a", "See [the atlas](https://example.org/a) first.\n"),
        ("../atlas.html", "See [the atlas](https://example.com/atlas.html) first.\n"),
        ("javascript:alert(1)", "See the atlas first.\n"),
    ],
)
def test_a_link_covers_just_its_words(uri, expected):
    pdf = Pdf().line(200, "See the atlas first.")
    pdf.page.insert_link({"kind": pymupdf.LINK_URI, "from": pdf.page.search_for("the atlas")[0], "uri": uri})
    assert pdf.markdown(url="https://example.com/docs/a.pdf") == expected


def test_links_ahead_and_back_land_on_their_blocks():
    pdf = (
        Pdf().line(200, "Start.").line(300, "Ahead now.").turn_page().line(200, "Back now.").line(300, "End.")
    )
    for page, word in enumerate(("Ahead", "Back")):
        area, point = pdf.file[page].search_for(word)[0], pymupdf.Point(72, 288)
        pdf.file[page].insert_link({"kind": pymupdf.LINK_GOTO, "from": area, "page": 1 - page, "to": point})
    assert pdf.markdown() == (
        'Start.\n\n<a id="p1-2"></a>[Ahead](#p2-72-288) now.\n\n'
        '[Back](#p1-2) now.\n\n<a id="p2-72-288"></a>End.\n'
    )


def test_every_page_can_be_linked_to():
    assert {"page=1", "page=2", "page=3"} <= draft_of(three_pages().data, "pdf").anchors.keys()


def test_an_image_is_saved_with_its_caption():
    pdf, picture = Pdf().prose(150), pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 40, 20))
    picture.set_rect(picture.irect, (0, 128, 0))
    pdf.page.insert_image((72, 200, 272, 300), pixmap=picture)
    pdf.line(315, "Figure 1: The marsh")
    [saved] = draft_of(pdf.data, "pdf").assets.values()
    assert pymupdf.Pixmap(saved.read()).pixel(50, 50) == (0, 128, 0)
    assert without_asset_names(pdf.markdown()) == f"{PARAGRAPH}\n\n![](asset.png)\n\nFigure 1: The marsh\n"


def test_a_chart_is_a_picture_followed_by_its_labels():
    pdf = Pdf().prose(150)
    for index, height in enumerate((30, 80, 55, 100)):
        x = 100 + 40 * index
        pdf.page.draw_rect((x, 320 - height, x + 30, 320), color=None, fill=(0, 0, 1))
        pdf.line(332, str(2020 + index), x=x, size=8)
    assert without_asset_names(pdf.markdown()) == f"{PARAGRAPH}\n\n![](asset.png)\n\n2020 2021 2022 2023\n"


def test_filled_fields_stand_beside_their_labels():
    pdf = Pdf().line(212, "Name:").line(242, "Member", x=92)
    fields = [
        (pymupdf.PDF_WIDGET_TYPE_TEXT, (110, 200, 300, 216), "Ada Example"),
        (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (72, 231, 86, 245), True),
    ]
    for kind, area, value in fields:
        field = pymupdf.Widget()
        field.field_type, field.field_name, field.rect, field.field_value = (
            kind,
            str(kind),
            pymupdf.Rect(area),
            value,
        )
        field.text_fontsize = 10
        pdf.page.add_widget(field)
    assert pdf.markdown() == "Name: Ada Example\n\n☑ Member\n"


def test_a_damaged_page_is_named_and_costs_only_itself():
    pdf = three_pages()
    [stream] = pdf.file[1].get_contents()
    pdf.file.update_stream(stream, b"x\x9cnot deflated", compress=False)
    pdf.file.xref_set_key(stream, "Filter", "/FlateDecode")
    assert pdf.markdown() == "One.\n\nThree.\n"
    assert draft_of(pdf.data, "pdf").warnings == [
        "page 2: damaged, so parts may be missing: see the original file"
    ]


def test_a_page_that_cannot_be_laid_out_keeps_its_plain_text(monkeypatch):
    monkeypatch.setattr(pages.PageLayout, "blocks", lambda layout: 1 / 0)
    assert three_pages().markdown() == "One.\n\nTwo.\n\nThree.\n"
    assert draft_of(three_pages().data, "pdf").warnings == [
        "pages 1-3: damaged, and could not be read: see the original file"
    ]


def test_a_repaired_file_is_reported():
    data = three_pages().data
    draft = draft_of(data[: data.rindex(b"\nxref")], "pdf")
    assert draft.warnings == ["the PDF is damaged and was repaired, so parts may be missing"]


def test_a_password_is_needed_only_where_it_locks_the_content():
    def locked(**passwords):
        return three_pages().file.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, **passwords)

    assert markdown_of(locked(owner_pw="owner"), "pdf") == "One.\n\nTwo.\n\nThree.\n"
    with pytest.raises(ConversionError, match="password-protected"):
        draft_of(locked(owner_pw="owner", user_pw="user"), "pdf")


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7\n", b"<html><p>Not found</p></html>"])
def test_what_is_no_pdf_is_refused(data):
    with pytest.raises(ConversionError, match="the PDF is damaged"):
        draft_of(data, "pdf")


@pytest.mark.parametrize(("start", "largest_in_memory"), [("spawn", 1 << 30), ("fork", 1 << 30), ("fork", 0)])
def test_a_long_file_gives_the_same_text_when_spread_over_processes(
    start, largest_in_memory, monkeypatch, tmp_path
):
    if start not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {start}")
    monkeypatch.setattr(backend, "_LARGEST_IN_MEMORY", largest_in_memory)

    def spread_map(function, items):
        with multiprocessing.get_context(start).Pool(2) as pool:  # as late as the command starts its own
            yield from pool.imap(function, items)

    pdf = Pdf()
    for number in range(110):
        pdf.line(150, f"Day {number}", size=16, font=BOLD).prose(200).turn_page()
    (tmp_path / "long.pdf").write_bytes(pdf.data)
    body = Blob(tmp_path / "long.pdf")
    spread = convert(Source(body, map=spread_map), "pdf")
    assert spread == convert(Source(body), "pdf")
    assert spread.text.read().count(b"# Day") == 110


@pytest.mark.parametrize("largest_sent", [0, 1 << 30])
def test_the_api_spreads_a_long_file_over_the_cores(largest_sent, monkeypatch):
    pdf, submitted, submit = Pdf(), [], LocalWorkers.submit
    for number in range(110):
        pdf.line(300, f"Day {number}.").turn_page()
    monkeypatch.setattr(local, "cores", lambda: 2)
    monkeypatch.setattr(local, "_LARGEST_SENT", largest_sent)
    monkeypatch.setattr(LocalWorkers, "submit", lambda *call: submitted.append(call) or submit(*call))
    archiver.convert(three_pages().data)
    assert not submitted
    assert archiver.convert(pdf.data).markdown.endswith("\n\n".join(f"Day {n}." for n in range(110)) + "\n")
    assert submitted


def test_a_very_long_file_is_read_in_tasks_that_each_have_a_time_limit():
    pdf, batches = Pdf(), []
    for _ in range(160):
        pdf.turn_page()
    source = Source(
        Blob(pdf.prose(200).data), slow_map=lambda read, all: batches.extend(all) or map(read, all)
    )
    assert convert(source, "pdf").text.read().count(PARAGRAPH.encode()) == 1
    assert (sum(len(b.numbers) for b in batches), max(len(b.numbers) for b in batches)) == (161, 16)
