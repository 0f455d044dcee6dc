"""`archiver rebuild`."""

from typing import Any

import click

from archiver.cli.flags import options_of
from archiver.model.errors import one_line


@click.command()
@click.argument("archive", type=click.Path())
@options_of("rebuild")
@click.option("--no-full-page", "main_only", is_flag=True, help="Undo an earlier --full-page.")
@click.option("--comments", is_flag=True, help="Undo an earlier --no-comments.")
@click.option(
    "--no-doc-conversion/--doc-conversion", default=None, help="Keep documents as they are, or convert them."
)
def rebuild(archive: str, main_only: bool, comments: bool, **options: Any) -> None:
    """Convert again from the stored originals, with no network.

    It starts from the last run's options; --select '' and --drop '' undo those. Later crawls keep to
    the options that it is given.

    \b
    Examples:
      archiver rebuild example.com_scraped
      archiver rebuild example.com_scraped --select main --drop .comments
    """
    from archiver.api.converting import rebuild
    from archiver.api.process import claim_process

    claim_process()
    if main_only:
        options["full_page"] = False
    if comments:
        options["no_comments"] = False
    report = rebuild(archive, **options)
    for warning in report.warnings:
        click.echo(one_line(f"Warning: {warning}"), err=True)
    for failure in report.failures:
        click.echo(one_line(f"conversion: {failure}"), err=True)
    click.echo(
        f"{report.converted} converted, {report.changed} changed, {len(report.failures)} failed", err=True
    )
    if report.without_original:
        click.echo(f"{report.without_original} have no original, as in a clone: crawl to get them", err=True)
