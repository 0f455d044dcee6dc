import random
import re
from collections import deque
from dataclasses import replace

import numpy as np
import pytest

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.ocr import reading
from archiver.converters.readers.pdf.ocr.image import level_image
from archiver.converters.readers.pdf.ocr.morphology import components, dilated
from archiver.converters.readers.pdf.ocr.recognition import recogniser_for
from archiver.converters.readers.pdf.ocr.segmentation import segment
from tests.support.converting import draft_of, resolved
from tests.support.pdfs import BOLD, PARAGRAPH, PROSE, Pdf

INSTALLED = recogniser_for("eng")
pytestmark = pytest.mark.skipif(
    not (INSTALLED.model and INSTALLED.tessdata), reason="needs the ocr extra and tesseract-ocr-eng"
)


def scanned(pdf, degrees=0, margin=0):
    scan = Pdf()
    scan.file.delete_page(0)
    for page in pdf.file:
        picture = page.get_pixmap(matrix=pymupdf.Matrix(2.8, 2.8).prerotate(degrees), colorspace="gray")
        width, height = picture.width / 2.8, picture.height / 2.8
        scan.page = scan.file.new_page(width=width + 2 * margin, height=height + 2 * margin)
        scan.page.insert_image((margin, margin, margin + width, margin + height), pixmap=picture)
    return scan


def small():
    """A small page is quick to recognise."""
    pdf = Pdf()
    pdf.file.delete_page(0)
    pdf.page = pdf.file.new_page(width=590, height=400)
    return pdf


def using(monkeypatch, **missing):
    monkeypatch.setattr(reading, "recogniser_for", lambda language: replace(INSTALLED, **missing))


def converted(pdf, **options):
    draft = draft_of(pdf.data, "pdf", **options)
    return resolved(draft.text.read().decode(), draft.anchors), draft.warnings


@pytest.mark.parametrize(
    ("degrees", "missing"), [(183, {"tessdata": None}), (90, {"model": None}), (268, {"model": None})]
)
def test_either_engine_reads_a_page_at_any_angle(monkeypatch, degrees, missing):
    using(monkeypatch, **missing)
    assert converted(scanned(small().prose(150), degrees)) == (PARAGRAPH + "\n", [])


def test_a_scan_keeps_its_heading_list_and_ruled_table():
    pdf = small().line(70, "Nest survey", size=18, font=BOLD).prose(100)
    for y, item in ((155, "Bring boots"), (171, "Keep off the reeds")):
        pdf.line(y, item, x=90).page.draw_circle((79, y - 3), 1.7, fill=(0, 0, 0))
    rows = [["Bird", "Nests", "Fees"], ["Heron", "7", "1,405.50"], ["Coot", "31", "982.00"]]
    pdf.rules(xs := [72, 200, 300, 400], pdf.table(200, xs, rows))
    assert scanned(pdf, 0.7).markdown() == (
        f"# Nest survey\n\n{PARAGRAPH}\n\n- Bring boots\n- Keep off the reeds\n\n"
        "| Bird | Nests | Fees |\n| --- | --- | --- |\n| Heron | 7 | 1,405.50 |\n| Coot | 31 | 982.00 |\n"
    )


def test_columns_are_read_one_after_the_other():
    pdf, other = small(), PARAGRAPH.replace("volunteers", "children")
    for x, text in ((60, PARAGRAPH), (305, other)):
        pdf.page.insert_textbox((x, 100, x + 225, 300), text, fontsize=11, align=pymupdf.TEXT_ALIGN_JUSTIFY)
    assert scanned(pdf, -0.4).markdown() == f"{PARAGRAPH}\n\n{other}\n"


def test_light_text_on_a_dark_panel_is_read(monkeypatch):
    using(monkeypatch, model=None)
    pdf = small()
    pdf.page.draw_rect((60, 130, 460, 190), fill=(0.2, 0.2, 0.2))
    pdf.page.insert_text((72, 150), PROSE, fontsize=10, color=(1, 1, 1))
    assert scanned(pdf).markdown() == PARAGRAPH + "\n"


