"""OpenAPI files. That of Kubernetes has about 1,000 operations"""

import json
import tempfile
from pathlib import Path

import yaml

from tools.bench import commands, server
from tools.bench.report import Report
from tools.bench.timing import prints, saves


def measure(report: Report, quick: bool) -> None:
    usual = 20 if quick else 1_000
    folder = Path(tempfile.mkdtemp())
    for count, kind in [(usual, "json"), (usual, "yaml"), (10 * usual, "json")]:
        text = json.dumps(_description(count))
        file = folder / f"{count}.{kind}"
        file.write_text(text if kind == "json" else yaml.safe_dump(json.loads(text)), "utf-8")
        tools = {
            "archiver": commands.archiver("convert", file),
            "archiver, API": commands.api(f"print(archiver.convert({str(file)!r}).markdown)"),
        }
        job = f"{count:,} operations and schemas, {file.stat().st_size / 1e6:.1f} MB of {kind.upper()}"
        report.compare(job, prints("### GET", count), tools)
    (folder / "index.html").write_text(f'<!DOCTYPE html><redoc spec-url="{usual}.json"></redoc>', "utf-8")
    with server.folder(folder) as url:
        tools = {"archiver": commands.mirror(url), "archiver, API": commands.api_mirror(url)}
        report.compare(f"a Redoc site of {usual:,} operations", saves("### GET", usual), tools)


def _description(count: int) -> dict[str, object]:
    def reference(number: int) -> dict[str, str]:
        return {"$ref": f"#/components/schemas/Thing{number % count}"}

    def operation(number: int) -> dict[str, object]:
        text = f"Filters thing {number} by `name`. " + "It applies to each of the parts. " * 6
        parameters = [
            {"name": f"p{n}", "in": "query", "description": text, "schema": {"type": "string"}}
            for n in range(8)
        ]
        response = {"description": "OK", "content": {"application/json": {"schema": reference(number)}}}
        return {"get": {"parameters": parameters, "responses": {"200": response}}}

    schemas = {
        f"Thing{n}": {"properties": {f"part{k}": reference(n + k) for k in range(8)}} for n in range(count)
    }
    paths = {f"/things/{number}": operation(number) for number in range(count)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Things"},
        "paths": paths,
        "components": {"schemas": schemas},
    }
