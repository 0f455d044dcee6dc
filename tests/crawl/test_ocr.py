"""OCR may be installed after a scan is saved, or be missing where an archive is refreshed."""

import os
import shutil

import pytest

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.ocr.recognition import recogniser_for
from tests.support.crawling import command, page
from tests.support.server import Reply

TESSDATA = recogniser_for("eng").tessdata
pytestmark = pytest.mark.skipif(not TESSDATA, reason="needs tesseract-ocr-eng")


def scan(text):
    typed, scanned = pymupdf.open().new_page(width=300, height=60), pymupdf.open()
    typed.insert_text((20, 35), text, fontsize=14)
    scanned.new_page(width=300, height=60).insert_image(typed.rect, pixmap=typed.get_pixmap(dpi=200))
    return Reply(scanned.tobytes())


def test_a_scan_is_read_once_ocr_is_installed_and_its_text_is_never_lost(serve, tmp_path):
    mirror = serve({"/": page("Home", "s.pdf"), "/s.pdf": scan("The heron stands in the marsh.")})
    installed, empty = tmp_path / "installed", tmp_path / "empty"
    installed.mkdir()
    empty.mkdir()
    shutil.copy(
        f"{TESSDATA}/eng.traineddata", installed / "own.traineddata"
    )  # a language that only this reads

    def text_after(folder, *arguments):
        arguments = arguments or mirror.arguments("--ocr-language", "own")
        command(*arguments, env=os.environ | {"TESSDATA_PREFIX": str(folder)})
        return mirror.text("/s.pdf")

    assert text_after(empty).startswith("![](")
    assert text_after(installed) == (read := "The heron stands in the marsh.\n")
    assert text_after(empty, "rebuild", str(mirror.root)) == read
    shutil.rmtree(mirror.root / ".archiver")
    assert text_after(empty) == read
    assert mirror.errors[-1] == ("/s.pdf", "partial")
    assert mirror.log[-1]["message"].endswith("or set TESSDATA_PREFIX; the saved copy is kept")
