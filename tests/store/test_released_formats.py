import shutil

import pytest

import archiver
from archiver.store.schema import FORMAT_VERSION
from tests.support.crawling import visible_files
from tools.make_archive_fixture import FIXTURES, site


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_an_archive_of_each_format_version_opens_whole(tmp_path, version):
    root, mock = tmp_path / "archive", site()
    shutil.unpack_archive(FIXTURES / f"archive-v{version}.zip", root)
    files = set(visible_files(root))
    rebuilt = archiver.rebuild(root)
    assert (rebuilt.converted, rebuilt.failures, rebuilt.without_original) == (3, [], 0)
    summary = archiver.archive(mock.url("/"), output=root, fetcher=mock, delay_ms=0)
    assert (summary.unchanged, summary.saved, summary.failed) == (4, 0, 0)
    assert set(visible_files(root)) == files
    assert b'<a id="nests"></a>' in next(root.glob("herons-*.md")).read_bytes()
