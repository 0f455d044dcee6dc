"""Converting files"""

import re
from pathlib import Path

from tools.bench import commands, inputs
from tools.bench.commands import archiver, converters
from tools.bench.pages import MARK
from tools.bench.report import Report
from tools.bench.timing import Check, prints, saves_pages

# A fixture, words from its end, and the peers that read its format.
_SMALL = (
    ("birds/heron.html", "never goes hungry", "html-to-markdown markitdown"),
    ("docs/annual-report.pdf", "Bittern", "anydoc liteparse markitdown"),
    ("docs/handbook.docx", "Bittern", "anydoc markitdown"),
    ("docs/survey.xlsx", "Bittern", "anydoc markitdown"),
    ("docs/spring-talk.pptx", "Little egret", "anydoc markitdown"),
    ("docs/counts.csv", "Bittern", "anydoc markitdown"),
    ("docs/marsh-year.epub", "geese", "anydoc markitdown"),
    ("docs/minutes.odt", "Buy waders", "anydoc"),
    ("docs/ringing.ods", "Bittern", "anydoc"),
    ("docs/owl-walk.odp", "red torch", "anydoc"),
    ("docs/welcome.rtf", "Join a count", "anydoc"),
    ("docs/rules.doc", "shutters", "anydoc"),
    ("docs/old-survey.xls", "Bittern", "anydoc markitdown"),
    ("docs/first-count.ppt", "Eleven nests", "anydoc"),
    ("docs/tides.txt", "boardwalk", "markitdown"),
    ("docs/field-kit.md", "counting guide", "markitdown"),
)
# What a file is counted in, how many it has, its maker, and the peers that can read it in fair time.
_LARGE = (
    ("rows of 10", 100_000, inputs.large_xlsx, ["openpyxl, reading only"]),
    ("rows of 10", 467_000, inputs.large_csv, ["anydoc"]),
    ("paragraphs", 2_000, inputs.large_docx, ["anydoc", "markitdown"]),
    ("slides", 200, inputs.large_pptx, ["anydoc", "markitdown"]),
)
_WORD = re.compile(r"[A-Za-z]{3,}")
_MARKUP = re.compile(r"\]\([^)\s]*\)|</?(?:a|br|code|td|th|tr)\b[^>\n]*>")


def measure(report: Report, quick: bool) -> None:
    commands.require("html_to_markdown", "liteparse", "markitdown", "xlsxwriter")
    pdf = inputs.FIXTURES / "docs/annual-report.pdf" if quick else inputs.debian("debian-reference-en")
    folder, count = inputs.manual("python3.11-doc", quick)
    for name, ending, peers in _SMALL:
        path = inputs.FIXTURES / name
        report.compare(f"small {_format(path)}", prints(ending), converters(path, *peers.split()))
    for unit, full_size, make, peers in _LARGE:
        path = make(size := full_size // 100 if quick else full_size)
        job = f"{_format(path)}, {size:,} {unit}, {path.stat().st_size / 1e6:.1f} MB"
        report.compare(job, prints(MARK, size), converters(path, *peers))
    texts = inputs.pdf_text(pdf)
    words = len(_WORD.findall(" ".join(texts)))
    for times, path in ((1, pdf), (10, inputs.repeated_pdf(pdf, 10))):
        job = f"PDF, {len(texts) * times:,} pages"
        report.compare(job, _prints_most_of(words * times), converters(path, "liteparse"))
    tools = {
        "archiver, 2 workers": archiver("convert", folder, "-o", "out/pages", "--workers", "2"),
        "archiver, 1 worker": archiver("convert", folder, "-o", "out/pages", "--workers", "1"),
        "html-to-markdown": commands.html_to_markdown(folder),
    }
    report.compare(f"a folder of {count} web pages", saves_pages(count), tools)


def _format(path: Path) -> str:
    return path.suffix[1:].upper()


def _prints_most_of(words: int) -> Check:
    """Not all, since running headers are rightly left out."""

    def check(folder: Path) -> tuple[int, int]:
        text = _MARKUP.sub(" ", (folder / "stdout").read_text("utf-8"))
        return len(_WORD.findall(text)), words * 95 // 100

    return check
