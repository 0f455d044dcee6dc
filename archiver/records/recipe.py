"""Recipes: routes and fields in TOML."""

import dataclasses
import difflib
import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from archiver.model.errors import UsageError
from archiver.model.options import read_text
from archiver.records import tree
from archiver.records.fields import Field
from archiver.records.page import Page
from archiver.records.router import Route, Router
from archiver.records.writers import SOURCE

if TYPE_CHECKING:
    from archiver.records.llm import ModelClient

_FIELD_KEYS = {member.name: type(member.default) for member in dataclasses.fields(Field)}
_KIND_KEYS = {"match": list, "follow": dict, "each": str, "siblings": int, "fields": dict, "skip": bool}
_TOML_TYPES = {str: "text in quotes", bool: "true or false", int: "a number", dict: "a table", list: "a list"}


@dataclass(frozen=True)
class PageKind:
    """One kind of page, and its handler."""

    match: tuple[str, ...]
    follow: Mapping[str, str] | None  # from selector to tag
    each: str
    siblings: int
    fields: Mapping[str, Field]
    skip: bool

    def __call__(self, page: Page) -> Iterator[dict[str, object]]:
        if self.follow is not None:
            page.follow([])
            for selector, tag in self.follow.items():
                page.follow(selector, tag)
        if self.skip:
            page.skip()
        if self.fields:
            yield from page.read(self.fields, self.each, self.siblings)


def load_recipe(path: str | Path, model: "ModelClient | None" = None) -> Router:
    """The recipe as a router, or a UsageError that names the key at fault."""
    text = read_text(Path(path))
    with within(str(path)):
        try:
            document = tomllib.loads(re.sub("\r\n?", "\n", text))
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"not valid TOML: {error}") from error
        _check_keys(document, {"pages": dict})
        if not document.get("pages"):
            raise UsageError("it has no kind of page, such as [pages.product]")
        kinds = {tag: _kind(tag, table, model) for tag, table in document["pages"].items()}
        return _router(kinds, model)


def recipe_text(tag: str, match: str, fields: Mapping[str, Field], each: str = "", siblings: int = 0) -> str:
    """A recipe with one kind of page."""
    lines = [f"[pages.{_key(tag)}]"]
    settings = {"match": match, "each": each, "siblings": siblings}
    lines += [f"{key} = {_value(value)}" for key, value in settings.items() if value]
    for name, field in fields.items():
        keys = sorted(vars(field).items(), key=lambda pair: pair[0] != "json_ld")
        given = ((key, value) for key, value in keys if value != getattr(Field, key))
        lines.append(f"fields.{_key(name)} = {{ {', '.join(f'{k} = {_value(v)}' for k, v in given)} }}")
    return "\n".join(lines) + "\n"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: object) -> str:
    if isinstance(value, str) and re.search(r'["\\]', value) and value.isprintable() and "'" not in value:
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _router(kinds: dict[str, PageKind], model: "ModelClient | None") -> Router:
    router = Router(model)
    for tag, kind in kinds.items():
        is_led_to = any(tag in (other.follow or {}).values() for other in kinds.values() if other is not kind)
        with within(f"pages.{tag}"):
            router.add(Route(tag, kind.match, kind, is_fallback=not (kind.match or is_led_to)))
    for tag, kind in kinds.items():
        with within(f"pages.{tag}.follow"):
            for target in (kind.follow or {}).values():
                router.check_tag(target)
    router.check()
    return router


def _kind(tag: str, table: Any, model: "ModelClient | None") -> PageKind:
    with within(f"pages.{tag}"):
        if isinstance(table, dict) and isinstance(table.get("match"), str):
            table["match"] = [table["match"]]
        _check_keys(table, _KIND_KEYS)
        match, follow, each = table.get("match", []), table.get("follow"), table.get("each", "")
        if not all(isinstance(glob, str) for glob in match):
            raise UsageError("match must be text in quotes, or a list of such")
        if not all(isinstance(target, str) for target in (follow or {}).values()):
            raise UsageError('follow maps selectors in quotes to tags, as in { "a.next" = "listing" }')
        if (siblings := table.get("siblings", 0)) < 0 or (siblings and not each):
            raise UsageError("siblings needs each, and must be 0 or more")
        for selector in [*(follow or ()), *([each] if each else [])]:
            tree.selector(selector)
    fields = {}
    for name, given in table.get("fields", {}).items():
        with within(f"pages.{tag}.fields.{name}"):
            fields[name] = _field(name, given, model)
    return PageKind(tuple(match), follow, each, siblings, fields, table.get("skip", False))


def _field(name: str, given: Any, model: "ModelClient | None") -> Field:
    table = {"css": given} if isinstance(given, str) else given
    _check_keys(table, _FIELD_KEYS)
    field = Field(**table)
    field.check()
    if name == SOURCE:
        raise UsageError("this name is taken, for the page that a record comes from")
    if field.ask and model is None:
        raise UsageError("ask needs --model-url and --model")
    return field


def _check_keys(table: Any, types: Mapping[str, type]) -> None:
    if not isinstance(table, dict):
        raise UsageError("it must be a table")
    for key, value in table.items():
        if key not in types:
            close = difflib.get_close_matches(key.lower(), types, n=1)
            hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(types)}"
            raise UsageError(f"unknown key {key!r}; {hint}")
        if type(value) is not types[key]:
            raise UsageError(f"{key} must be {_TOML_TYPES[types[key]]}")


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from error
