"""EXAMPLES.json: each page, with the values expected of it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from archiver.model.errors import UsageError
from archiver.model.options import read_text
from archiver.records import tree
from archiver.records.recipe import within
from archiver.records.writers import SOURCE

# A list for a list field. Where a record does not name a field at all, it says nothing about it.
Values: TypeAlias = dict[str, str | list[str] | None]
# Each page's one record, or some of the rows of a listing.
Examples: TypeAlias = dict[str, Values | list[Values]]

_ROWS = '{"list.html": [{"title": "Teapot"}, {"title": "Mug"}]}'


def load_examples(path: Path) -> Examples:
    text = read_text(path)
    with within(str(path)):
        try:
            # A number is looked for as it is spelled: 12.50 is not 12.5.
            given = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_unique)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"not valid JSON: {error}") from error
        return checked_examples(given)


def checked_examples(given: Any) -> Examples:
    pages = list(given.values()) if isinstance(given, Mapping) else []
    is_listing = all(isinstance(page, list) for page in pages)
    records = [row for page in pages for row in page] if is_listing else pages
    if not any(records) or not all(isinstance(values, Mapping) for values in records):
        raise UsageError(
            'it must map each page to its values, as in {"a.html": {"title": "Teapot"}}, '
            f"or each page to its rows, as in {_ROWS}"
        )
    if is_listing and max(map(len, pages)) < 2:
        raise UsageError("give at least two rows of one page, to show where a row ends")
    examples: Examples = {}
    for page, values in given.items():
        with within(str(page)):
            examples[str(page)] = list(map(_row, values)) if is_listing else _values(values)
    return examples


def _values(given: Mapping[str, Any]) -> Values:
    return {name: _value(name, value) for name, value in given.items()}


def _row(given: Mapping[str, Any]) -> Values:
    if not any((values := _values(given)).values()):
        raise UsageError("a row needs at least one value")
    return values


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    unique: dict[str, Any] = {}
    for key, value in pairs:
        if unique.setdefault(key, value) != value:
            raise UsageError(f"{key!r} is given twice")
    return unique


def _value(name: str, given: Any) -> str | list[str] | None:
    if name == SOURCE or not name.isprintable():
        raise UsageError(f"{name!r} cannot be a field's name")
    if given is None:
        return None
    if isinstance(given, str):
        return tree.folded(given) or None
    if isinstance(given, list) and all(isinstance(item, str) for item in given):
        return [item for item in map(tree.folded, given) if item]
    if isinstance(given, list) and all(isinstance(item, Mapping) for item in given):
        raise UsageError(f"{name}: rows stand directly under their page, as in {_ROWS}")
    raise UsageError(f"{name} must be text as the page shows it, a list of such, or null")
