"""The MCP server, through the SDK's own client."""

import asyncio
import re
import shutil
import sys

import pytest
from mcp import Client, StdioServerParameters

from archiver.mcp.archives import Archives
from archiver.mcp.server import create_server
from tests.support.crawling import command, page
from tests.support.folders import SITE, file_of, write_folder

GUIDE = """# Guide

Start with [the tides]({/tides}#spring).

## Install

Run the installer.

### On Linux

```sh
apt install tides
```

## Options

- <a id="max_age"></a>`max_age`

  How long a table is kept.

- `colour`

  Of the chart."""
PAGES = {"/": ("Guide", GUIDE), "/tides": ("Tides", "# Tides\n\n## Spring\n\nSpring tides follow the moon.")}


class Failed(str):
    """The text of a tool error."""


@pytest.fixture
def docs(tmp_path):
    return write_folder(tmp_path / "docs_scraped", PAGES)


def text_of(result):
    [content] = result.content
    return Failed(content.text) if result.is_error else content.text


def connect(*roots, budget=16_000):
    """A function that calls a tool of one server."""
    server = create_server(Archives(list(map(str, roots))), budget)

    async def ask(tool, arguments):
        async with Client(server) as client:
            return text_of(await client.call_tool(tool, arguments))

    return lambda tool, **arguments: asyncio.run(ask(tool, arguments))


def all_parts(call, tool, **arguments):
    parts = [call(tool, **arguments)]
    while following := re.search(r"repeat this call with part=(\d+)\.[^\n]*\]$", parts[-1]):
        parts.append(call(tool, **arguments, part=int(following[1])))
    return parts


def test_the_command_serves_read_only_tools_and_sees_a_refresh(serve):
    mirror = serve(
        {"/": page("Home", "/a"), "/a": page("Ferry", body='<h2 id="t1">Times</h2><p>At nine.</p>')}
    )
    mirror.crawl()
    start = StdioServerParameters(command=sys.executable, args=["-m", "archiver", "mcp", str(mirror.root)])

    async def session():
        async with Client(start) as client:
            tools = (await client.list_tools()).tools
            replies = [
                await client.call_tool("search", {"query": "nine"}),
                await client.call_tool("read", {}),
            ]
            mirror.site.pages["/a"] = mirror.site.pages["/a"].replace("nine", "noon")
            await asyncio.to_thread(mirror.crawl)
            mirror.site.requests.clear()
            replies.append(await client.call_tool("search", {"query": "nine"}))
            replies.append(await client.call_tool("read", {"page": "/a#t1"}))
            replies.append(await client.call_tool("changes", {}))
            return tools, [re.sub(r"\d{4}-\S+Z", "TIME", text_of(reply)) for reply in replies]

    tools, (found, refused, lost, section, changes) = asyncio.run(session())
    assert [tool.name for tool in tools] == ["list_archives", "search", "read", "outline", "changes"]
    assert all(tool.annotations.read_only_hint and not tool.annotations.open_world_hint for tool in tools)
    url = mirror.site.url("/a")
    assert found == f"1. Ferry > Times\nURL: {url}#t1\n\nAt nine."
    assert "page" in refused and "required" in refused
    assert lost.startswith("No page matches.")
    assert section == f"Title: Ferry\nURL: {url}#t1\n\n## Times\n\nAt noon."
    assert changes == (
        f"Archive: {mirror.root.name}\nRun 2 (crawl, TIME): 0 added, 1 changed, 0 gone, 0 removed\n"
        "Other runs:\n- Run 1 (crawl, TIME): 2 added, 0 changed, 0 gone, 0 removed\n\n"
        f"changed {url}\n\nDiff of {url}\n@@ -8,4 +8,4 @@\n \n ## Times\n \n-At nine.\n+At noon."
    )
    assert not mirror.site.requests


def test_a_folder_that_is_no_archive_stops_the_command(tmp_path):
    done = command("mcp", tmp_path, input="")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == f"archiver: {tmp_path} is not an archive: it has no index.jsonl\n"


def test_search_gives_passages_whose_urls_can_be_read(docs):
    call = connect(docs)
    assert call("search", query="max_age") == (
        f"1. Guide > Options\nURL: {SITE}/#max_age\n\nmax_age\nHow long a table is kept."
    )
    assert call("read", page=f"{SITE}/#max_age") == (
        f"Title: Guide\nURL: {SITE}/#max_age\n\n- `max_age`\n\n  How long a table is kept."
    )
    assert call("search", query="tides", within="/tid*").count("URL:") == 1


@pytest.mark.parametrize("name", [f"{SITE}/", "docs.test", "/", file_of("/")])
def test_read_gives_a_page_or_a_section_with_its_subsections(docs, name):
    call = connect(docs)
    assert f"Start with [the tides]({SITE}/tides#spring)." in call("read", page=name)
    assert call("read", page=f"{name}#install").partition("\n\n")[2] == (
        "## Install\n\nRun the installer.\n\n### On Linux\n\n```sh\napt install tides\n```"
    )


