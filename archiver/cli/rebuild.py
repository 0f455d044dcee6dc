"""`archiver rebuild`."""

from typing import Any

import click

from archiver.cli import flags
from archiver.model.errors import one_line


@click.command()
@click.argument("archive", type=click.Path())
@flags.conversion
@click.option("--no-full-page", "main_only", is_flag=True, help="Undo an earlier --full-page.")
@click.option(
    "--no-doc-conversion/--doc-conversion", default=None, help="Keep documents as they are, or convert them."
)
def rebuild(archive: str, main_only: bool, **options: Any) -> None:
    """Convert again from the stored originals, with no network.

    It starts from the last run's options; --select '' and --drop '' undo those.

    \b
    Examples:
      archiver rebuild example.com_scraped
      archiver rebuild example.com_scraped --select main --drop .comments
    """
    from pathlib import Path

    from archiver.jobs.rebuild import rebuild
    from archiver.jobs.workers import claim_process

    claim_process()
    report = rebuild(Path(archive), options | ({"full_page": False} if main_only else {}))
    for failure in report.failures:
        click.echo(one_line(f"conversion: {failure}"), err=True)
    click.echo(
        f"{report.converted} converted, {report.changed} changed, {len(report.failures)} failed", err=True
    )
    if report.without_original:
        click.echo(
            f"{report.without_original} came from a clone and have no original: crawl to get them", err=True
        )