def test_a_scan_inside_margins_keeps_its_stamp_as_typed(monkeypatch):
    using(monkeypatch, model=None)
    stamp = (
        "Case 4:21-cv-00917-ABC Document 12-3 Filed 03/04/21, copied at the County Record Office, Marsh Lane"
    )
    pdf = scanned(small().prose(150), 1.5, margin=70).line(30, stamp, size=9)
    assert converted(pdf) == (f"{stamp}\n\n{PARAGRAPH}\n", [])


def test_a_scan_with_a_text_layer_is_not_recognised_again(monkeypatch):
    using(monkeypatch, model=None, tessdata=None)
    pdf = scanned(small().prose(150))
    pdf.page.insert_text((72, 150), PROSE, fontsize=10, render_mode=3)
    assert converted(pdf) == (PARAGRAPH + "\n", [])


def test_a_running_header_stands_once(monkeypatch):
    using(monkeypatch, model=None)
    pdf = Pdf()
    for number in (41, 42):
        pdf.line(40, "Valley Bird Survey", size=8).line(40, str(number), x=500, size=8).prose(100).turn_page()
    pdf.file.delete_page(-1)
    markdown = scanned(pdf).markdown()
    assert (markdown.count("Valley Bird Survey"), markdown.count(PARAGRAPH), "42" in markdown) == (
        1,
        2,
        False,
    )


def test_a_wrong_character_map_is_overruled(monkeypatch):
    using(monkeypatch, model=None)
    pdf = small().prose(150)
    pdf.file.update_object(table := pdf.file.get_new_xref(), "<<>>")
    pdf.file.update_stream(
        table,
        b"begincmap 1 begincodespacerange <00> <FF> endcodespacerange"
        b" 1 beginbfrange <41> <7A> <0024> endbfrange endcmap",
    )
    pdf.file.xref_set_key(pdf.page.get_fonts()[0][0], "ToUnicode", f"{table} 0 R")
    assert converted(pdf) == (PARAGRAPH + "\n", [])


def test_codes_that_are_what_they_look_like_are_kept_as_typed():
    draw = random.Random(1)
    codes = [" ".join("".join(draw.choices("BCDFGHKMPXZ", k=7)) for _ in range(8)) for _ in range(4)]
    markdown, warnings = converted(small().lines(150, *codes))
    assert (markdown.split(), warnings) == (" ".join(codes).split(), [])


def test_a_script_that_the_engine_does_not_know_is_reported_and_kept_as_a_picture():
    pdf, text = small(), "ועדת הנמל נפגשת בכל יום ראשון ויש לשלם את דמי העגינה מראש"
    writer = pymupdf.TextWriter(pdf.page.rect)
    for y in (150, 170, 190):
        writer.append((72, y), text, pymupdf.Font(script=5), 12)
    writer.write_text(pdf.page)
    markdown, warnings = converted(scanned(pdf))
    assert markdown.startswith("![](")
    assert warnings == [
        "page 1: OCR is unsure of the text, so the picture is kept too:"
        " for another language, use --ocr-language"
    ]


def test_a_logo_or_a_captioned_figure_is_not_taken_for_a_scan(monkeypatch):
    monkeypatch.setattr(reading, "read_by_ocr", None)
    logo, figure = small(), small().line(380, "Figure 1: A notice")
    for pdf, dpi in ((logo, 72), (figure, 200)):
        pdf.page.insert_image((100, 50, 500, 320), pixmap=small().prose(150).page.get_pixmap(dpi=dpi))
        assert pdf.markdown().startswith("![")


