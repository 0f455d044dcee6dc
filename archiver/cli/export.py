"""`archiver export`."""

import sys
from typing import TYPE_CHECKING

import click

from archiver.model.errors import UsageError, one_line

if TYPE_CHECKING:
    from archiver.api.reading import Format


@click.command(short_help="Write an archive as JSON Lines, CSV, llms.txt, chunks or WARC.")
@click.argument("archive", type=click.Path())
@click.option(
    "--format",
    type=click.Choice(["jsonl", "csv", "llms-txt", "llms-full", "chunks", "warc"]),
    metavar="FORMAT",
    default="jsonl",
    help="One of those above.  [default: jsonl]",
)
@click.option("-o", "--output", metavar="FILE", default="-", help="Write here; FILE.gz is compressed.")
@click.option("--chunk-size", metavar="N", default=2000, help="Most characters in a chunk.  [default: 2000]")
@click.option("--include-gone", is_flag=True, help="Also pages that the site no longer has.")
def export(archive: str, format: "Format", output: str, chunk_size: int, include_gone: bool) -> None:
    """Write an archive as one file, with the site's URLs as its links.

    \b
    Formats:
      jsonl, csv  a row for each page: url, title, author, date, type, content
      llms-txt    a list of the pages in reading order, as llmstxt.org lays it out
      llms-full   the text of all pages in that order
      chunks      JSON Lines for retrieval, cut at headings
      warc        the originals, as they were fetched

    \b
    Examples:
      archiver export example.com_scraped --format llms-full -o llms-full.txt
      archiver export example.com_scraped --format chunks --chunk-size 1200 | head -3
      archiver export example.com_scraped --format warc -o example.warc.gz
    """
    from archiver.api.reading import export

    if format == "warc" and output == "-" and sys.stdout.isatty():
        raise UsageError("a WARC file is not for a terminal: give -o FILE")
    target = sys.stdout.buffer if output == "-" else output
    exported = export(archive, format, target, chunk_size=chunk_size, include_gone=include_gone)
    if exported.gone:
        click.echo(f"Left out {exported.gone} gone from the site: --include-gone", err=True)
    if exported.missing:
        lacking = "original" if format == "warc" else "file"
        count, first = len(exported.missing), one_line(exported.missing[0])
        click.echo(f"Left out {count} with no {lacking}, such as {first}: crawl again to fix that", err=True)
