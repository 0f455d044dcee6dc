import subprocess

import pytest

import archiver
from tests.support.crawling import COMMAND, command, png, visible_files

TABLE = "---\ntype: csv\n---\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n"


def test_a_folder_is_walked_and_one_bad_file_stops_no_other(tmp_path):
    folder = tmp_path / "in"
    (folder / "x").mkdir(parents=True)
    (folder / "a.html").write_text('<p><a href="x/t.csv">Table</a> <img src="x/i.png" alt="I">')
    (folder / "cut.docx").write_bytes(b"PK\x03\x04 cut short")
    (folder / ".hidden").write_text("left alone")
    (folder / "x/t.csv").write_text("a;b\n1;2\n")
    (folder / "x/i.png").write_bytes(png().body)
    done = command("convert", "in", "absent.pdf", "-o", "out", cwd=tmp_path)
    assert done.returncode == 1
    assert [line.split(": ")[1].replace("\\", "/") for line in done.stderr.splitlines()] == [
        "in/cut.docx",
        "absent.pdf",
    ]
    assert visible_files(tmp_path / "out") == {
        "a.html.md": b"---\ntype: html\n---\n\n[Table](x/t.csv.md) ![I](x/i.png)\n",
        "x/i.png": png().body,
        "x/t.csv.md": TABLE.encode(),
    }


def test_standard_input_goes_to_standard_output():
    done = command("convert", "-", input="<h1>Née</h1>")
    assert (done.returncode, done.stdout) == (0, "---\ntitle: Née\ntype: html\n---\n\n# Née\n")


def test_two_files_of_one_name_are_refused(tmp_path):
    done = command("convert", "a/r.pdf", "b/r.pdf", "-o", tmp_path)
    assert done.returncode == 2 and done.stderr.endswith("would both become r.pdf.md\n")


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "long.csv").write_text("a,b\n" + "1,2\n" * 200_000)
    with subprocess.Popen(
        [*COMMAND, "convert", tmp_path / "long.csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_the_api_converts_paths_and_bytes(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\n")
    assert archiver.convert(tmp_path / "t.csv").markdown == TABLE
    converted = archiver.convert(b'<title>T</title><p><a href="../b">B</a>', url="site.test/d/a")
    assert (
        converted.markdown
        == "---\nurl: https://site.test/d/a\ntitle: T\ntype: html\n---\n\n[B](https://site.test/b)\n"
    )
    with pytest.raises(archiver.ConversionError, match="No such file"):
        archiver.convert(tmp_path / "absent.pdf")
    with pytest.raises(archiver.ConversionError, match="no reader for png"):
        archiver.convert(png().body)
    (tmp_path / "t.yaml").write_text("birds: 3\n")
    with pytest.raises(archiver.ConversionError, match="yaml files are read only as OpenAPI"):
        archiver.convert(tmp_path / "t.yaml")
