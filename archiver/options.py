"""From options as people give them (flags, TOML, keyword arguments) to checked Settings."""

import math
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict

from archiver import urls
from archiver.errors import UsageError
from archiver.settings import ConvertOptions, Identity, Settings

StrPath: TypeAlias = str | os.PathLike[str]
Strings: TypeAlias = str | Sequence[str]

_LARGEST = 1_000_000_000


class ContentOptions(TypedDict, total=False):
    full_page: bool
    select: Strings
    drop: Strings
    ocr_language: str


class RebuildOptions(ContentOptions, total=False):
    no_doc_conversion: bool
    workers: int
    cluster: str


class IdentityOptions(TypedDict, total=False):
    header: Strings | Mapping[str, str]
    cookies: StrPath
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
    values = _checked(options, _CHECKS, _flag)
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
            raise UsageError(f"{_flag(first)} and {_flag(second)} cannot be used together")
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
        raise UsageError(f"{urls.without_credentials(text)!r} is not an http or https URL{hint}")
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
    checks = {name: check for name, check in _CHECKS.items() if name != "config"}
    values = _checked(table, checks, lambda name: f"{name} in {path}")
    for group in (values, *values.get("identity", ())):
        for name, value in group.items():
            if isinstance(value, Path) and value != Path("-"):
                group[name] = path.parent / value
    return values


def _identity(values: dict[str, Any]) -> Identity:
    return Identity(headers=values.pop("header", ()), **values)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _checked(
    given: Mapping[str, Any], checks: Mapping[str, Callable[[Any], Any]], label: Callable[[str], str]
) -> dict[str, Any]:
    values = {}
    for spelling, value in given.items():
        name = spelling.lower().lstrip("-").replace("-", "_")
        name = _ALIASES.get(name, name)
        if name not in checks:
            from difflib import get_close_matches

            close = "".join(f"; did you mean {match}?" for match in get_close_matches(name, checks, 1))
            raise UsageError(f"unknown option {label(spelling)}{close}")
        if value is not None:
            try:
                values[name] = checks[name](value)
            except ValueError as error:
                raise UsageError(f"{label(spelling)} {error}") from None
    return values


def _switch(value: Any) -> bool:
    if str(value).lower() not in ("true", "false"):
        raise ValueError(f"must be true or false, not {value!r}")
    return str(value).lower() == "true"


def _text(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("must be text")
    return str(value).strip()


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(_text, value)) if isinstance(value, list | tuple | set) else (_text(value),)


def _path(value: Any) -> Path:
    if not _text(value):
        raise ValueError("must not be empty")
    return Path(_text(value)).expanduser()


def _number(kind: type[int] | type[float], least: float) -> Callable[[Any], float]:
    def check(value: Any) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not (math.isfinite(number) and number >= least and number == kind(number)):
            noun = "a whole number" if kind is int else "a number"
            raise ValueError(f"must be {noun} of at least {least:g}, not {value!r}")
        if number > _LARGEST:
            raise ValueError(f"must be at most {_LARGEST:,}")
        return kind(number)

    return check


def _choice(*choices: str) -> Callable[[Any], str]:
    def check(value: Any) -> str:
        if (choice := _text(value).lower()) not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}, not {value!r}")
        return choice

    return check


def _size(value: Any) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *([kmgt]?)(i?)b?", str(value).strip().lower())
    if not match or not float(match[1]):
        raise ValueError(f"must be a size such as 500MB, not {value!r}")
    base = 1024 if match[3] else 1000
    return int(float(match[1]) * base ** " kmgt".index(match[2] or " "))


def _words(value: Any) -> tuple[str, ...]:
    words = (word.lstrip("*.") for text in _texts(value) for word in re.split(r"[,;\s]+", text.lower()))
    return tuple(sorted(set(filter(None, words))))


def _selector(value: Any) -> str:
    from cssselect import HTMLTranslator, SelectorError

    if selector := ", ".join(filter(None, _texts(value))):
        try:
            HTMLTranslator().css_to_xpath(selector)
        except SelectorError as error:
            raise ValueError(f"is not a CSS selector: {selector!r}: {error}") from None
    return selector


def _headers(value: Any) -> tuple[tuple[str, str], ...]:
    lines = (
        [f"{name}: {text}" for name, text in value.items()] if isinstance(value, Mapping) else _texts(value)
    )
    matches = [re.fullmatch(r"([\w!#$%&'*+.^`|~-]+) *:[ \t]*([^\r\n\0]*)", line, re.ASCII) for line in lines]
    if not all(matches):
        raise ValueError("must look like 'Name: value'")  # the value may be a secret, so it is not shown
    return tuple((match[1], match[2]) for match in matches if match)


def _identities(value: Any) -> list[dict[str, Any]]:
    entries = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(entry, Mapping) for entry in entries):
        raise ValueError("must be a list of tables")
    return [
        _checked(entry, _IDENTITY_CHECKS | {"hosts": _words}, "{} of an identity".format) for entry in entries
    ]


_OPPOSITES = (("types", "exclude_types"), ("single", "sitemap"), ("verbose", "quiet"))
_ALIASES = {"include_types": "types", "headers": "header", "host": "hosts", "url": "urls"}
_IDENTITY_CHECKS: dict[str, Callable[[Any], Any]] = {
    "header": _headers,
    "cookies": _path,
    "proxy": _text,
    "user_agent": _text,
    "ca_bundle": _path,
}
_CHECKS: dict[str, Callable[[Any], Any]] = {
    **_IDENTITY_CHECKS,
    **dict.fromkeys(("output", "input", "config", "recipe"), _path),
    **dict.fromkeys(("single", "subdomains", "no_scope", "attachments", "sitemap", "prune"), _switch),
    **dict.fromkeys(
        ("ignore_robots", "full_page", "no_doc_conversion", "strict", "verbose", "quiet"), _switch
    ),
    **dict.fromkeys(("include", "exclude", "prefer"), _texts),
    **dict.fromkeys(("types", "exclude_types"), _words),
    **dict.fromkeys(("select", "drop"), _selector),
    **dict.fromkeys(("ocr_language", "browser", "cluster", "model_url", "model"), _text),
    **dict.fromkeys(("max_depth", "retries", "max_model_calls"), _number(int, 0)),
    **dict.fromkeys(("concurrency", "workers", "max_pages"), _number(int, 1)),
    **dict.fromkeys(("timeout", "max_time"), _number(float, 0.001)),
    "delay_ms": _number(float, 0),
    "max_size": _size,
    "images": _choice("site", "all", "none"),
    "render": _choice("never", "auto", "always"),
    "identity": _identities,
    "urls": lambda value: tuple(map(start_url, _texts(value))),
}
