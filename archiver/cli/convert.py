"""`archiver convert`."""

import sys
from typing import Any

import click

from archiver.cli import WRITES_FILES
from archiver.cli.flags import expand_wildcards, options_of
from archiver.model.errors import one_line


@click.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(), callback=expand_wildcards
)
@click.option("-o", "--output", metavar="DIR", type=click.Path(), help="Write a.pdf as DIR/a.pdf.md.")
@options_of("convert")
@click.option("-q", "--quiet", is_flag=True, help="Print errors only.")
def convert(paths: tuple[str, ...], output: str | None, **options: Any) -> None:
    """Convert local files and folders to Markdown.

    Without -o the Markdown goes to standard output. The PATH `-` reads standard input.

    \b
    Examples:
      archiver convert report.docx
      archiver convert papers/ -o markdown/
    """
    from pathlib import Path

    from archiver.api.converting import convert_paths
    from archiver.api.process import claim_process, limit_process
    from archiver.model.options import settings_of

    settings = settings_of((), options | {"output": None if output == "-" else output})
    click.get_current_context().meta[WRITES_FILES] = bool(settings.output)
    claim_process()
    limit_process()
    failed = False
    for report in convert_paths([Path(path) for path in paths], settings, sys.stdout.buffer):
        failed |= bool(report.error)
        if report.error:
            click.echo(one_line(f"archiver: {report.path}: {report.error}"), err=True)
        for warning in () if settings.quiet else report.warnings:
            click.echo(one_line(f"archiver: {report.path}: warning: {warning}"), err=True)
    sys.exit(int(failed))
