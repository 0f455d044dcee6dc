"""Makes fixtures/archive-vN.zip, an archive in the present format that every later release must open.

Run it once for each format version; the files of earlier versions stay as they are.
"""

import tempfile
import zipfile
from pathlib import Path

import archiver
from archiver.store.schema import FORMAT_VERSION
from archiver.testing import MockSite, redirect

FIXTURES = Path(__file__).parent.parent / "fixtures"


def site() -> MockSite:
    return MockSite(
        {
            "/": '<title>Marsh</title><p><a href="old#nests">Herons</a>, <a href="counts.csv">counts</a>.',
            "/old": redirect("/herons"),
            "/herons": '<title>Herons</title><p><img src="map.png" alt="Map"><p id="nests">Twelve nests.',
            "/map.png": b"\x89PNG\r\n\x1a\nmap",
            "/counts.csv": b"year,nests\n2020,12\n",
        }
    )


def main() -> None:
    mock = site()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "archive")
        archiver.archive(mock.url("/"), output=root, fetcher=mock, delay_ms=0)
        with zipfile.ZipFile(
            FIXTURES / f"archive-v{FORMAT_VERSION}.zip", "x", zipfile.ZIP_DEFLATED
        ) as packed:
            for path in sorted(root.rglob("*")):
                packed.write(path, path.relative_to(root))


if __name__ == "__main__":
    main()
