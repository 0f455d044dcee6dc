"""Start-up"""

from tools.bench import commands, inputs, server
from tools.bench.commands import archiver, python
from tools.bench.report import Report
from tools.bench.timing import prints, saves

_LIBRARIES = "ada_url, click, lxml.html, markdownify, requests, selectolax.lexbor, w3lib.encoding, zstandard"


def measure(report: Report, quick: bool) -> None:
    commands.require("markitdown")
    tools = {"archiver": archiver("--help"), "importing click": python("import click; print('Usage')")}
    report.compare("`--help`", prints("Usage"), tools)
    with server.folder(inputs.FIXTURES) as site:
        url, ending = site + "birds/heron.html", "never goes hungry"
        tools = {
            "archiver": commands.mirror(url, "--single", output="-"),
            "markitdown": commands.markitdown(url),
            "importing the libraries": python(f"import {_LIBRARIES}; print({ending!r})"),
        }
        report.compare("`--single`, printed", prints(ending), tools)
        tools = {"archiver": commands.mirror(url, "--single")}
        report.compare("`--single`, saved", saves(ending), tools)
