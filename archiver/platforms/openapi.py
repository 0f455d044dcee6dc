"""OpenAPI files, and their viewers: Swagger UI, Redoc, Scalar, RapiDoc and Stoplight Elements."""

import html
import json
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

# A reference that is made of several files is stored as one JSON object, which starts with this key:
# {BUNDLE: [URLs of the descriptions], "files": {URL: text}, "unread": {URL: cause}}
BUNDLE = "openapi-bundle"

_KEYS = (
    rb"openapi|swagger|info|paths|servers|components|tags|definitions|host|basePath|schemes|consumes|produces"
    rb"|security|securityDefinitions|externalDocs|webhooks|parameters|responses|jsonSchemaDialect|\$schema|x-[\w-]+"
)
_START = re.compile(rb"""(?:\xef\xbb\xbf)?(?:\s|#.*|---|%%YAML.*)*+\{?\s*["']?(?:%s)["']?\s*:""" % _KEYS)
_VERSION = re.compile(
    rb"""(?:^(?:\xef\xbb\xbf)?["']?|")(?:openapi["']?\s*:\s*["']?3\.\d|swagger["']?\s*:\s*["']?2(?:\.0)?(?![\d.]))""",
    re.MULTILINE,
)
_PART = re.compile(rb"""(?:^["']?|")(?:info|paths)["']?\s*:""", re.MULTILINE)
_EXTERNAL_REFERENCE = re.compile(
    r"""\$ref["']?\s*:\s*(?:"([^"#]+)|'([^'#]+)|([^\s"'#,}{>|][^\s#,}]*+)(?<!:))"""
)

_VIEWER_WORDS = (b"swagger", b"redoc", b"api-reference", b"apireference", b"rapi-doc", b"elements-api")
_VIEWER = re.compile(
    r"SwaggerUI(?:Bundle)?\s*\(|Redoc\.(?:init|hydrate)\s*\(|createApiReference\s*\(|swagger-ui[\w.-]*\.js"
    r"""|<(?:redoc|rapi-doc|elements-api)[\s>]|\bid=["']?api-reference\b""",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(r"<!--.*?-->|<(pre|code|textarea)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
_SCRIPT = re.compile(r"<script\b([^>]*)>(.*?)</script", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(
    r"""<(?:redoc|rapi-doc|elements-api|script|div)\b(?:"[^"]*"|'[^']*'|[^>"'])*+>""", re.IGNORECASE
)
_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_COMMENT = re.compile(r"^\s*//.*|^\s*/\*(?s:.*?)\*/", re.MULTILINE)
_SETTING = re.compile(
    r"""(?:(?<![\w$-])(?:url|specUrl|spec-url|apiDescriptionUrl)\\?["']?\s*[:=]|Redoc\.init\s*\()\s*"""
    r"""(?:(?:window\.)?location\.origin\s*\+\s*)?(?:\\?["'`]([^"'`\s]+?)\\?["'`]|([\w$]+)\s*[,})\n])"""
)
_CONFIGURATION = re.compile(r"""configUrl["']?\s*:\s*["'`]([^"'`\s]+)""")
_EMBEDDED = re.compile(r"""(?:\b(?:spec|swaggerDoc|content|data)["']?\s*[:=]|Redoc\.init\s*\(|\A)\s*(?=\{)""")
_LIBRARY = re.compile(
    r"bundle|preset|standalone|\.min\.js|jquery|/npm/|swagger-ui\.js|polyfill", re.IGNORECASE
)
_SETUP = re.compile(r"init|config|setup|swagger|index|main", re.IGNORECASE)


@dataclass
class Viewer:
    """What a viewer's page or settings say of the description to show. URLs are as written."""

    urls: list[str] = field(default_factory=list)
    embedded: list[str] = field(default_factory=list)  # descriptions as text
    settings: list[str] = field(default_factory=list)  # URLs of scripts and JSON files that may say more


def may_be_description(head: bytes) -> bool:
    """Whether a file starts as JSON or YAML with one of OpenAPI's top-level keys."""
    return bool(_START.match(head)) or head.startswith(b'{"%s"' % BUNDLE.encode())


def is_description(content: bytes) -> bool:
    """The version may stand anywhere, as many programs sort the keys."""
    if content.startswith(b'{"%s"' % BUNDLE.encode()):
        return True
    return bool(_START.match(content) and _VERSION.search(content) and _PART.search(content))


def external_references(text: str) -> list[str]:
    """The other files that a description's `$ref`s name, as written."""
    found = ("".join(groups).replace("\\/", "/") for groups in _EXTERNAL_REFERENCE.findall(text))
    return list(dict.fromkeys(found))


def names_viewer(content: bytes) -> bool:
    lowered = content.lower()
    return any(word in lowered for word in _VIEWER_WORDS)


def starts_viewer(script: str) -> bool:
    return any(call in script for call in ("SwaggerUIBundle(", "Redoc.init(", "createApiReference("))


def without_prerendering(page: str) -> str:
    """Redocly's static pages hold their description, and also what Redoc first shows of it."""
    start, state = page.find('<div id="redoc">'), page.rfind("const __redoc_state")
    return page[:start] + page[page.rfind("<script", start, state) :] if 0 <= start < state else page


def find_viewer(page: str) -> Viewer | None:
    """The viewer on a page of HTML. One that the page only shows as an example does not count."""
    scripts = _SCRIPT.findall(page)
    markup = _EXAMPLE.sub("", _SCRIPT.sub(r"<script\1></script", page))
    tags = _TAG.findall(markup)
    if not _VIEWER.search("\n".join([*tags, *(code for _, code in scripts)])):
        return None
    viewer = Viewer()
    for tag in tags:
        attributes = {name.lower(): html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}
        names = ["spec-url", "apidescriptionurl"]
        if attributes.get("id") == "api-reference":
            names.append("data-url")
            read_settings(attributes.get("data-configuration", ""), viewer)
        elif attributes.get("id") == "swagger-settings":  # Django's drf-yasg
            viewer.urls.append("?format=openapi")
        viewer.urls += [attributes[name] for name in names if attributes.get(name)]
        source = attributes.get("src", "")
        if _SETUP.search(source.rpartition("/")[2]) and not _LIBRARY.search(source):
            viewer.settings.append(source)
    for attributes_text, code in scripts:
        if _VIEWER.search(attributes_text + code) or is_description(code.strip().encode(errors="replace")):
            read_settings(code, viewer)
    return viewer


def read_settings(code: str, viewer: Viewer) -> None:
    """Add what a script or a JSON file of settings says."""
    if embedded := next(_embedded(code), None):
        viewer.embedded.append(embedded)
        return
    code = _COMMENT.sub("", code)
    # Spring's server gives this beside the stock address of a demonstration.
    if configurations := _CONFIGURATION.findall(code):
        viewer.settings += configurations
        return
    for url, variable in _SETTING.findall(code):
        if variable and (value := re.search(rf"""\b{re.escape(variable)}\s*=\s*["'`]([^"'`\s]+)""", code)):
            url = value[1]
        if url and "${" not in url:
            viewer.urls.append(url.replace("\\/", "/"))


def _embedded(code: str) -> Iterator[str]:
    for start in _EMBEDDED.finditer(code):
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder().raw_decode(code, start.end())
            if "info" in value and ("openapi" in value or "swagger" in value):
                yield code[start.end() : end]
    if not code.lstrip().startswith("{") and re.match(r"\s*(openapi|swagger):", code):
        yield textwrap.dedent(code)
