"""From options as people give them (flags, TOML, keyword arguments) to checked Settings."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict

from archiver.model import option_values, urls
from archiver.model.errors import UsageError
from archiver.model.option_table import OPTIONS, flag
from archiver.model.settings import ConvertOptions, Identity, Settings

StrPath: TypeAlias = str | os.PathLike[str]
Strings: TypeAlias = str | Sequence[str]


class ContentOptions(TypedDict, total=False):
    full_page: bool
    no_comments: bool
    select: Strings
    drop: Strings
    ocr_language: str


class RebuildOptions(ContentOptions, total=False):
    no_doc_conversion: bool
    reset_options: bool
    workers: int
    cluster: str


class IdentityOptions(TypedDict, total=False):
    header: Strings | Mapping[str, str]
    cookies: StrPath
    storage_state: StrPath
    proxy: str
    user_agent: str
    ca_bundle: StrPath


class Options(RebuildOptions, IdentityOptions, total=False):
    """The crawl's options, named as on the command line."""

    output: StrPath
    input: StrPath
    config: StrPath
    single: bool
    subdomains: bool
    no_scope: bool
    max_depth: int
    include: Strings
    exclude: Strings
    types: Strings
    exclude_types: Strings
    attachments: bool
    images: Literal["site", "all", "none"]
    sitemap: bool
    prefer: Strings
    ignore_robots: bool
    prune: bool
    keep_runs: int
    force: bool
    delay_ms: float
    concurrency: int
    retries: int
    timeout: float
    max_pages: int
    max_time: float
    max_size: int | str
    identity: Sequence[Mapping[str, Any]]
    render: Literal["never", "auto", "always"]
    browser: str
    recipe: StrPath
    model_url: str
    model: str
    max_model_calls: int
    strict: bool
    verbose: bool
    quiet: bool


def settings_of(start_urls: Iterable[str], options: Mapping[str, Any]) -> Settings:
    """Check the options, laid over those of their config file. None stands for an option not given."""
    values = _checked(options, _CHECKS, flag)
    flags = {name: values.pop(name) for name in _IDENTITY_CHECKS if name in values}
    if config := values.pop("config", None):
        overruled = {other for pair in _OPPOSITES for name, other in (pair, pair[::-1]) if values.get(name)}
        values = {
            name: value for name, value in _from_config(config).items() if name not in overruled
        } | values
    given = [start_url(text) for text in start_urls] or list(values.get("urls", ()))
    if url_list := values.pop("input", None):
        given += _from_url_list(url_list)
        values.setdefault("single", "max_depth" not in values and not values.get("sitemap"))
    for first, second in _OPPOSITES:
        if values.get(first) and values.get(second):
            raise UsageError(f"{flag(first)} and {flag(second)} cannot be used together")
    values["given"] = frozenset(values)
    conversion = {
        field.name: values.pop(field.name) for field in fields(ConvertOptions) if field.name in values
    }
    common = {name: values.pop(name) for name in _IDENTITY_CHECKS if name in values}
    identities = tuple(_identity(common | entry | flags) for entry in values.pop("identity", None) or [{}])
    values["urls"] = tuple(dict.fromkeys(given))
    return Settings(**values, conversion=ConvertOptions(**conversion), identities=identities)


def start_url(text: str) -> str:
    text = text.strip().strip("<>\"'")
    scheme = re.match(r"[a-zA-Z][a-zA-Z0-9+.-]*:/|(mailto|javascript|data|about):", text)
    url = urls.resolve(text if scheme else f"https://{text}", "")
    if not url or not urls.is_web(url) or (not scheme and text.startswith((".", "/", "\\"))):
        hint = "; `archiver convert` reads local files" if text.startswith((".", "/", "file:")) else ""
        raise UsageError(f"{urls.redacted_input(text)!r} is not an http or https URL{hint}")
    return url


def read_text(path: Path) -> str:
    """A file that a person wrote, in whichever encoding their editor saved it."""
    from w3lib.encoding import html_to_unicode

    try:
        return html_to_unicode(None, sys.stdin.buffer.read() if path == Path("-") else path.read_bytes())[1]
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


def _from_url_list(path: Path) -> list[str]:
    found = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if text := re.sub(r"(^|\s)#.*", "", line).strip():
            try:
                found.append(start_url(text))
            except UsageError as error:
                raise UsageError(f"{path}, line {number}: {error}") from None
    if not found:
        raise UsageError(f"{path} holds no URLs")
    return found


def _from_config(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        table = tomllib.loads("\n".join(read_text(path).splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from error
    known = {name: check for name, check in _CHECKS.items() if name != "config"}
    values = _checked(table, known, lambda name: f"{name} in {path}")
    for group in (values, *values.get("identity", ())):
        for name, value in group.items():
            if isinstance(value, Path) and value != Path("-"):
                group[name] = path.parent / value
    return values


def _identity(values: dict[str, Any]) -> Identity:
    return Identity(headers=values.pop("header", ()), **values)


def _checked(
    given: Mapping[str, Any], known: Mapping[str, Callable[[Any], Any]], label: Callable[[str], str]
) -> dict[str, Any]:
    values = {}
    for spelling, value in given.items():
        name = spelling.lower().lstrip("-").replace("-", "_")
        name = _ALIASES.get(name, name)
        if name not in known:
            from difflib import get_close_matches

            close = "".join(f"; did you mean {match}?" for match in get_close_matches(name, known, 1))
            raise UsageError(f"unknown option {label(spelling)}{close}")
        if value is not None:
            try:
                values[name] = known[name](value)
            except ValueError as error:
                raise UsageError(f"{label(spelling)} {error}") from None
    return values


def _identities(value: Any) -> list[dict[str, Any]]:
    entries = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(entry, Mapping) for entry in entries):
        raise ValueError("must be a list of tables")
    return [
        _checked(entry, _IDENTITY_CHECKS | {"hosts": option_values.as_words}, "{} of an identity".format)
        for entry in entries
    ]


_OPPOSITES = (("types", "exclude_types"), ("single", "sitemap"), ("verbose", "quiet"))
_ALIASES = {"include_types": "types", "headers": "header", "host": "hosts", "url": "urls"}
_CHECKS: dict[str, Callable[[Any], Any]] = {option.name: option.check for option in OPTIONS} | {
    "identity": _identities,
    "urls": lambda value: tuple(map(start_url, option_values.as_texts(value))),
}
_IDENTITY_CHECKS = {name: _CHECKS[name] for name in IdentityOptions.__annotations__}
