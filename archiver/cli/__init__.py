"""The command line: thin commands over the API, each imported when it is used."""

import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Any, NoReturn

import click

from archiver.model.errors import ArchiverError, RefreshHeld, UsageError, one_line
from archiver.version import VERSION

# Each command, and the module under `cli` that holds it.
COMMANDS = {
    "crawl": "crawl",
    "convert": "convert",
    "rebuild": "rebuild",
    "status": "status",
    "diff": "history",
    "restore": "history",
    "serve": "serve",
    "search": "search",
    "mcp": "mcp",
    "export": "export",
    "learn": "records",
    "extract": "records",
}
WRITES_FILES = "writes files"  # set in the context's `meta`
_INTERRUPTED = 130
_CLOSED_PIPE = 141


class _Archiver(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows, click would replace the pattern in `--include docs/*` with local files' names.
        return super().__call__(*args, **kwargs, windows_expand_args=False)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"archiver.cli.{COMMANDS[cmd_name]}"), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*COMMANDS, "--help", "-h", "--version"):
            args = ["crawl", *args]
        if os.name == "nt":  # as a shell does elsewhere
            args = list(map(os.path.expanduser, args))
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """`archiver URL` is the main job, so its options are shown here too."""
        self.format_commands(ctx, formatter)
        crawl = self.get_command(ctx, "crawl")
        assert crawl
        crawl.format_options(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            _fail(error.format_message(), 2)
        except RefreshHeld as error:
            _fail(str(error), 1, error.details)
        except ArchiverError as error:
            _fail(str(error), 2 if isinstance(error, UsageError) else 1)
        except BrokenPipeError:
            for stream in (sys.stdout, sys.stderr):  # or else Python would complain when it flushes
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            # A reader such as `head` has all that it wants, but a command that writes files was cut short.
            ctx.exit(_CLOSED_PIPE if ctx.meta.get(WRITES_FILES) else 0)
        except OSError as error:
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


def _fail(message: str, status: int, details: Iterable[str] = ()) -> NoReturn:
    click.echo(f"archiver: {one_line(message)}", err=True)
    for line in details:
        click.echo(" " * (len(line) - len(line.lstrip())) + one_line(line), err=True)
    sys.exit(status)


@click.group(
    cls=_Archiver,
    subcommand_metavar="URL... | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(VERSION, message="archiver %(version)s")
def main() -> None:
    """Turn a website, with its PDFs and Office files, into a folder of Markdown.

    \b
    Examples:
      archiver https://example.com/docs/           mirror it; run again to resume or refresh
      archiver --single example.com/page -o -      print one page
      archiver convert report.pdf                  convert a local file
      archiver search example.com_scraped max_age  search an archive
      archiver --version
    """
