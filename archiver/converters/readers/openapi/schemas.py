"""Schemas as types, notes and tables of properties. One with a name is linked to, so cycles end."""

import re
from collections.abc import Iterator
from typing import Any

from archiver.converters.document import Element, element
from archiver.converters.readers.openapi.files import Files, Node, is_reference, mapping, sequence, string
from archiver.converters.readers.openapi.prose import Inline, Prose, code, example, joined, label, table

_COMBINATIONS = {"allOf": " and ", "oneOf": " or ", "anyOf": " or "}
_FLAGS = {
    "deprecated": "Deprecated",
    "readOnly": "Read-only",
    "writeOnly": "Write-only",
}
_VALUES = {
    "const": "Always",
    "default": "Default",
    "minimum": "Minimum",
    "exclusiveMinimum": "Exclusive minimum",
    "maximum": "Maximum",
    "exclusiveMaximum": "Exclusive maximum",
    "multipleOf": "Multiple of",
    "minLength": "Minimum length",
    "maxLength": "Maximum length",
    "pattern": "Pattern",
    "minItems": "Minimum items",
    "maxItems": "Maximum items",
    "minProperties": "Minimum properties",
    "maxProperties": "Maximum properties",
    "collectionFormat": "List format",
    "style": "Style",
}
_CONDITIONS = ("if", "then", "else", "dependentSchemas", "dependentRequired", "propertyNames", "contains")


