import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from archiver.cli import main
from tests.support.server import Site

RECIPE = """[pages.page]
fields.name = { css = "h1", optional = true }
fields.maker = { label = "Maker", optional = true }
"""
NAME_RECIPE = '[pages.page]\nfields.name = { css = "h1", optional = true }\n'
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


def test_learn_fetches_examples_with_cookies():
    def members_only(seen):
        return "<h1>Mug</h1>" if seen.headers.get("cookie") == "id=1" else "<h1>Log in</h1>"

    with Site({"/a": members_only}) as site:
        Path("examples.json").write_text(json.dumps({site.url("/a"): {"name": "Mug"}}))
        Path("jar.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t1\n")
        status, _, message = run("learn", "examples.json", "--ignore-robots")
        assert (status, "--cookies or --render" in message) == (1, True)
        assert run("learn", "examples.json", "--ignore-robots", "--cookies", "jar.txt") == (
            0,
            NAME_RECIPE,
            "",
        )


@pytest.mark.skipif(not shutil.which("chromium"), reason="it needs Chromium")
def test_learn_renders_an_example_that_scripts_fill():
    shell = "<!doctype html><div id=root></div><script>root.innerHTML = '<h1>M' + 'ug</h1><p>Tea'</script>"
    with Site({"/a": shell}) as site:
        Path("examples.json").write_text(json.dumps({site.url("/a"): {"name": "Mug"}}))
        assert run("learn", "examples.json", "--ignore-robots", "--render", "auto") == (0, NAME_RECIPE, "")


def test_the_rows_of_a_listing_are_learned_highlighted_and_extracted():
    Path("list.html").write_text("<html><dl><dt>Jug<dd>5<dt>Mug<dd>7<dt>Urn<dd>9</dl>")
    rows = [{"name": "Jug", "price": "5"}, {"name": "Mug", "price": "7"}]
    Path("examples.json").write_text(json.dumps({"list.html": rows}))
    assert run("learn", "examples.json", "-o", "r.toml", "--highlight", "check") == (0, "", "")
    assert '<dd data-archiver-field="price">9</dd>' in Path("check/1-list.html").read_text()
    assert run("extract", "r.toml", "list.html", "--format", "csv")[1] == (
        "name,price,_source\nJug,5,list.html\nMug,7,list.html\nUrn,9,list.html\n"
    )


def test_extract_says_why_it_found_nothing():
    Path("shop.toml").write_text('[pages.item]\neach = ".item"\nfields.name = "h1"')
    assert run("extract", "shop.toml", "a.html") == (
        0,
        "",
        "archiver: a.html: no records of [pages.item]: "
        "pages of that kind were found, but none gave a complete record: check the selectors\n",
    )
