"""An API's description as plain data, from JSON or YAML, with its references ready to be followed."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeAlias
from urllib.parse import unquote, urljoin

import yaml

from archiver.model.errors import ConversionError
from archiver.platforms.openapi import BUNDLE

Node: TypeAlias = dict[str, Any]

_MOST_REPEATED_VALUES = 2_000_000  # that the aliases of one YAML file may add
_LOCAL = "file:///"
_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?")


class Files:
    """`roots` are the descriptions, each with its URL. Those that they refer to are parsed on first use."""

    def __init__(self, text: str, url: str, warnings: list[str]) -> None:
        self._warnings = warnings
        self._bases: dict[int, str] = {}  # the URL of the file of each object that has a `$ref`
        url = url or _LOCAL
        self._parsed = {url: self._parse(text, url)}
        bundle = mapping(self._parsed[url])
        self._texts: dict[str, str] = {}
        self._unread: dict[str, str] = {}
        names = [url]
        if BUNDLE in bundle:
            names, self._texts, self._unread = bundle[BUNDLE], bundle["files"], bundle["unread"]
            self._parsed.clear()
            warnings += [f"{name} was not read: {cause}" for name, cause in self._unread.items()]
        self.roots = [(name, mapping(self._file(name))) for name in names]
        if not all("openapi" in root or "swagger" in root for _, root in self.roots):
            raise ConversionError(
                "it is no OpenAPI description: there is no `openapi` or `swagger` at its top"
            )

    def target(self, node: Node) -> Any:
        """What the node's `$ref` names, or None, with a warning."""
        reference = node["$ref"]
        path, _, pointer = reference.partition("#")
        base = self._bases.get(id(node), _LOCAL)
        url = urljoin(base, path) if path else base
        try:
            found = self._file(url)
            for step in (
                unquote(pointer).split("/")[1:] if pointer.startswith("/") else [pointer] * bool(pointer)
            ):
                step = step.replace("~1", "/").replace("~0", "~")
                found = found[int(step)] if isinstance(found, list) else found[step]
        except (LookupError, TypeError, ValueError, ConversionError):
            if url not in self._unread:
                cause = "leads nowhere" if url in self._parsed else "is to a file that could not be read"
                self._warnings.append(f"the reference {reference} {cause}")
            return None
        return found

    def resolved(self, value: Any) -> Node:
        """The object with its references followed. One that cannot be followed keeps its `$ref`."""
        node, seen = mapping(value), set()
        beside: Node = {}
        while is_reference(node) and id(node) not in seen:
            seen.add(id(node))
            if not isinstance(target := self.target(node), dict):
                break
            beside = {key: value for key, value in node.items() if key != "$ref"} | beside
            node = target
        return node | beside if beside else node

    def _file(self, url: str) -> Any:
        if url not in self._parsed:
            self._parsed[url] = self._parse(self._texts[url], url)
        return self._parsed[url]

    def _parse(self, text: str, url: str) -> Any:
        def noted(node: Node) -> Node:
            if "$ref" in node:
                self._bases[id(node)] = url
            return node

        text = text.removeprefix("\ufeff")
        try:
            return json.loads(text, object_hook=noted, strict=False)
        except ValueError as error:
            json_error = error
        try:
            root = yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        except yaml.YAMLError as error:
            cause = f"JSON: {json_error}" if text.lstrip().startswith("{") else f"YAML: {error}"
            raise ConversionError(f"it is not valid {' '.join(cause.split())}") from error
        return _Builder(noted).build(root, "#") if root else None


class _Decimal(float):
    """A number that prints as it was written, so that version 1.10 does not become 1.1."""

    text: str

    def __str__(self) -> str:
        return self.text


class _Builder:
    """Builds by YAML 1.2, as OpenAPI asks. PyYAML's own 1.1 would make `no` false and a date no string."""

    def __init__(self, noted: Callable[[Node], Node]) -> None:
        self._noted = noted
        self._open: dict[int, str] = {}  # the nodes being built, with their pointers
        self._built: dict[int, tuple[Any, int]] = {}  # with the number of values in each
        self._count = self._repeated = 0

    def build(self, node: yaml.Node, pointer: str) -> Any:
        self._count += 1
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else _plain(node.value)
        if id(node) in self._open:  # an alias within its own anchor
            return self._noted({"$ref": self._open[id(node)]})
        if id(node) in self._built:
            value, size = self._built[id(node)]
            self._count += size
            self._repeated += size
            if self._repeated > _MOST_REPEATED_VALUES:
                raise ConversionError(
                    f"its aliases repeat over {_MOST_REPEATED_VALUES:,} values", "too_large"
                )
            return value
        self._open[id(node)], before = pointer, self._count
        if isinstance(node, yaml.SequenceNode):
            value = [self.build(item, f"{pointer}/{place}") for place, item in enumerate(node.value)]
        else:
            value = self._mapping(node, pointer)
        del self._open[id(node)]
        self._built[id(node)] = value, self._count - before
        return value

    def _mapping(self, node: yaml.Node, pointer: str) -> Node:
        own = {}
        for key, value in node.value:
            name = str(key.value)
            own[name] = self.build(value, f"{pointer}/{name.replace('~', '~0').replace('/', '~1')}")
        merged = own.pop("<<", [])
        for other in reversed(merged if isinstance(merged, list) else [merged]):
            own = mapping(other) | own
        return self._noted(own)


def _plain(text: str) -> Any:
    if len(text) < 6 and text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if len(text) > 100 or not (number := _NUMBER.fullmatch(text)):
        return text
    if not (number[2] or number[3]):
        return int(text)
    decimal = _Decimal(text)
    decimal.text = text
    return decimal


def is_reference(node: Node) -> bool:
    return isinstance(node.get("$ref"), str)


# Descriptions are written by hand, so any field may have the wrong type.
def mapping(value: Any) -> Node:
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: Any) -> str:
    return "" if value is None or isinstance(value, dict | list) else str(value)