def test_a_picture_without_text_is_only_a_picture():
    pdf = small()
    pdf.page.draw_circle((300, 200), 120, fill=(0.4, 0.4, 0.4))
    markdown, warnings = converted(scanned(pdf))
    assert (markdown.startswith("![]("), markdown.count("\n"), warnings) == (True, 1, [])


@pytest.mark.parametrize(
    ("language", "remedy"),
    [
        ("eng", "install archiver's ocr extra (pip install '.[ocr]')"),
        ("xyz", "install Tesseract's data for 'xyz' (Debian: tesseract-ocr-xyz) or set TESSDATA_PREFIX"),
    ],
)
def test_without_an_engine_a_scan_is_kept_as_a_picture_with_the_remedy(monkeypatch, language, remedy):
    using(monkeypatch, language=language, model=None, tessdata=None)
    draft = draft_of(scanned(small().prose(150)).data, "pdf")
    assert len(draft.assets) == 1
    assert draft.warnings == [f"page 1: scanned, and kept as a picture: to read the text, {remedy}"]


@pytest.mark.parametrize("seed", range(10))
def test_components_and_dilation_agree_with_a_plain_search(seed):
    mask = np.random.default_rng(seed).random((17, 23)) < seed / 15
    left, expected = set(zip(*np.nonzero(mask), strict=True)), []
    while left:
        waiting, group = deque([left.pop()]), []
        while waiting:
            y, x = waiting.popleft()
            group.append((y, x))
            waiting += (near := left & {(y + dy, x + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)})
            left -= near
        ys, xs = zip(*group, strict=True)
        expected.append([min(xs), min(ys), max(xs) + 1, max(ys) + 1])
    assert sorted(components(mask).boxes.tolist()) == sorted(expected)
    windows = [
        [mask[max(0, y - 1) : y + 2, max(0, x - 3) : x + 4].any() for x in range(23)] for y in range(17)
    ]
    assert dilated(mask, 3, 7).tolist() == windows


def test_the_shadow_of_a_spine_is_no_shaded_column():
    pdf = small().prose(100).prose(170)
    pdf.rules([20, 500], [60, 150, 220], down=False)
    for x in range(0, 200, 2):
        pdf.page.draw_rect((x, 0, x + 2, 400), color=None, fill=(0.6 + x / 600,) * 3, overlay=False)
    assert scanned(pdf).markdown() == f"{PARAGRAPH}\n\n{PARAGRAPH}\n"


def test_a_line_that_ends_short_of_the_gutter_is_not_joined_across_it():
    pdf, line = small(), "herons nest in the alders by the mill"
    pdf.lines(100, line, line, line[:-4], line, line).lines(100, *[line] * 5, x=241)
    assert len(segment(level_image(scanned(pdf).page)).texts) == 10


def test_a_halftone_does_not_decide_the_skew():
    pdf, dots = small().prose(60), np.random.default_rng(0).random((700, 1200)) < 0.3
    screen = dots & (np.add.outer(np.arange(700), np.arange(1200) // 8) % 16 < 8) & (np.arange(1200) % 3 == 0)
    pixmap = pymupdf.Pixmap(pymupdf.csGRAY, 1200, 700, (255 * ~screen).astype(np.uint8).tobytes(), False)
    pdf.page.insert_image((72, 120, 504, 372), pixmap=pixmap)
    assert level_image(scanned(pdf, 2).page).angle == pytest.approx(-2, abs=0.1)


def test_scanned_dot_leaders_leave_no_dots_on_their_figures():
    pdf, rows = small(), [("Rent", "1,200"), ("Wages", "8,450"), ("Fuel", "2,310"), ("Repairs", "4,975")]
    for y, (name, amount) in zip(range(100, 180, 20), rows, strict=True):
        dots = round((230 - pymupdf.get_text_length(name, fontsize=10)) / 2.78)
        pdf.line(y, name + "." * dots + amount)
    assert re.findall(r"[\w,.]+", scanned(pdf).markdown()) == [cell for row in rows for cell in row]
