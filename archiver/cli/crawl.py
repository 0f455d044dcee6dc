"""`archiver URL...`."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from archiver.cli import COMMANDS, WRITES_FILES
from archiver.cli.flags import options_of
from archiver.model.errors import UsageError, one_line

if TYPE_CHECKING:
    from archiver.model.settings import Settings


@click.command(short_help="Mirror a site; the default command.")
@click.argument("urls", metavar="URL...", nargs=-1)
@click.option(
    "--dry-run", is_flag=True, help="Show the scope, the platform and the start pages' links; save nothing."
)
@options_of("crawl")
def crawl(urls: tuple[str, ...], dry_run: bool, **options: Any) -> None:
    """Mirror a site as Markdown. Run it again to resume or refresh.

    \b
    Examples:
      archiver https://example.com/docs/
      archiver example.com/docs/ -o docs --attachments --delay-ms 250
      archiver --single https://example.com/page -o -
      archiver -i urls.txt --types html,pdf
    """
    from archiver.api.process import claim_process

    claim_process()  # before the imports, which it makes cheaper

    from archiver.api.crawling import run_command
    from archiver.cli.progress import reporter, summary_lines
    from archiver.model.options import settings_of

    _refuse_likely_mistakes(urls)
    settings = settings_of(urls, options)
    if dry_run:
        _preview(settings)
        return
    to_stream = str(settings.output) == "-"
    click.get_current_context().meta[WRITES_FILES] = not to_stream
    _allow_many_connections()
    with reporter(settings, brief=to_stream) as observer:
        summary = run_command(settings, observer, sys.stdout.buffer if to_stream else None)
    if not (settings.quiet or to_stream):
        click.echo("\n".join(summary_lines(summary)), err=True)
    for warning in summary.warnings:
        click.echo(one_line(f"Warning: {warning}"), err=True)
    summary.checked(settings.strict)


def _preview(settings: "Settings") -> None:
    from archiver.api.crawling import dry_run
    from archiver.cli.output import print_lines
    from archiver.cli.preview import preview_lines
    from archiver.cli.progress import reporter

    with reporter(settings, brief=True) as observer:
        previews = dry_run(settings, observer)
    print_lines(preview_lines(previews))


def _refuse_likely_mistakes(urls: tuple[str, ...]) -> None:
    """Almost any word is a valid host name, so these would end in a puzzling network error."""
    for word in urls:
        if os.path.isfile(word):
            raise UsageError(f"{word} is a file: `archiver convert` converts it, and -i reads URLs from it")
        if word.isalpha() and word != "localhost":
            from difflib import get_close_matches

            close = get_close_matches(word, COMMANDS, 1)
            guess = f"`archiver {close[0]} ...`" if close else f"https://{word}/, or --help"
            raise UsageError(f"{word!r} is not a URL; did you mean {guess}?")


def _allow_many_connections() -> None:
    """macOS starts a program with room for only 256 open files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
