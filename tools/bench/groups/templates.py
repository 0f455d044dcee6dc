"""Learning a site's template"""

import re
from pathlib import Path

from tools.bench import commands, inputs, pages, server
from tools.bench.report import Report
from tools.bench.timing import Run, saves

_ADDRESS = "Write to the trust at 1 Quay Street in Blakeney."


def measure(report: Report, quick: bool) -> None:
    """`--full-page` learns nothing and chooses nothing, so it shows what the template costs."""
    for size in (6,) if quick else (50, 500, 5_000):
        site, marks = _site_of_no_known_make(size)
        check = saves(pages.MARK, marks)
        with server.folder(site) as address:
            url = address + "index.html"
            tools = {
                "archiver": commands.mirror(url),
                "archiver, API": commands.api_mirror(url),
                "archiver --full-page": commands.mirror(url, "--full-page"),
            }
            report.compare(f"crawl of {size:,} pages", check, tools, note=_footers)
        convert = ("convert", site, "-o", "out")
        tools = {
            "archiver": commands.archiver(*convert),
            "archiver --full-page": commands.archiver(*convert, "--full-page"),
        }
        report.compare(f"folder of {size:,} pages", check, tools, note=_footers)


def _site_of_no_known_make(size: int) -> tuple[Path, int]:
    """A site without landmarks or telling names, and the number of its paragraphs."""
    (folder := inputs.new_path("site")).mkdir()
    marks = 0
    for number in range(size):
        page = pages.article(number, size).replace("This site is generated.", f"<p>{_ADDRESS}</p>")
        page = re.sub(
            r"<(?:header|nav|main|footer)>", lambda tag: f'<div class="c{sum(tag[0].encode())}">', page
        )
        page = re.sub(r"</(?:header|nav|main|footer)>", "</div>", page)
        (folder / pages.file_name(number)).write_text(page, encoding="utf-8")
        marks += page.count(pages.MARK)
    return folder, marks


def _footers(run: Run) -> str:
    count = sum(_ADDRESS in page.read_text("utf-8") for page in (run.folder / "out").rglob("*.md"))
    return f"pages with the footer: {count:,}"