def test_a_route_of_an_app_is_a_page_of_its_own(tmp_path):
    pages = {"/": ("Shell", "Shell"), "/#/guide": ("Guide", "Above\n\n## Use\n\nThus.")}
    call = connect(write_folder(tmp_path, pages))
    assert call("read", page=f"{SITE}/#/guide").endswith("\n\nAbove\n\n## Use\n\nThus.")
    assert (
        call("read", page=f"{SITE}/#/guide#use")
        == f"Title: Guide\nURL: {SITE}/#/guide#use\n\n## Use\n\nThus."
    )


def test_the_outline_of_a_page_names_its_fragments(docs):
    assert connect(docs)("outline", page="/") == (
        f"Title: Guide\nURL: {SITE}/\n\n"
        "- Guide #guide\n  - Install #install\n    - On Linux #on-linux\n  - Options #options"
    )


def test_a_large_outline_shows_its_top_and_opens_by_branch(tmp_path):
    paths = [f"/p{number}" for number in range(80)]
    root = write_folder(tmp_path / "big", {path: (path, "Text") for path in ("/", *paths)})
    beneath = "".join(f"  - [{path}]({file_of(path)})\n" for path in paths)
    (root / "index.md").write_text(f"- [Home]({file_of('/')})\n- **Parts**\n{beneath}")
    call = connect(root, budget=2000)
    assert call("outline") == f"Archive: big\n- Home {SITE}/\n- Parts [80 beneath: branch=2]"
    parts = all_parts(call, "outline", branch=2)
    assert re.findall(r"^- (/p\d+) ", "\n".join(parts), re.MULTILINE) == paths


@pytest.mark.parametrize(
    "body",
    [
        "\n\n".join(f"## Part {n}\n\nSentence w{n} ends here." for n in range(200)),
        "```c\n" + "".join(f"call(w{n});\n" for n in range(200)) * 3 + "```",
        "```c\n" + ";".join(f"w{n}".ljust(20, "=") for n in range(200)) + "\n```",
    ],
    ids=["sections", "code", "one line"],
)
def test_a_long_page_comes_whole_in_parts_within_the_budget(tmp_path, body):
    call = connect(write_folder(tmp_path, {"/": ("T" * 5000, body)}), budget=2000)
    parts = all_parts(call, "read", page="/")
    assert len(parts) > 2 and max(map(len, parts)) <= 2000
    joined = "".join(part.partition("\n\n")[2].rpartition("\n\n[Part")[0] for part in parts)
    assert joined.replace("\n", "") == body.replace("\n", "")
    assert call("read", page="/", part=99).endswith(f"there is no part 99: this has {len(parts)}")
    assert len(call("search", query="w150")) <= 2000


def test_several_archives_are_searched_together_and_a_broken_one_spares_the_others(docs, tmp_path):
    other = write_folder(tmp_path / "docs", {"/": ("Moon", "# Moon\n\nThe moon is round.")})
    call = connect(docs, other)
    assert call("list_archives") == (
        f"- docs: Guide {SITE}/ (2 html; last change unknown)\n"
        f"- docs-2: Moon {SITE}/ (1 html; last change unknown)"
    )
    assert re.findall("Archive: (.*)", call("search", query="moon")) == ["docs-2", "docs"]
    assert call("read", page="/").endswith("set `archive` to one of docs, docs-2")
    assert call("read", page="/", archive="docs-2").endswith("The moon is round.")
    shutil.rmtree(other)
    assert call("search", query="moon").startswith("docs-2 was not searched: ")
    assert call("read", page="/").startswith("Title: Guide")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("search", {"query": " "}, "the query is empty"),
        ("search", {"query": "a", "limit": 0}, "greater than or equal to 1"),
        ("search", {"query": "a", "archive": "../docs"}, "there is no archive '../docs': choose from docs"),
        ("read", {"page": "/#absent"}, "has no #absent: outline(page) lists its sections"),
        ("read", {"page": "https://far.test/"}, "use search or outline to find its URL"),
        ("read", {"page": "../secret.md"}, "use search or outline to find its URL"),
        ("read", {"page": "index.jsonl"}, "use search or outline to find its URL"),
        ("read", {"page": "x" * 50_000}, "use search or outline to find its URL"),
        ("read", {"page": "/tides"}, "No such file or directory"),
        ("outline", {"branch": 77}, "docs has no branch 77"),
        ("changes", {}, "as in a git clone: use git log and git diff"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_argument_gives_a_tool_error(docs, tmp_path, tool, arguments, message):
    (tmp_path / "secret.md").write_text("secret")
    (docs / file_of("/tides")).unlink()
    if sys.platform != "win32":
        (docs / file_of("/tides")).symlink_to(tmp_path / "secret.md")
    reply = connect(docs)(tool, **arguments)
    assert isinstance(reply, Failed) and message in reply and len(reply) < 1000
