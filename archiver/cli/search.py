"""`archiver search`."""

import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import click

from archiver.cli.output import print_json, print_lines
from archiver.model.errors import one_line

if TYPE_CHECKING:
    from archiver.api.reading import Hit


def semantic_options(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option(
        "--model", metavar="FOLDER", type=click.Path(), help="As --semantic, with the ONNX model in FOLDER."
    )(command)
    return click.option(
        "--semantic",
        is_flag=True,
        help="Rank by meaning too, with a small model that is downloaded once. Needs archiver[semantic].",
    )(command)


@click.command(
    short_help="Search an archive's pages and documents.", context_settings={"ignore_unknown_options": True}
)
@click.argument("archive", type=click.Path())
@click.argument("query", metavar="QUERY...", nargs=-1, required=True)
@click.option("--limit", metavar="N", default=10, help="At most N pages.  [default: 10]")
@click.option(
    "--in", "within", metavar="GLOB", multiple=True, help="Only URLs that fit, as '/api/*'. Repeatable."
)
@semantic_options
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array.")
def search(
    archive: str,
    query: tuple[str, ...],
    limit: int,
    within: tuple[str, ...],
    semantic: bool,
    model: str | None,
    as_json: bool,
) -> None:
    """Find the pages and documents that best answer a question, keywords or an identifier.

    Words between double quotes are required, and must stand together. Case, accents and inflections are
    ignored, and parts of words and punctuation are found too. The first search builds an index, and later
    ones keep it up to date.

    \b
    Examples:
      archiver search example.com_scraped how do I limit the number of connections
      archiver search example.com_scraped max_age --in '/reference/*'
      archiver search example.com_scraped '"connection pool" timeout' --limit 3
      archiver search example.com_scraped --json -- --help
    """
    from archiver.api.reading import search

    hits = search(archive, " ".join(query), limit, within=within, semantic=model or semantic)
    if as_json:
        print_json(hits)
    elif not hits:
        click.echo("No page matches.", err=True)
    elif sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        click.echo("\n".join(_lines(archive, hits, coloured=True)))
    else:
        print_lines(_lines(archive, hits, coloured=False))


def _lines(archive: str, hits: list["Hit"], coloured: bool) -> Iterator[str]:
    for hit in hits:
        if hit is not hits[0]:
            yield ""
        place = one_line(os.path.join(archive, hit.file)) + (hit.anchor and f"#{hit.anchor}")
        name = " > ".join(dict.fromkeys(filter(None, (hit.title, hit.heading)))) or hit.url
        yield click.style(place, fg="cyan") if coloured else place
        yield f"  {click.style(name, bold=True) if coloured else name}{' (gone)' if hit.gone else ''}"
        yield f"  {_highlighted(hit, coloured)}"
        if hit.other_versions:
            more = f" and {len(hit.other_versions) - 1} more" if hit.other_versions[1:] else ""
            yield f"  Other versions: {one_line(hit.other_versions[0])}{more}"


def _highlighted(hit: "Hit", coloured: bool) -> str:
    text = hit.snippet
    for start, end in reversed(hit.highlights):
        match = click.style(text[start:end], fg="red", bold=True) if coloured else f"**{text[start:end]}**"
        text = text[:start] + match + text[end:]
    return text
