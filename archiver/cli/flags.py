"""The flags of a command, made from the table of options."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from archiver.model.option_table import OPTIONS, Option, flag

Command = TypeVar("Command", bound=Callable[..., Any])


def options_of(command: str) -> Callable[[Command], Command]:
    def decorate(function: Command) -> Command:
        for option in reversed(OPTIONS):
            if command in option.commands:
                function = _flag(option)(function)
        return function

    return decorate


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
