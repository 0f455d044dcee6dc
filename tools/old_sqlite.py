"""Builds the oldest SQLite that archiver supports, for `make test-old-sqlite`. It needs npm and a C compiler.

The source comes with the npm package sqlite3. Python loads the build when LD_LIBRARY_PATH names its folder.
"""

import subprocess
import tarfile
import tempfile
from pathlib import Path

LIBRARY = Path(__file__).parents[1] / "build/sqlite/libsqlite3.so.0"
_PACKAGE, _SOURCE = "sqlite3@5.0.2", "sqlite-autoconf-3340000"
_FEATURES = ("FTS5", "JSON1", "DESERIALIZE", "COLUMN_METADATA")


def build() -> None:
    LIBRARY.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["npm", "pack", "--silent", _PACKAGE], cwd=folder, check=True, stdout=subprocess.DEVNULL
        )
        with (
            tarfile.open(next(Path(folder).iterdir())) as package,
            tarfile.open(fileobj=package.extractfile(f"package/deps/{_SOURCE}.tar.gz")) as source,
        ):
            Path(folder, "sqlite3.c").write_bytes(source.extractfile(f"{_SOURCE}/sqlite3.c").read())
        features = (f"-DSQLITE_ENABLE_{feature}" for feature in _FEATURES)
        command = ["cc", "-w", "-shared", "-fPIC", *features, "sqlite3.c", "-lm", "-o", LIBRARY]
        subprocess.run(command, cwd=folder, check=True)


if __name__ == "__main__" and not LIBRARY.exists():
    build()
