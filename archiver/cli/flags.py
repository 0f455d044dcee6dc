"""Flags that several commands share. Their values are checked in `archiver.options`."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def switch(*names: str, help: str) -> Callable[[Command], Command]:
    """A flag that is None unless given, so that it leaves a config file's value alone."""
    return click.option(*names, is_flag=True, default=None, help=help)


def repeatable(*names: str, metavar: str, help: str) -> Callable[[Command], Command]:
    return click.option(
        *names, multiple=True, metavar=metavar, help=help, callback=lambda _ctx, _option, given: given or None
    )


def conversion(command: Command) -> Command:
    flags: list[Callable[[Command], Command]] = [
        switch("--full-page", help="Keep the whole of each web page, navigation too."),
        repeatable("--select", metavar="CSS", help="Take these elements as a page's content."),
        repeatable("--drop", metavar="CSS", help="Leave these elements out."),
        click.option(
            "--ocr-language", metavar="L", help="Tesseract language of scanned PDFs.  [default: eng]"
        ),
        click.option("--workers", metavar="N", help="Converting processes.  [default: the cores]"),
        click.option("--cluster", metavar="ADDRESS", help="Convert on this Dask cluster."),
    ]
    for flag in reversed(flags):
        command = flag(command)
    return command
