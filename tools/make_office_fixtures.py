"""Save the two sources in fixtures/office in each format that the tests compare. Needs LibreOffice.

python tools/make_office_fixtures.py
"""

from pathlib import Path

import libreoffice

FOLDER = Path(__file__).resolve().parent.parent / "fixtures" / "office"

if __name__ == "__main__":
    libreoffice.convert(FOLDER / "report.fodt", ["odt", "docx", "doc", "rtf"], FOLDER)
    libreoffice.convert(FOLDER / "talk.fodp", ["odp", "pptx", "ppt"], FOLDER)
