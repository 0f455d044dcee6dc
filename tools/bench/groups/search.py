"""Search, through the command and through MCP"""

import asyncio
import json
import statistics
import time
from pathlib import Path
from random import Random

from tools.bench import commands, inputs, pages, server
from tools.bench.commands import api, archiver
from tools.bench.report import Report
from tools.bench.timing import Failed, prints, saves_pages, timed

_QUESTIONS = (
    "How do I read a file line by line?",
    "remove duplicates from a list",
    "run a shell command and capture its output",
    "os.path.join",
    "what is the difference between a tuple and a list",
    '"keyword argument" default',
    "parse a date from a string",
    "__init__",
)
_COLUMNS = ("archive", "MCP call", "median wall ms", "longest wall ms", "server's CPU ms a call")
_ROUNDS = 3


def measure(report: Report, quick: bool) -> None:
    commands.require("mcp", "psutil")
    folder, count = inputs.manual("python3.11-doc", quick)
    with server.folder(folder if quick else folder.parent) as site:
        manual = timed(commands.mirror(site + "index.html"), saves_pages(count)).folder / "out"
    questions = [pages.MARK] if quick else list(_QUESTIONS)
    _command(report, "the Python manual", manual, {"a question": questions[0], "a name": questions[-1]})
    if not quick:
        commands.require("tokenizers")
        tools = {"archiver": archiver("search", manual, questions[0], "--semantic")}
        timed(tools["archiver"], prints(".md"), once=True)  # may download the model
        report.compare("the Python manual: a question, --semantic", prints(".md"), tools)
    count = 300 if quick else 200_000
    many = generated_archive(inputs.new_path("many"), count)
    queries = {
        "a word of one page": pages.own_word(count - 1),
        "a word of every page": pages.MARK,
        "eight words, one of them of every page": f"{pages.words(Random(1), 7)} {pages.MARK}",
        "a part of a word of every page": pages.MARK[2:-1],
    }
    _command(report, f"{count:,} short pages", many, queries)
    asyncio.run(_mcp(report, "the Python manual", manual, questions))
    asyncio.run(_mcp(report, f"{count:,} short pages", many, list(queries.values())))


def generated_archive(root: Path, count: int) -> Path:
    """An archive's files, without the time that a crawl would take."""
    root.mkdir()
    with (root / "index.jsonl").open("w") as index:
        for number in range(count):
            random, file = Random(number), f"page-{number:012x}.md"
            title, url = pages.words(random, 4).title(), f"https://example.com/{pages.file_name(number)}"
            link = f"[{pages.words(random, 2)}](page-{random.randrange(count):012x}.md)"
            text = f"# {title}\n\nOn {pages.own_word(number)}. See {link}.\n\n{pages.paragraph(random)}\n"
            (root / file).write_text(f"---\nurl: {url}\ntitle: {title}\ntype: html\n---\n\n{text}")
            row = {"url": url, "file": file, "type": "html", "title": title, "depth": min(number, 1)}
            index.write(
                json.dumps(row | {"sha256": "", "fetched_at": "", "aliases": [], "gone": False}) + "\n"
            )
    return root


def _command(report: Report, name: str, archive: Path, queries: dict[str, str]) -> None:
    first = {"archiver": archiver("search", archive, next(iter(queries.values())))}
    report.compare(f"{name}: the first search, which builds the index", prints(".md"), first, once=True)
    for kind, query in queries.items():
        call = api(f"print(archiver.search({str(archive)!r}, {query!r}))")
        tools = {"archiver": archiver("search", archive, query), "archiver, API": call}
        report.compare(f"{name}: {kind}", prints(".md"), tools)


async def _mcp(report: Report, name: str, archive: Path, queries: list[str]) -> None:
    import psutil
    from mcp import Client, StdioServerParameters

    program, *arguments = map(str, archiver("mcp", archive))
    async with Client(StdioServerParameters(command=program, args=arguments)) as client:
        [process] = psutil.Process().children()

        async def row(tool: str, calls: list[dict[str, str]]) -> list[str]:
            await client.call_tool(tool, calls[0])  # the first may wait for an index
            walls, texts, before = [], [], sum(process.cpu_times()[:2])
            for call in calls * _ROUNDS:
                start = time.perf_counter()
                result = await client.call_tool(tool, call)
                walls.append(time.perf_counter() - start)
                texts.append(result.content[0].text)
                if result.is_error:
                    raise Failed(f"{tool}: {texts[-1]}")
            cpu = (sum(process.cpu_times()[:2]) - before) / len(walls)
            figures = (f"{1000 * seconds:,.0f}" for seconds in (statistics.median(walls), max(walls), cpu))
            report.row(_COLUMNS, name, tool, *figures)
            return texts[: len(calls)]

        found = await row("search", [{"query": query} for query in queries])
        urls = [text.partition("URL: ")[2].partition("\n")[0] for text in found]
        await row("read", [{"page": url} for url in urls])
        await row("outline", [{}, *({"page": url} for url in urls)])