class Schemas:
    def __init__(self, files: Files, prose: Prose, named: Node) -> None:
        self._files = files
        self._prose = prose
        self._names: dict[int, str] = {}
        self._listed: dict[str, Any] = {}  # grows as references to other schemas are met
        for name, schema in named.items():
            self._names.setdefault(id(schema), name)
        for name, schema in named.items():
            # A name may stand for the whole of another file.
            if is_reference(mapping(schema)) and len(schema) == 1:
                target = files.target(schema)
                if isinstance(target, dict) and self._names.setdefault(id(target), name) == name:
                    schema = target
            self._listed[name] = schema

    def sections(self) -> Iterator[Element]:
        """To be read last, when the operations have named all that they refer to."""
        done = 0
        while batch := list(self._listed.items())[done:]:
            if not done:
                yield element("h2", "Schemas")
            done += len(batch)
            for name, value in batch:
                schema = mapping(value)
                yield element("h3", name, id=self._prose.anchor("schema", name))
                if (title := string(schema.get("title"))) not in ("", name):
                    yield label(title)
                yield element("p", "Type: ", *self.type(value))
                yield from self.described(schema | {"title": ""}, with_examples=False)
                yield from self.details(schema)

    def type(self, value: Any) -> Inline:
        """Such as "array of Pet", with links."""
        schema = mapping(value)
        parts = [self._reference(schema)] if is_reference(schema) else []
        for keyword, word in _COMBINATIONS.items():
            if members := [self.type(member) for member in sequence(schema.get(keyword))]:
                shown = {_plain(member): member for member in members if member != ["any"]}
                parts += [joined(shown.values(), word)] if shown else []
        kinds = [string(kind) or "null" for kind in sequence(schema.get("type"))] or [_implied_type(schema)]
        if kinds != [""] and not (parts and kinds == ["object"]):
            parts.insert(0, joined((self._simple_type(schema, kind) for kind in kinds), " or "))
        if "not" in schema:
            parts.append(["not ", *self.type(schema["not"])])
        is_nullable = schema.get("nullable") is True or schema.get("x-nullable") is True
        return [
            *(joined(parts, ": ") or ["nothing" if value is False else "any"]),
            *[" or null"] * is_nullable,
        ]

    def described(self, *nodes: Node, with_examples: bool = True) -> list[Element]:
        """The descriptions and notes of a schema, or of a parameter and its schema."""
        parts = [part for node in nodes for part in self._inline_parts(node)]
        merged = {key: value for part in reversed(parts) for key, value in part.items()}
        texts = dict.fromkeys(string(part.get("description")) for part in parts)
        blocks = [block for text in texts for block in self._prose.blocks(text, 4)]
        notes = self._notes(merged)
        for text, value in self._examples(merged) if with_examples else ():
            notes += [f"Example ({text}): " if text else "Example: ", code(value), ". "]
        return [*(blocks or self._prose.blocks(merged.get("title"))), *[element("p", *notes)] * bool(notes)]

    def details(self, schema: Node) -> Iterator[Element]:
        """The properties and examples that the schema spells out itself."""
        yield from table(("Property", "Type", "Required", "Description"), list(self.rows(schema, "")))
        if conditions := {name: schema[name] for name in _CONDITIONS if name in schema}:
            yield from (element("p", "Conditions:"), example(conditions))
        for _, value in (pair for part in self._own_parts(schema) for pair in self._examples(part)):
            yield from (element("p", "Example:"), example(value))

    def rows(self, schema: Node, path: str) -> Iterator[list[Inline]]:
        """A row for each property, and for those of the objects within it, as `owner.pets[].name`."""
        parts = list(self._own_parts(schema))
        required = {string(name): None for part in parts for name in sequence(part.get("required"))}
        listed = set()
        for part in parts:
            properties = mapping(part.get("properties")) | mapping(part.get("patternProperties"))
            for name, value in properties.items():
                listed.add(name)
                full, member = f"{path}.{name}" if path else name, mapping(value)
                is_required = name in required or member.get("required") is True
                yield [[code(full)], self.type(value), ["yes"] * is_required, [*self.described(member)]]
                yield from self.rows(member, full)
            for items in [part.get("items"), *sequence(part.get("prefixItems"))]:
                if isinstance(items, dict):
                    yield from self.rows(items, f"{path}[]")
            if isinstance(values := part.get("additionalProperties"), dict):
                yield from self.rows(values, f"{path}.*" if path else "*")
            for number, option in enumerate([*sequence(part.get("oneOf")), *sequence(part.get("anyOf"))], 1):
                rows, described = list(self.rows(mapping(option), path)), self.described(mapping(option))
                if rows or described:
                    name_of_option: Inline = [code(path), ", "] if path else []
                    yield [
                        [*name_of_option, element("em", f"option {number}")],
                        self.type(option),
                        [],
                        [*described],
                    ]
                    yield from rows
        for name in required:
            if name not in listed:  # it is described by a schema that this one extends
                yield [[code(f"{path}.{name}" if path else name)], [], ["yes"], []]

    def _own_parts(self, schema: Node) -> Iterator[Node]:
        yield schema
        for member in sequence(schema.get("allOf")):
            yield from self._own_parts(mapping(member))

    def _inline_parts(self, schema: Node) -> Iterator[Node]:
        """The parts whose notes are shown with the schema's own, such as the values of its items."""
        yield from self._own_parts(schema)
        items = mapping(schema.get("items"))
        yield {key: value for key, value in items.items() if key not in ("example", "examples", "default")}

    def _simple_type(self, schema: Node, kind: str) -> Inline:
        if kind == "array" and (
            members := sequence(schema.get("prefixItems")) or sequence(schema.get("items"))
        ):
            return ["array of (", *joined(map(self.type, members)), ")"]
        inner = schema.get("items" if kind == "array" else "additionalProperties")
        if kind in ("array", "object") and isinstance(inner, dict) and inner:
            of = self.type(inner)
            of = ["(", *of, ")"] if any(part in (" or ", " and ", " or null") for part in of) else of
            start = (
                "array of "
                if kind == "array"
                else "object, with other keys of "
                if schema.get("properties")
                else "map of "
            )
            return [start, *of]
        format = string(schema.get("format"))
        return [f"{kind} ({format})" if format and kind != "null" else kind]

    def _reference(self, schema: Node) -> Inline:
        target = self._files.target(schema)
        if not isinstance(target, dict):
            return self.type(target) if isinstance(target, bool) else [code(schema["$ref"])]
        if id(target) not in self._names:
            last = re.sub(r"\.(json|ya?ml)$", "", schema["$ref"].rstrip("#/").rpartition("/")[2]) or "Schema"
            name, number = last, 1
            while name in self._listed:
                number += 1
                name = f"{last} {number}"
            self._names[id(target)], self._listed[name] = name, target
        name = self._names[id(target)]
        return [element("a", name, href="#" + self._prose.anchor("schema", name))]

    def _notes(self, schema: Node) -> Inline:
        notes: Inline = [f"{text}. " for name, text in _FLAGS.items() if schema.get(name) is True]
        if schema.get("uniqueItems") is True and _implied_type(schema) in ("array", ""):
            notes.append("Items are unique. ")
        if values := sequence(schema.get("enum")):
            notes += ["One of: ", *joined([code(value)] for value in values), ". "]
        for name, text in _VALUES.items():
            # Before OpenAPI 3.1, "exclusive" is a flag on the limit.
            if name in schema and not (name.startswith("exclusive") and isinstance(schema[name], bool)):
                is_exclusive = schema.get(f"exclusive{name.title()}") is True
                notes += [f"Exclusive {name}: " if is_exclusive else f"{text}: ", code(schema[name]), ". "]
        if schema.get("additionalProperties") is False:
            notes.append("No other properties. ")
        discriminator = schema.get("discriminator")
        if name := string(mapping(discriminator).get("propertyName") or discriminator):
            choices = mapping(mapping(discriminator).get("mapping")).items()
            pairs = joined([code(value), " for ", self._named(string(target))] for value, target in choices)
            notes += ["Told apart by ", code(name), *([": ", *pairs] if pairs else []), ". "]
        if documents := mapping(schema.get("externalDocs")):
            notes += [self._prose.link(string(documents.get("description")), documents.get("url")), ". "]
        return notes

    def _named(self, reference: str) -> Element:
        name = reference.rpartition("/")[2]
        is_listed = name in self._listed
        return (
            element("a", name, href="#" + self._prose.anchor("schema", name))
            if is_listed
            else code(reference)
        )

    def _examples(self, node: Node) -> Iterator[tuple[str, Any]]:
        """Each value, with what is said of it."""
        yield from (("", node[name]) for name in ("example", "x-example") if name in node)
        yield from (("", value) for value in sequence(node.get("examples")))
        for each in map(self._files.resolved, mapping(node.get("examples")).values()):
            if "value" in each:
                said = (string(each.get(name)) for name in ("summary", "description"))
                yield "; ".join(filter(None, said)), each["value"]


def _implied_type(schema: Node) -> str:
    implied = "object" if "properties" in schema or "additionalProperties" in schema else ""
    return string(schema.get("type")) or implied or ("array" if "items" in schema else "")


def _plain(content: Inline) -> str:
    return "".join(part if isinstance(part, str) else part.text or "" for part in content)
