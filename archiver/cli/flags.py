"""The flags of a command, made from the table of options."""

import glob
import os
from collections.abc import Callable
from typing import Any, TypeVar

import click

from archiver.model.option_table import OPTIONS, Option, flag

IS_WINDOWS = os.name == "nt"

Command = TypeVar("Command", bound=Callable[..., Any])


def options_of(command: str) -> Callable[[Command], Command]:
    def decorate(function: Command) -> Command:
        for option in reversed(OPTIONS):
            if command in option.commands:
                function = _flag(option)(function)
        return function

    return decorate


def expand_wildcards(_context: object, _parameter: object, paths: tuple[str, ...]) -> tuple[str, ...]:
    """A callback for file arguments: no shell on Windows expands `*.pdf`."""
    if not IS_WINDOWS:
        return paths
    found = ([] if os.path.exists(path) else sorted(glob.glob(path, recursive=True)) for path in paths)
    return tuple(each for path, matches in zip(paths, found, strict=True) for each in matches or [path])


def _flag(option: Option) -> Callable[[Command], Command]:
    """Its value is None unless it is given, so that it leaves a config file's value alone."""
    return click.option(
        flag(option.name),
        *option.flags,
        option.name,
        help=option.help + (f"  [default: {option.default}]" if option.default else ""),
        metavar=option.metavar or None,
        is_flag=not option.metavar or None,
        multiple=option.repeatable,
        default=None,
        type=click.Path() if option.metavar in ("DIR", "FILE", "PATH") else None,
        callback=lambda _context, _parameter, given: None if given == () else given,
    )
