import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from archiver.cli import main

RECIPE = """[pages.page]
fields.name = { css = "h1", optional = true }
fields.maker = { label = "Maker", optional = true }
"""
EXAMPLES = {"a.html": {"name": "Théière", "maker": "Heron"}, "b.html": {"name": "Mug", "maker": None}}


@pytest.fixture(autouse=True)
def pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    active = (
        '<script>alert(1)</script><a href="javascript:x()" onclick="x()">Buy</a><iframe src="x"></iframe>'
    )
    for name, html in {
        "a.html": f"<html><h1>Théière</h1><p>Maker: Heron</p>{active}",
        "b.html": "<html><h1>Mug</h1><p>Size: S</p>",
        "more/c.html": "<html><h1>=Jug</h1><p>Size: L</p><p>Maker: Wren</p>",
        "more/style.css": "h1 {}",
        "more/notes.txt": "Maker: nobody",
        "examples.json": json.dumps(EXAMPLES),
        "shop.toml": RECIPE,
    }.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(html, "utf-8")


def run(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def test_learn_writes_or_prints_a_recipe():
    assert run("learn", "examples.json") == (0, RECIPE, "")
    assert run("learn", "examples.json", "-o", "new/r.toml") == (0, "", "")
    assert Path("new/r.toml").read_text() == RECIPE


def test_learn_keeps_the_fields_that_it_could_learn_and_names_the_rest():
    Path("examples.json").write_text(json.dumps({"b.html": {"name": "Mug", "size": "Size: XS"}}))
    assert run("learn", "examples.json") == (
        1,
        '[pages.page]\nfields.name = { css = "h1", optional = true }\n',
        "archiver: cannot learn size: b.html does not hold 'Size: XS'; the nearest text is 'Size: S'\n",
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ('["a.html"]', "must map each page to its values"),
        ('{"a.html": {"name": true}}', "a.html: name must be text"),
        ('{"a.html": {"x": "1"}, "a.html": {"x": "2"}}', "'a.html' is given twice"),
        ('{"gone.html": {"x": "1"}}', "cannot read the example gone.html"),
    ],
)
def test_faulty_examples_are_a_usage_error(text, cause):
    Path("examples.json").write_text(text)
    status, _, message = run("learn", "examples.json")
    assert (status, cause in message, message.count("\n")) == (2, True, 1)


def test_highlighted_copies_show_the_matches_and_run_nothing():
    run("learn", "examples.json", "--highlight", "check")
    assert Path("check/1-a.html").read_text("utf-8").partition("<body>")[2] == (
        '<h1 data-archiver-field="name">Théière</h1><p data-archiver-field="maker">Maker: Heron</p>'
        "<a>Buy</a></body></html>"
    )


def test_extract_prints_the_records_of_files_and_folders():
    status, printed, _ = run("extract", "shop.toml", "a.html", "more")
    assert (status, [json.loads(line) for line in printed.splitlines()]) == (
        0,
        [
            {"name": "Théière", "maker": "Heron", "_source": "a.html"},
            {"name": "=Jug", "maker": "Wren", "_source": str(Path("more/c.html"))},
        ],
    )


def test_one_unreadable_file_does_not_stop_the_others():
    assert run("extract", "shop.toml", "gone.html", "b.html", "--format", "csv") == (
        1,
        "name,maker,_source\nMug,,b.html\n",
        "archiver: gone.html: No such file or directory\n",
    )


def test_a_file_is_tried_as_each_kind_and_only_a_misfit_for_all_is_reported():
    Path("shop.toml").write_text(
        '[pages.list]\nmatch = "/list/*"\nfollow = { a = "item" }\nfields.first = "li"\n'
        '[pages.item]\nfields.maker = { label = "Maker" }'
    )
    status, printed, warnings = run("extract", "shop.toml", "a.html", "b.html")
    assert (status, printed) == (0, '{"maker": "Heron", "_source": "a.html"}\n')
    assert warnings.splitlines() == [
        "archiver: b.html: list: field first: nothing matches, so the record is dropped",
        "archiver: b.html: item: field maker: nothing matches, so the record is dropped",
    ]
