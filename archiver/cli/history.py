"""`archiver diff` and `archiver restore`."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from archiver.cli.output import print_json, print_lines
from archiver.model.errors import one_line

if TYPE_CHECKING:
    from archiver.api.history import FileDiff, Run

_COLOURS = {"-": "red", "+": "green", "@": "cyan"}
_STEERS_TERMINAL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@click.command(short_help="Show what a run added, removed and changed.")
@click.argument("archive", type=click.Path())
@click.argument("page", default="", required=False)
@click.option("--run", "number", metavar="N", type=int, help="As `status` lists them.  [default: the latest]")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def diff(archive: str, page: str, number: int | None, as_json: bool) -> None:
    """Show what a run added, removed and changed, as a unified diff of the Markdown.

    PAGE is a URL, its path or a file name. On a terminal, the words that differ are marked.

    \b
    Examples:
      archiver diff example.com_scraped
      archiver diff example.com_scraped https://example.com/docs/install --run 3
    """
    from archiver.api import history

    if as_json:
        print_json(history.diff(archive, page, run=number))
        return
    with history.open_diff(Path(archive), page, number) as (run, files):
        print_lines([describe_run(run)])
        is_empty = True
        for file in files:
            print_lines(_lines(file, is_coloured=sys.stdout.isatty()))
            is_empty = False
    if is_empty:
        print_lines([f"It did not change {one_line(page)}." if page else "It changed only the index."])


@click.command(short_help="Put an archive, or a page, back as it stood after a run.")
@click.argument("archive", type=click.Path())
@click.argument("page", default="", required=False)
@click.option("--run", "number", metavar="N", type=int, required=True, help="As `status` lists them.")
def restore(archive: str, page: str, number: int) -> None:
    """Put the archive, or one page, back as it stood after a run, with no network.

    PAGE is a URL, its path or a file name. A restore is a run itself, so it can be undone, and the next
    refresh brings the live text again. Run 0 is a cloned or upgraded archive as it was first found.

    \b
    Examples:
      archiver restore example.com_scraped --run 4
      archiver restore example.com_scraped --run 4 https://example.com/docs/install
    """
    from archiver.api import history

    restored = history.restore(archive, page, run=number)
    for warning in restored.warnings:
        click.echo(one_line(f"Warning: {warning}"), err=True)
    if run := restored.run:
        click.echo(f"{describe_run(run)}\nTo undo it, restore run {run.number - 1}.", err=True)
    else:
        click.echo(f"Nothing to do: all is as it stood after run {number}.", err=True)


def describe_run(run: "Run") -> str:
    counts = f"{run.added} added, {run.changed} changed, {run.gone} gone, {run.removed} removed"
    return f"Run {run.number}, {run.time}, {run.command}: {counts}{'' if run.kept else ' (no longer kept)'}"


def _lines(file: "FileDiff", is_coloured: bool) -> Iterator[str]:
    heading = one_line(
        f"{file.change.capitalize()}: {file.url} {f'({file.file})' if file.url else file.file}"
    )
    yield "\n" + (click.style(heading, bold=True) if is_coloured else heading)
    if not is_coloured:
        yield from file.diff.split("\n")[:-1]
        return
    from archiver.model.word_diff import Span, diff_lines

    for sign, spans in diff_lines(_STEERS_TERMINAL.sub("\ufffd", file.diff)):
        styled = (
            click.style(text, _COLOURS.get(sign), reverse=differs)
            for text, differs in (Span(sign, False), *spans)
        )
        yield "".join(styled)
