"""Each input in fixtures/regressions converts to the Markdown in the file beside it. See its README.txt."""

import os
from pathlib import Path

import pytest

import archiver

FOLDER = Path(__file__).parents[2] / "fixtures" / "regressions"
FILES = {path for path in FOLDER.rglob("*") if path.is_file()} - {FOLDER / "README.txt"}
INPUTS = sorted(FILES - {path.with_name(f"{path.name}.md") for path in FILES})


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.relative_to(FOLDER).as_posix())
def test_the_input_converts_to_its_expected_markdown(path):
    expected = path.with_name(f"{path.name}.md")
    markdown = archiver.convert(path).markdown
    if os.environ.get("UPDATE_EXPECTED"):
        expected.write_bytes(markdown.encode())
    assert markdown == expected.read_bytes().decode()
