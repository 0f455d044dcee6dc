import sys

from archiver.model import extras


def test_the_command_names_this_python_and_the_extras_own_packages(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/opt/my tools/python")
    opening = "--cluster needs the extra archiver[cluster]. Add it with: "
    for has_pip, installer in (
        (True, '"/opt/my tools/python" -m pip install'),
        (False, 'uv pip install --python "/opt/my tools/python"'),
    ):
        monkeypatch.setattr(extras, "find_spec", lambda name, found=has_pip: found)
        message = str(extras.missing_extra("--cluster", "cluster"))
        assert message == f'{opening}{installer} "dask[distributed]>=2026.11"'
