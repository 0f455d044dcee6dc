"""One operation's section: its parameters, request body, responses, examples and callbacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from archiver.converters.document import Element, element
from archiver.converters.readers.openapi.files import Files, Node, is_reference, mapping, sequence, string
from archiver.converters.readers.openapi.prose import Inline, Prose, code, example, joined, label, table
from archiver.converters.readers.openapi.schemas import Schemas

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")


@dataclass
class Operation:
    method: str
    path: str
    fields: Node
    shared: Node  # the path item, whose fields hold for all its operations


def operations_of(paths: Any, files: Files) -> Iterator[Operation]:
    for path, value in mapping(paths).items():
        item = {} if path.startswith("x-") else files.resolved(value)
        methods = {name: fields for name, fields in item.items() if name.lower() in _METHODS}
        for method, fields in (methods | mapping(item.get("additionalOperations"))).items():
            yield Operation(method.upper(), path, files.resolved(fields), item)
        if is_reference(item) and not methods:
            yield Operation("", path, {"description": f"Described in `{item['$ref']}`."}, {})


class OperationWriter:
    def __init__(self, root: Node, files: Files, prose: Prose, schemas: Schemas) -> None:
        self._root = root
        self._files = files
        self._prose = prose
        self._schemas = schemas
        components = files.resolved(root.get("components"))
        self.schemes = mapping(components.get("securitySchemes") or root.get("securityDefinitions"))
        self._callbacks: set[int] = set()  # those that are written, as one may lead to itself

    def section(self, operation: Operation, level: int = 3) -> Iterator[Element]:
        fields, shared = operation.fields, operation.shared
        title = f"{operation.method} {operation.path}".strip()
        name = string(fields.get("operationId"))
        yield element(f"h{level}", title, id=self._prose.anchor("operation", name or title))
        for node in (fields, shared):
            if summary := string(node.get("summary")):
                yield element("p", summary)
            if node.get("description") != node.get("summary"):
                yield from self._prose.blocks(node.get("description"), level + 1)
        if facts := [element("li", *fact) for fact in self._facts(operation, name)]:
            yield element("ul", *facts)
        given = [*sequence(shared.get("parameters")), *sequence(fields.get("parameters"))]
        resolved = map(self._files.resolved, given)
        parameters = {
            (string(each.get("name", each.get("$ref"))), string(each.get("in"))): each for each in resolved
        }
        if rows := [
            row for key, each in parameters.items() if key[1] != "body" for row in self._rows(*key, each)
        ]:
            yield label("Parameters")
            yield from table(("Name", "In", "Type", "Required", "Description"), rows)
        bodies = [each for (_, place), each in parameters.items() if place == "body"]
        if body := bodies[0] if bodies else self._files.resolved(fields.get("requestBody")):
            yield from self._request_body(body, fields)
        yield from self._responses(fields)
        for sample in map(mapping, sequence(fields.get("x-codeSamples") or fields.get("x-code-samples"))):
            language = string(sample.get("lang"))
            yield label(f"Code sample: {string(sample.get('label')) or language}")
            yield element("pre", string(sample.get("source")), data_language=language.lower())
        for event, value in mapping(fields.get("callbacks")).items():
            callback = self._files.resolved(value)
            yield label("Callback", " ", code(event))
            for inner in operations_of(callback, self._files):
                if id(inner.fields) in self._callbacks:
                    yield element("p", f"{inner.method} {inner.path}, as above.")
                else:
                    self._callbacks.add(id(inner.fields))
                    yield from self.section(inner, 4)

    def security(self, requirements: Any) -> Inline:
        def scheme(name: str, scopes: Any) -> Inline:
            anchor = self._prose.anchor("security", name)
            link = element("a", name, href=f"#{anchor}") if name in self.schemes else name
            listed = joined([code(scope)] for scope in sequence(scopes))
            return [link, " (", *listed, ")"] if listed else [link]

        options = (
            joined((scheme(*pair) for pair in mapping(each).items()), " and ")
            for each in sequence(requirements)
        )
        return joined((option or ["none"] for option in options), " or ") or ["none"]

    def _facts(self, operation: Operation, name: str) -> Iterator[Inline]:
        fields = operation.fields
        if fields.get("deprecated") is True:
            yield [element("strong", "Deprecated")]
        if name:
            yield ["Operation ID: ", code(name)]
        if len(tags := [string(tag) for tag in sequence(fields.get("tags"))]) > 1:
            yield ["Tags: ", *joined([tag] for tag in tags)]
        if "security" in fields:
            yield ["Authentication: ", *self.security(fields["security"])]
        for server in sequence(fields.get("servers") or operation.shared.get("servers")):
            yield ["Server: ", code(string(mapping(server).get("url")))]
        if documents := mapping(fields.get("externalDocs")):
            yield [self._prose.link(string(documents.get("description")), documents.get("url"))]

    def _rows(self, name: str, place: str, parameter: Node) -> Iterator[list[Inline]]:
        """In OpenAPI 2 a parameter or header is its own schema."""
        media = mapping(next(iter(mapping(parameter.get("content")).values()), None))
        schema = mapping(parameter.get("schema") or media.get("schema"))
        kind = [] if is_reference(parameter) else self._schemas.type(schema or parameter)
        required: Inline = ["yes"] * (parameter.get("required") is True)
        yield [
            [code(name)],
            [place] * bool(place),
            kind,
            required,
            [*self._schemas.described(parameter, schema)],
        ]
        for inner, *rest in self._schemas.rows(schema, name):
            yield [inner, [place] * bool(place), *rest]

    def _request_body(self, body: Node, operation: Node) -> Iterator[Element]:
        yield label("Request body", " (required)" * (body.get("required") is True))
        yield from self._prose.blocks(body.get("description"), 4)
        if is_reference(body):
            yield element("p", code(body["$ref"]))
        for types, media in self._content(body, operation, "consumes"):
            yield element("p", *self._body_type(types, media))
            yield from self._body_details(types, media)

    def _responses(self, operation: Node) -> Iterator[Element]:
        rows: list[list[Inline]] = []
        details: list[Element] = []
        for status, value in mapping(operation.get("responses")).items():
            if status.startswith("x-"):
                continue
            response = self._files.resolved(value)
            content = self._content(response, operation, "produces")
            described = self._prose.blocks(response.get("description", response.get("$ref")))
            bodies = [element("p", *self._body_type(types, media)) for types, media in content]
            rows.append([[status], [*described], [*bodies]])
            more = [block for types, media in content for block in self._body_details(types, media)]
            headers = mapping(response.get("headers")).items()
            header_rows = [
                row for name, each in headers for row in self._rows(name, "", self._files.resolved(each))
            ]
            more += table(("Header", "In", "Type", "Required", "Description"), header_rows)
            more += [
                self._link(name, self._files.resolved(link))
                for name, link in mapping(response.get("links")).items()
            ]
            details += [label(f"Response {status}"), *more] if more else []
        if rows:
            yield label("Responses")
            yield from table(("Status", "Description", "Body"), rows)
            yield from details

    def _content(self, body: Node, operation: Node, listed_in: str) -> list[tuple[list[str], Node]]:
        """Each form that a body may have, with the media types that share it."""
        if "content" not in body:
            types = [string(each) for each in sequence(operation.get(listed_in, self._root.get(listed_in)))]
            examples = {name: {"value": value} for name, value in mapping(body.get("examples")).items()}
            media = {"schema": body.get("schema"), "examples": examples}
            return [(types, media)] if "schema" in body or examples else []
        groups: list[tuple[list[str], Node]] = []
        for media_type, value in mapping(body["content"]).items():
            media = self._files.resolved(value)
            if types_alike := next((types for types, other in groups if other == media), None):
                types_alike.append(media_type)
            else:
                groups.append(([media_type], media))
        return groups

    def _body_type(self, types: list[str], media: Node) -> Inline:
        listed = joined([code(media_type)] for media_type in types)
        schema = media.get("schema", media.get("itemSchema"))
        return joined([[] if schema is None else self._schemas.type(schema), listed], " as ")

    def _body_details(self, types: list[str], media: Node) -> Iterator[Element]:
        schema = mapping(media.get("schema", media.get("itemSchema")))
        yield from self._schemas.described(schema, with_examples=False)
        yield from self._schemas.details(schema)
        examples = {name: self._files.resolved(each) for name, each in mapping(media.get("examples")).items()}
        for name, each in ({"": {"value": media["example"]}} if "example" in media else examples).items():
            title = string(each.get("summary")) or name
            yield element("p", f"Example: {title}" if title else "Example:")
            yield from self._prose.blocks(each.get("description"))
            if values := [each[key] for key in ("value", "dataValue", "serializedValue") if key in each]:
                yield example(values[0], " ".join([name, *types]))
            elif "externalValue" in each:
                yield element("p", self._prose.link("", each["externalValue"]))

    def _link(self, name: str, link: Node) -> Element:
        target = string(link.get("operationId"))
        operation = element("a", target, href="#" + self._prose.anchor("operation", target))
        pairs = joined(
            [code(key), " = ", code(value)] for key, value in mapping(link.get("parameters")).items()
        )
        line: Inline = [f"Link {name}: ", operation if target else code(string(link.get("operationRef")))]
        return element(
            "div",
            element("p", *line, *([", with ", *pairs] if pairs else [])),
            *self._prose.blocks(link.get("description")),
        )
