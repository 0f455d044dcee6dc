import base64

import pytest

from archiver.converters.sniff import sniff
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from tests.support.converting import draft_of, markdown_of
from tests.support.office import PNG, PNG_SRC

HEAD = (
    'Subject: Exported\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="part"\r\n\r\n'
)


def part(content, type="text/html; charset=UTF-8", headers=""):
    encoded = base64.encodebytes(content if isinstance(content, bytes) else content.encode()).decode()
    return (
        f"--part\r\nContent-Type: {type}\r\n{headers}Content-Transfer-Encoding: base64\r\n\r\n{encoded}\r\n"
    )


def archive(*parts):
    return f"{HEAD}{''.join(parts)}--part--\r\n".encode()


@pytest.mark.parametrize(
    ("data", "name", "expected"),
    [
        (archive(part("<p>a")), "export.doc", "mhtml"),
        (b"\xef\xbb\xbfFrom: <Saved by Blink>\r\n" + archive(part("<p>a")), "", "mhtml"),
        (b"MIME-Version: 1.0\nContent-Type: text/html\n\n<html>a", "a.mht", "mhtml"),
        (archive(part("<p>a")), "letter.eml", "eml"),
        (b"Send this:\nMIME-Version: 1.0\n\nContent-Type: text/html\n", "notes.txt", "txt"),
    ],
)
def test_it_is_known_by_its_headers(data, name, expected):
    assert sniff(Blob(data), name=name) == expected


@pytest.mark.parametrize(
    ("src", "header"),
    [
        ("5f3a", "Content-Location: file:///C:/5f3a"),
        ("cid:one@example", "Content-ID: <one@example>"),
        ("a_files/my%20map.png", "Content-Location: file:///C:/1/a_files/my%20map.png"),
    ],
)
def test_an_exported_page_keeps_its_text_and_images(src, header):
    page = f'<h1>Rules</h1><p>The café opens.</p><p><img alt="Map" src="{src}"></p>'.encode("cp1252")
    data = archive(
        part(page, "text/html; charset=windows-1252"), part(PNG, "application/octet-stream", f"{header}\r\n")
    )
    assert markdown_of(data, "mhtml") == f"# Rules\n\nThe café opens.\n\n![Map]({PNG_SRC})\n"


def test_a_page_that_a_browser_saved_loses_its_frame_and_links_to_its_site():
    page = '<nav><a href="/">Home</a></nav><main><h1>Rules</h1><p>See the <a href="fees">fees</a>.</p></main>'
    data = archive(part(page, headers="Content-Location: https://harbour.test/a/rules\r\n"))
    assert markdown_of(data, "mhtml") == "# Rules\n\nSee the [fees](https://harbour.test/a/fees).\n"


def test_each_frame_of_a_workbook_is_read():
    data = archive(part("<frameset><frame src=1.htm></frameset>"), part("<p>One"), part("<p>Two"))
    assert markdown_of(data, "mhtml") == "One\n\nTwo\n"


def test_damage_is_named():
    assert draft_of(archive(part("<p>a"))[:-10], "mhtml").warnings == [
        "the file is truncated: its end is missing"
    ]
    with pytest.raises(ConversionError, match="holds no page"):
        draft_of(archive(part(PNG, "image/png")), "mhtml")


def test_spaces_after_a_soft_line_break_do_not_count():
    head = "--part\r\nContent-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable"
    data = archive(f"{head}\r\n\r\n<p>The caf=C3=A9 op= \r\nens.\r\n")
    assert markdown_of(data, "mhtml") == "The café opens.\n"
