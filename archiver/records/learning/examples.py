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

# A list for a list field. Where a page does not name a field at all, it says nothing about it.
Examples: TypeAlias = dict[str, dict[str, str | list[str] | None]]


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
    pages = given.values() if isinstance(given, Mapping) else ()
    if not any(pages) or not all(isinstance(values, Mapping) for values in pages):
        raise UsageError('it must map each page to its values, as in {"a.html": {"title": "Teapot"}}')
    examples: Examples = {}
    for page, values in given.items():
        with within(str(page)):
            examples[str(page)] = {name: _value(name, value) for name, value in values.items()}
    return examples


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
    raise UsageError(f"{name} must be text as the page shows it, a list of such, or null")
