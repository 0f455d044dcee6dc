"""Using an archive of the PostgreSQL manual"""

import json
from pathlib import Path

from tools.bench import commands, inputs, pages, server
from tools.bench.commands import api, archiver, python
from tools.bench.report import Report
from tools.bench.timing import Check, Command, prints, saves_pages, timed

_LESSONS = 20  # in one process, so that start-up does not hide what learning takes


def measure(report: Report, quick: bool) -> None:
    commands.require("parsel", "warcio", program="grep")
    manual, count = inputs.manual("postgresql-doc-15", quick)
    with server.folder(manual) as site:
        archive = timed(commands.mirror(site + "index.html"), saves_pages(count)).folder / "out"
    _search(report, archive, pages.MARK if quick else "vacuum")
    for format in ("jsonl", "csv", "llms-txt", "llms-full", "chunks", "warc"):
        call = f"archiver.export({str(archive)!r}, {format!r}, sys.stdout.buffer)"
        tools = _both(["export", archive, "--format", format], call)
        report.compare(f"export {format}", _names_every_page(site, manual), tools)
    tools = _both(
        ["status", archive, "--json"], f"""print('"pages":', archiver.status({str(archive)!r}).pages)"""
    )
    report.compare("status", prints(f'"pages": {count}'), tools)
    call = f"print(archiver.rebuild({str(archive)!r}).converted, 'converted', file=sys.stderr)"
    report.compare(
        "rebuild", prints(f"{count} converted", stream="stderr"), _both(["rebuild", archive], call)
    )
    _extract(report, archive, manual, count)
    _learn(report, offers=25 if quick else 2600)


def _both(arguments: Command, call: str) -> dict[str, Command]:
    return {"archiver": archiver(*arguments), "archiver, API": api(call)}


def _names_every_page(site: str, manual: Path) -> Check:
    urls = [(site + page.name).encode() for page in manual.glob("*.html")]

    def check(folder: Path) -> tuple[int, int]:
        exported = (folder / "stdout").read_bytes()
        return sum(url in exported for url in urls), len(urls)

    return check


def _search(report: Report, archive: Path, word: str) -> None:
    tools = _both(["search", archive, word], f"print(archiver.search({str(archive)!r}, {word!r}))")
    ten_hits = prints(".md", 10)
    report.compare(
        "first search, which builds the index", ten_hits, {"archiver": tools["archiver"]}, once=True
    )
    report.compare(
        "later search", ten_hits, tools | {"grep": ["grep", "-ril", "--include=*.md", word, archive]}
    )


def _extract(report: Report, archive: Path, manual: Path, count: int) -> None:
    recipe = inputs.written("recipe.toml", '[pages.page]\nfields.heading = "title"\n')
    call = f"for record in archiver.extract({str(recipe)!r}, {str(archive)!r}): print(record)"
    parsel = f"""import parsel, pathlib
for page in pathlib.Path({str(manual)!r}).glob('*.html'):
    print(parsel.Selector(page.read_text(), type='html').css('title::text').get())"""
    tools = _both(["extract", recipe, archive], call) | {"parsel, on the HTML files": python(parsel)}
    report.compare("extract", prints("\n", count), tools)


def _learn(report: Report, offers: int) -> None:
    made = (pages.product_page(number, offers) for number in (1, 2))
    examples = {str(inputs.written("product.html", html)): values for html, values in made}
    file = inputs.written("examples.json", json.dumps(examples))
    job = f"learn 3 fields from two pages of {Path(min(examples)).stat().st_size / 1e6:.1f} MB"
    report.compare(job, prints("fields.", 3), {"archiver": archiver("learn", file)})
    again = f"for _ in range({_LESSONS}):"
    parse = f"[lxml.html.parse(page) for page in {list(examples)}]; print('fields.' * 3)"
    tools = {
        "archiver, API": api(f"{again} print(archiver.learn({str(file)!r}).recipe)"),
        "lxml, parsing only": python(f"import lxml.html\n{again} {parse}"),
    }
    report.compare(f"the same, {_LESSONS} times", prints("fields.", 3 * _LESSONS), tools)
