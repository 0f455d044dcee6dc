import io
import os

import pytest

from archiver.jobs.local import convert_paths
from archiver.model.settings import Settings

TABLE = b"---\ntype: csv\n---\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n"


def converted(folder):
    """The Markdown of a folder that holds one table, and which of its entries failed."""
    (folder / "t.csv").write_text("a,b\n1,2\n")
    stream = io.BytesIO()
    reports = list(convert_paths([folder], Settings(output=None, workers=1), stream))
    return stream.getvalue(), [report.path.name for report in reports if report.error]


def test_a_folder_that_cannot_be_listed_is_reported(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    scandir = os.scandir

    def refusing(path):
        if path == str(tmp_path / "locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert converted(tmp_path) == (TABLE, ["locked"])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes in folders")
def test_a_named_pipe_in_a_folder_is_passed_over(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert converted(tmp_path) == (TABLE, [])


@pytest.mark.skipif(os.name != "posix", reason="symbolic links need a privilege")
def test_a_linked_folder_is_converted_and_a_loop_ends(tmp_path):
    for name in ("papers", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "elsewhere/u.csv").write_text("a,b\n1,2\n")
    (tmp_path / "papers/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "papers/up").symlink_to(tmp_path)
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "papers")
    assert converted(tmp_path / "papers") == (TABLE + TABLE, [])
