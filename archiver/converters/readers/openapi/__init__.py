"""OpenAPI 2 and 3, in JSON or YAML: a section for each operation, under its tag, and for each schema."""

from collections.abc import Iterator

from archiver.converters.document import Document, Element, Source, element
from archiver.converters.readers.openapi.files import Files, Node, mapping, sequence, string
from archiver.converters.readers.openapi.operations import Operation, OperationWriter, operations_of
from archiver.converters.readers.openapi.prose import Inline, Prose, code, joined, table
from archiver.converters.readers.openapi.schemas import Schemas
from archiver.converters.readers.text import open_text

_SECURITY_FIELDS = {
    "type": "Type",
    "scheme": "Scheme",
    "bearerFormat": "Token format",
    "in": "In",
    "name": "Name",
    "openIdConnectUrl": "OpenID Connect URL",
    "flow": "Flow",
    "authorizationUrl": "Authorization URL",
    "tokenUrl": "Token URL",
    "refreshUrl": "Refresh URL",
}


def read(source: Source) -> Document:
    document = Document()
    with open_text(source) as file:
        files = Files(file.read(), source.url, document.warnings)
    document.metadata.title = ", ".join(dict.fromkeys(_title(root) for _, root in files.roots))
    document.blocks = (
        block
        for number, (_, root) in enumerate(files.roots)
        for block in _reference(root, files, Prose(source.url, f"{number}/" if number else ""))
    )
    return document


def _title(root: Node) -> str:
    return " ".join(string(mapping(root.get("info")).get("title")).split()) or "API reference"


def _reference(root: Node, files: Files, prose: Prose) -> Iterator[Element]:
    components = files.resolved(root.get("components"))
    schemas = Schemas(files, prose, files.resolved(components.get("schemas") or root.get("definitions")))
    writer = OperationWriter(root, files, prose, schemas)
    info = files.resolved(root.get("info"))
    yield element("h1", _title(root))
    yield from prose.blocks(info.get("summary"))
    if facts := [element("li", *fact) for fact in _facts(root, info, prose, writer)]:
        yield element("ul", *facts)
    yield from prose.blocks(info.get("description"), 2)
    yield from _security(writer.schemes, files, prose)

    tags = {string(mapping(tag).get("name")): mapping(tag) for tag in sequence(root.get("tags"))}
    tagged: dict[str, list[Operation]] = {name: [] for name in tags}
    for operation in operations_of(files.resolved(root.get("paths")), files):
        tagged.setdefault(string(next(iter(sequence(operation.fields.get("tags"))), "")), []).append(
            operation
        )
    if webhooks := list(operations_of(root.get("webhooks") or root.get("x-webhooks"), files)):
        tagged.setdefault("Webhooks", []).extend(webhooks)
    for name, operations in tagged.items():
        tag = tags.get(name, {})
        if operations or tag.get("description"):
            yield element(
                "h2", string(tag.get("x-displayName")) or name or "Operations", id=prose.anchor("tag", name)
            )
        yield from prose.blocks(tag.get("description"), 3)
        if documents := mapping(tag.get("externalDocs")):
            yield element("p", prose.link(string(documents.get("description")), documents.get("url")))
        for operation in operations:
            yield from writer.section(operation)
    yield from schemas.sections()


def _facts(root: Node, info: Node, prose: Prose, writer: OperationWriter) -> Iterator[Inline]:
    if version := string(info.get("version")):
        yield [f"Version: {version}"]
    for server in map(mapping, sequence(root.get("servers"))):
        description = string(server.get("description"))
        variables = [element("li", *_variable(*pair)) for pair in mapping(server.get("variables")).items()]
        rest: Inline = [element("ul", *variables)] if variables else []
        yield ["Server: ", code(string(server.get("url"))), description and f" ({description})", *rest]
    if address := string(root.get("host")) + string(root.get("basePath")):
        schemes = [f"{string(scheme)}://" for scheme in sequence(root.get("schemes")) if root.get("host")]
        yield ["Server: ", *joined([code(scheme + address)] for scheme in schemes or [""])]
    if root.get("security"):
        yield ["Authentication: ", *writer.security(root["security"])]
    contact, licence, documents = (
        mapping(each) for each in (info.get("contact"), info.get("license"), root.get("externalDocs"))
    )
    if contact:
        who = prose.link(string(contact.get("name")), contact.get("url"))
        email = string(contact.get("email"))
        yield ["Contact: ", *joined([[who] if who.text else [], [email] if email else []])]
    if licence:
        yield ["Licence: ", prose.link(string(licence.get("name")), licence.get("url"))]
    if terms := string(info.get("termsOfService")):
        yield ["Terms of service: ", prose.link(terms, terms if " " not in terms else "")]
    if documents:
        yield [prose.link(string(documents.get("description")), documents.get("url"))]


def _variable(name: str, value: object) -> Inline:
    variable = mapping(value)
    choices = joined([code(choice)] for choice in sequence(variable.get("enum")))
    line: Inline = [code(name), ": ", code(variable.get("default")), " by default"]
    return [*line, *([", one of ", *choices] if choices else []), ". ", string(variable.get("description"))]


def _security(schemes: Node, files: Files, prose: Prose) -> Iterator[Element]:
    if schemes:
        yield element("h2", "Authentication")
    for name, value in schemes.items():
        scheme = files.resolved(value)
        yield element("h3", name, id=prose.anchor("security", name))
        yield from prose.blocks(scheme.get("description"), 4)
        flows = [{"flow": flow} | mapping(fields) for flow, fields in mapping(scheme.get("flows")).items()]
        for part in (scheme, *flows):
            items = [
                element("li", f"{text}: ", code(part[key]))
                for key, text in _SECURITY_FIELDS.items()
                if key in part
            ]
            yield element("ul", *items)
            scopes: list[list[Inline]] = [
                [[code(scope)], [string(text)]] for scope, text in mapping(part.get("scopes")).items()
            ]
            yield from table(("Scope", "Description"), scopes)
