"""Converting files with LibreOffice.

Every run gives the same content, and nearly the same bytes: an XLS file keeps its time of saving, and
the fonts of an ODP file come in any order.
"""

import re
import subprocess
import tempfile
import zipfile
from pathlib import Path

# Previews would be most of each file's size.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Save/Document">
 <prop oor:name="GenerateThumbnail"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Office.Common/Filter/Microsoft/Export">
 <prop oor:name="EnablePowerPointPreview"><value>false</value></prop></item>
</oor:items>"""
_TIME = (2024, 5, 17, 12, 0, 0)
_TIME_OF_SAVING = re.compile(rb"<(dcterms:modified|dc:date)\b[^>]*>[^<]*</\1>")
_RANDOM_ID = re.compile(rb'(?:"list|"Rsid(?:Root)?" config:type="int">)(\d+)')


def convert(source: Path, extensions: list[str], folder: Path) -> list[Path]:
    """Write the source into the folder in each format, under the same stem."""
    with tempfile.TemporaryDirectory() as profile:
        Path(profile, "user").mkdir()
        Path(profile, "user", "registrymodifications.xcu").write_text(_SETTINGS)
        start = ["soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
        for extension in extensions:
            command = [*start, "--convert-to", extension, "--outdir", str(folder), str(source)]
            subprocess.run(command, check=True, capture_output=True)
    made = [folder / f"{source.stem}.{extension}" for extension in extensions]
    for path in made:
        if path.read_bytes().startswith(b"PK"):
            settle(path)
    return made


def settle(path: Path) -> None:
    """Take the clock and chance out of a zip file."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name, _TIME), _settled(name, data), method)


def _settled(name: str, data: bytes) -> bytes:
    if name in ("meta.xml", "docProps/core.xml"):
        return _TIME_OF_SAVING.sub(b"", data)
    numbers: dict[bytes, int] = {}

    def renumbered(found: re.Match[bytes]) -> bytes:
        return found[0].removesuffix(found[1]) + b"%d" % numbers.setdefault(found[1], len(numbers) + 1)

    return _RANDOM_ID.sub(renumbered, data)
