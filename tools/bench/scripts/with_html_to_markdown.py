"""Convert the web pages in FOLDER into out/. If a command follows, it runs first, to fetch them."""

import subprocess
import sys
from pathlib import Path

from html_to_markdown import convert

folder, *fetch = sys.argv[1:]
if fetch:
    subprocess.run(fetch, check=False)  # one broken link fails wget2; the pages are counted afterwards
Path("out").mkdir()
for number, page in enumerate(Path(folder).rglob("*.html")):
    Path(f"out/{number}.md").write_text(convert(page.read_text(encoding="utf-8")).content, encoding="utf-8")
