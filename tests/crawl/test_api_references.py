"""An OpenAPI viewer's page gives its description, without a browser."""

import contextlib
import json

import pytest

from archiver.model.errors import ArchiverError
from archiver.platforms.openapi import external_references, find_viewer
from tests.support.browsing import needs_npm, typed
from tests.support.crawling import Mirror
from tests.support.server import Reply, Site
from tools import web_apps

TEXT = "# Marsh\n\n## Operations\n\n### GET /birds\n\nAll birds\n"
SWAGGER_UI = '<div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script>'


def description(title="Marsh", **operation):
    paths = {"/birds": {"get": {"summary": "All birds"} | operation}}
    return json.dumps({"openapi": "3.0.3", "info": {"title": title}, "paths": paths})


@pytest.fixture
def mirror(tmp_path):
    with Site() as site:
        yield Mirror(site, tmp_path / "out")


@pytest.mark.parametrize(
    "page",
    [
        "<redoc spec-url='a.json'></redoc>",
        "<script>Redoc.init('a.json', {}, box)</script>",
        '<script id="api-reference" data-url="a.json"></script>',
        '<script id=api-reference data-configuration="{&quot;url&quot;: &quot;a.json&quot;}"></script>',
        "<script>Scalar.createApiReference('#app', {proxyUrl: '/p', url: 'a.json'})</script>",
        '<rapi-doc spec-url = "a.json"></rapi-doc>',
        '<elements-api apiDescriptionUrl="a.json" />',
        "<script>let at = `a.json`\n// url: 'old'\nSwaggerUIBundle({url: at, validatorUrl: '/v'})</script>",
        '<script>SwaggerUIBundle(JSON.parse(\'{"urls":[{"url":"a.json","name":"v1"}]}\'))</script>',
    ],
)
def test_each_viewer_names_its_description(page):
    assert find_viewer(page).urls == ["a.json"]


def test_a_viewer_in_an_example_is_none():
    assert (
        find_viewer("<pre><redoc spec-url='a.json'></redoc></pre> Call SwaggerUIBundle({url: 'a'})") is None
    )


def test_references_to_other_files_are_found_in_json_and_yaml():
    text = """{"$ref": "a.json#/x"} {"$ref": "#/x"} $ref: ./b.yaml#/x {$ref: 'c d.yml'} $ref:\n type: x"""
    assert external_references(text) == ["a.json", "./b.yaml", "c d.yml"]


@needs_npm
def test_the_real_swagger_ui_follows_its_description_from_run_to_run(mirror):
    setup = web_apps.bundle("swagger-initializer.js").replace("https://petstore.swagger.io", "")
    files = {"/docs/": web_apps.bundle("index.html"), "/docs/swagger-initializer.js": setup}
    mirror.site.pages |= typed(files | {"/v2/swagger.json": description()})
    mirror.crawl("/docs/")
    assert (mirror.text("/docs/"), mirror.rows["/docs/"]["title"], mirror.errors) == (TEXT, "Marsh", [])
    assert mirror.requested == [*files, "/v2/swagger.json"]
    before = mirror.stamps()
    mirror.crawl("/docs/")
    assert mirror.stamps() == before
    mirror.site.pages["/v2/swagger.json"] = description("Fen")
    mirror.crawl("/docs/")
    mirror.site.pages["/v2/swagger.json"] = Reply(status=404)
    with contextlib.suppress(ArchiverError):
        mirror.crawl("/docs/")
    assert mirror.text("/docs/") == TEXT.replace("Marsh", "Fen")
    assert mirror.log[0]["message"].endswith("/v2/swagger.json: HTTP 404 Not Found")


def test_settings_may_hold_the_description_or_name_several(mirror):
    mirror.site.pages |= typed(
        {
            "/": '<h1>APIs</h1><a href="express/">a</a> <a href="spring/">b</a>',
            "/express/": f'{SWAGGER_UI}<script src="swagger-ui-init.js"></script>',
            "/express/swagger-ui-init.js": f'var options = {{"swaggerDoc": {description()}}};',
            "/spring/": f'{SWAGGER_UI}<script>SwaggerUIBundle({{url: "/stock", "configUrl": "/c"}})</script>',
            "/c": '{"urls": [{"url": "/one"}, {"url": "/two"}]}',
            "/one": description(),
            "/two": description("Fen"),
        }
    )
    mirror.crawl()
    assert mirror.text("/express/") == TEXT
    assert mirror.text("/spring/") == f"{TEXT}\n{TEXT.replace('Marsh', 'Fen')}"
    assert mirror.errors == []


def test_a_prerendered_redoc_page_gives_the_description_that_it_holds(mirror):
    mirror.site.pages["/"] = f"""<div id="redoc">{"<p>What <a href=a>Redoc</a> first shows.</p>" * 30}</div>
        <script>const __redoc_state = {{"spec": {{"data": {description()}}}}};
        Redoc.hydrate(__redoc_state, container)</script>"""
    mirror.crawl()
    assert (mirror.text("/"), mirror.requested) == (TEXT, ["/"])


def test_references_are_followed_within_the_scope_only(mirror):
    with Site(fallback="type: string") as other:
        names = ["parts/ring.yaml", other.url("/a.yaml"), "/outside.yaml", "secret.yaml"]
        mirror.site.pages |= {
            "/api/spec": description(parameters=[{"$ref": name} for name in names]),
            "/api/parts/ring.yaml": "name: ring\nschema: {$ref: 'Ring.yaml'}",
            "/api/parts/Ring.yaml": "items: {$ref: 'Ring.yaml'}",
        }
        mirror.crawl("/api/spec", exclude="*secret*")
        assert other.connections == 0
    assert mirror.requested == ["/api/parts/Ring.yaml", "/api/parts/ring.yaml", "/api/spec"]
    assert "| `ring` | [Ring](#ring) |\n" in mirror.text("/api/spec")
    assert mirror.text("/api/spec").endswith("## Schemas\n\n### Ring\n\nType: array of [Ring](#ring)\n")
    said = " ".join(error["message"] for error in mirror.log)
    assert all(
        cause in said for cause in ("on another site", "outside the path (--no-scope)", "it is excluded")
    )


def test_a_description_on_another_site_is_named_and_not_requested(mirror):
    with Site(fallback=description()) as other:
        mirror.site.pages["/"] = f"<redoc spec-url={other.url('/a.json')}></redoc><script src=r.js></script>"
        with contextlib.suppress(ArchiverError):
            mirror.crawl()
        assert other.connections == 0
    cause = "it is on another site (give it as a start URL)"
    assert mirror.log[0]["message"] == f"its API reference needs {other.url('/a.json')}: {cause}"


def test_a_page_with_words_of_its_own_stays_and_leads_to_its_description(mirror):
    page = f"<h1>API</h1><p>{'Ask us for a key. ' * 20}</p><redoc spec-url=a.json></redoc>"
    mirror.site.pages |= {"/": page, "/a.json": description()}
    mirror.crawl()
    assert ("Ask us for a key" in mirror.text("/"), mirror.text("/a.json")) == (True, TEXT)
