import json
import random
from pathlib import Path

import pytest
import yaml

from archiver.converters.sniff import sniff
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from tests.support.converting import draft_of, markdown_of

START = "openapi: 3.0.0\ninfo: {title: T}\n"
SAMPLE = Path(__file__).parents[3] / "fixtures/regressions/openapi-3.yaml"


@pytest.mark.parametrize(
    ("text", "name", "type"),
    [
        ("\ufeff# Ours\n---\nopenapi: '3.0.3'\r\ninfo:\r\n", "api.yml", "openapi"),
        (
            '{"definitions": {"a": "' + "a" * 20_000 + '"}, "info": {}, "swagger": "2.0"}',
            "api-docs",
            "openapi",
        ),
        ('{"name": "app", "info": "", "dependencies": {"swagger": "2.0"}}', "package.json", "json"),
        ("openapi: 3.0.0 is the version that we use.\n", "notes.txt", "txt"),
        ("info: {}\nswagger: '1.2'\n", "old.yaml", "yaml"),
    ],
)
def test_a_description_is_known_by_its_keys_in_any_order(text, name, type):
    assert sniff(Blob(text.encode()), "", name) == type


def test_cycles_of_references_and_of_aliases_end():
    text = f"""{START}paths:
  /a: {{get: {{parameters: [$ref: '#/components/parameters/A']}}}}
components:
  parameters: {{A: {{$ref: '#/components/parameters/A'}}}}
  schemas:
    Tree: &tree {{properties: {{branch: *tree}}}}
    Loop: {{$ref: '#/components/schemas/Loop'}}"""
    assert markdown_of(text, "openapi") == (
        "# T\n\n## Operations\n\n### GET /a\n\n**Parameters**\n\n"
        "| Name |\n| --- |\n| `#/components/parameters/A` |\n\n## Schemas\n\n"
        "### Tree\n\nType: object\n\n| Property | Type |\n| --- | --- |\n| `branch` | [Tree](#tree) |\n\n"
        "### Loop\n\nType: [Loop](#loop)\n"
    )


def test_a_reference_that_cannot_be_followed_is_shown_and_reported():
    text = START + "components: {schemas: {A: {items: {$ref: '#/nowhere'}}, B: {$ref: '/etc/hostname'}}}"
    assert markdown_of(text, "openapi").endswith("array of `#/nowhere`\n\n### B\n\nType: `/etc/hostname`\n")
    assert draft_of(text, "openapi").warnings == [
        "the reference /etc/hostname is to a file that could not be read",
        "the reference #/nowhere leads nowhere",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"openapi": "3.0.0", "info": {', "it is not valid JSON: Expecting property name"),
        (START + "paths: [", "it is not valid YAML: .* line 4"),
        ("info: {}", "it is no OpenAPI description"),
        (
            START + "x0: &a0 [1, 1]\n" + "".join(f"x{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "its aliases repeat over 2,000,000 values",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(ConversionError, match=message):
        draft_of(text, "openapi")


def test_what_does_not_apply_is_neither_said_nor_linked():
    text = START + "security: [key: []]\ncomponents: {schemas: {A: {type: string, uniqueItems: true}}}"
    assert (
        markdown_of(text, "openapi")
        == "# T\n\n- Authentication: key\n\n## Schemas\n\n### A\n\nType: string\n"
    )


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def test_a_field_of_the_wrong_type_costs_only_that_field():
    chance, text = random.Random(1), json.dumps(yaml.load(SAMPLE.read_text("utf-8"), yaml.BaseLoader))
    for _ in range(300):
        description = json.loads(text)
        node, key = chance.choice(list(places(description)))
        node[key] = chance.choice([None, True, 7, "x\0", [], [None, 1], {}, {"$ref": "#"}, {"$ref": 1}])
        markdown = markdown_of(json.dumps(description), "openapi")
        assert "## Schemas" in markdown or "Find a bird" in markdown
