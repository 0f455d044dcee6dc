"""`archiver learn` and `archiver extract`."""

import io
import sys
from typing import Any

import click

from archiver.cli.flags import expand_wildcards, options_of
from archiver.model.errors import ArchiverError, one_line


@click.command()
@click.argument("examples", metavar="EXAMPLES.json", type=click.Path())
@click.option("-o", "--output", metavar="RECIPE.toml", help="Write the recipe here, not to standard output.")
@click.option("--avoid", metavar="REGEX", multiple=True, help="Use no selector that this matches.")
@click.option("--highlight", metavar="DIR", help="Write copies of the pages, with the matches outlined.")
@options_of("learn")
def learn(examples: str, output: str | None, **options: Any) -> None:
    """Write a recipe from two or three pages and the values expected of each.

    EXAMPLES.json maps each page, a path or a URL, to its values: a string, a list, or null where the page
    has none. A field that cannot be learned is named and left out, and the exit status is then 1.

    \b
      {"teapot.html": {"name": "Teapot", "price": "24.50", "tags": ["tea", "clay"]},
       "mug.html":    {"name": "Mug",    "price": null,    "tags": ["coffee"]}}

    For a listing, give two or three neighbouring rows. The recipe then gives a record for every row.

    \b
      {"catalog.html": [{"name": "Teapot", "price": "24.50"}, {"name": "Mug", "price": "8.00"}]}

    \b
    Examples:
      archiver learn examples.json -o shop.toml
      archiver learn examples.json -o shop.toml --avoid 'css-\\w+' --highlight check/
    """
    from archiver.api import records

    learned = records.learn(examples, None if output == "-" else output, **options)
    if learned.fields and output in (None, "-"):
        sys.stdout.buffer.write(learned.recipe.encode())
    for failure in learned.failures:
        click.echo(one_line(f"archiver: {failure}"), err=True)
    sys.exit(1 if learned.failures else 0)


@click.command()
@click.argument("recipe", metavar="RECIPE.toml", type=click.Path())
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(), callback=expand_wildcards
)
@click.option("--format", type=click.Choice(["jsonl", "csv"]), default="jsonl", show_default=True)
@click.option("--model-url", metavar="URL", default="", help="OpenAI-style endpoint for `ask` fields.")
@click.option("--model", metavar="NAME", default="", help="The model to ask there.")
@click.option("--max-model-calls", metavar="N", type=click.IntRange(0), help="Most requests to make there.")
def extract(recipe: str, paths: tuple[str, ...], format: str, **model: Any) -> None:
    """Print the records that a recipe finds in files, folders or archives.

    It fetches nothing. A record that is dropped gives a warning; a file that cannot be read makes the exit
    status 1.

    \b
    Examples:
      archiver extract shop.toml teapot.html mug.html
      archiver extract shop.toml example.com_scraped --format csv > products.csv
    """
    from archiver.api import records

    kinds = set()

    def report(source: str, error: ArchiverError) -> None:
        kinds.add(error.kind)
        click.echo(one_line(f"archiver: {source}: {error}"), err=True)

    found = records.extract(recipe, *paths, on_error=report, **model)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    (records.write_csv if format == "csv" else records.write_jsonl)(found, sys.stdout)
    sys.stdout.flush()
    sys.exit(1 if kinds - {"extraction"} else 0)
