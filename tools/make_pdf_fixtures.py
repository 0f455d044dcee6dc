"""Print the PDFs in fixtures/pdf. Needs Chromium, LibreOffice and the DejaVu fonts.

python tools/make_pdf_fixtures.py
"""

import os
import subprocess
import tempfile
from pathlib import Path

import libreoffice

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
FOLDER = FIXTURES / "pdf"
_QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --no-pdf-header-footer"
)


def print_page(name: str, *options: str) -> None:
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as profile:
        command = ["chromium", *_QUIET.split(), *as_root, *options, f"--user-data-dir={profile}"]
        command += [f"--print-to-pdf={FOLDER / name}", str(FOLDER / "survey.html")]
        subprocess.run(command, check=True, capture_output=True)


if __name__ == "__main__":
    print_page("survey-tagged.pdf")
    print_page("survey-untagged.pdf", "--disable-pdf-tagging")
    libreoffice.convert(FIXTURES / "office" / "report.fodt", ["pdf"], FOLDER)
