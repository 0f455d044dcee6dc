import random

import pytest

from archiver.converters.sniff import sniff, type_of_extension
from archiver.model.blob import Blob
from tests.support.containers import ole_file, zipped

PAGE = b"<!DOCTYPE html><title>Not found</title>"
WORD = zipped({"[Content_Types].xml": "<a/>", "word/document.xml": "<a/>" * 200})
ODS = zipped(
    {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": "<a/>"}, stored=True
)


@pytest.mark.parametrize(
    ("body", "content_type", "name", "expected"),
    [
        (PAGE, "application/pdf", "x.pdf", "html"),
        (PAGE + b" %PDF-1.7\n1 0 obj", "", "", "html"),
        (b"<h1>Not found</h1>", "", "x.pdf", "html"),
        (b'<?xml version="1.0"?><!-- c --><html xmlns="x">', "application/xml", "", "html"),
        (PAGE.decode().encode("utf-16"), "", "", "html"),
        (b"Hello", "text/html; charset=utf-8", "index.php", "html"),
        (b"<p>a</p>", "text/html", "File:Logo.png", "html"),
        (b"%PDF-1.7\n", "text/html", "x.html", "pdf"),
        (b"\r\nnotice\n%PDF-1.4\n1 0 obj", "application/octet-stream", "download", "pdf"),
        (b"{\\rtf1 a}", "application/msword", "x.doc", "rtf"),
        (b'<p align="center">a</p>\n# Title', "text/plain", "README.md", "md"),
        (b"a\tb\n1\t2\n", "text/plain", "x.TSV", "csv"),
        (b"a,b\n1,2\n", "text/csv", "export.php", "csv"),
        (b"a\tb\n1\t2\n", "application/vnd.ms-excel", "x.xls", "csv"),
        ("a,b\n1,2\n".encode("utf-16-le"), "", "x.csv", "csv"),
        (b"a\0\1\0\2\0\3\0", "", "x.csv", "bin"),
        (b'name,price (EUR)\nfig,"1,5"\n"two\nlines",2\n', "", "", "csv"),
        ("Größe;2024\r\n1,5;2,5\r\n".encode(), "application/octet-stream", "export", "csv"),
        ("a\tb\n1\t2\n".encode("utf-16"), "", "", "csv"),
        (b"a,b,c\n" + b"one,two,three\n" * 1000, "", "", "csv"),
        (b",a,b\n0,1,2\n", "", "", "csv"),
        (b"a,b\n1,2\n", "text/plain", "", "txt"),
        (b"a,b\n1,2\n", "", "x.txt", "txt"),
        (b"a,b\n1,2,3\n4,5\n", "", "", "txt"),
        (b"a,b\n", "", "", "txt"),
        (b"First, we walked.\nThen, we ate.\n", "", "", "txt"),
        (b"Dear Ann,\nthank you,\n", "", "", "txt"),
        (b"\tindented\n\tlines\n", "", "", "txt"),
        (b"-\tmilk\n-\teggs\n", "", "", "txt"),
        (b"move(a,b)\nmove(b,c)\n", "", "", "txt"),
        (b"12:00:01,123 INFO up\n12:00:02,456 INFO down\n", "", "", "txt"),
        (b"| a | b |\n| - | - |\n", "", "", "txt"),
        (b"Not found", "", "x.docx", "txt"),
        (b"BM is short for benchmark", "text/plain", "", "txt"),
        (b"<b>bold</b> is a tag", "text/plain", "notes.txt", "txt"),
        (b"print(1)", "text/x-python", "a.py", "py"),
        (b'{"a": 1}', "", "", "json"),
        (b"a { color: red }", "text/css", "", "css"),
        (b'<?xml version="1.0"?><rss>', "text/html", "", "xml"),
        (b'<?xml version="1.0"?><svg xmlns="x">', "text/plain", "", "svg"),
        (b"\x89PNG\r\n\x1a\n", "image/jpeg", "x.jpg", "png"),
        (b"RIFF\0\0\0\0WEBP", "", "", "webp"),
        (b"\0\0\0\x18ftypisom", "", "", "mp4"),
        (bytes(range(256)), "text/html", "x.html", "bin"),
        (WORD, "application/zip", "x.xlsx", "docx"),
        (WORD[:-30], "", "", "docx"),
        (WORD[:20], "", "x.pptm", "pptx"),
        (ODS, "", "", "ods"),
        (ODS[:-30], "", "", "ods"),
        (zipped({"word/list.txt": "a"}), "", "x.zip", "zip"),
        (zipped({"a.class": "a"}), "", "x.jar", "jar"),
        (ole_file("Workbook"), "", "x.doc", "xls"),
        (ole_file("Data", "WordDocument"), "", "", "doc"),
        (ole_file("EncryptedPackage"), "", "x.xlsx", "xlsx"),
        (ole_file("Workbook")[:600], "", "x.xls", "xls"),
        (ole_file("Other"), "", "", "bin"),
        (b"", "", "x.xlsx", "xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_bytes_decide_and_claims_only_part_the_unsigned(body, content_type, name, expected):
    assert sniff(Blob(body), content_type, name) == expected


def test_spellings_stand_for_one_type():
    spellings = ["jpeg", " .HTM", "docm", "tsv", "pdf", "xyz"]
    assert [type_of_extension(one) for one in spellings] == ["jpg", "html", "docx", "csv", "pdf", "xyz"]


def test_damage_never_makes_it_raise():
    draw = random.Random(1)
    for _ in range(2000):
        body = bytearray(draw.choice([WORD, ODS, ole_file("Data", "Workbook")]))
        for _ in range(4):
            body[draw.randrange(len(body))] = draw.randrange(256)
        assert sniff(Blob(bytes(body))).isalnum()
