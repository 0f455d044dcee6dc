import hashlib
import re

import pytest
import yaml

import archiver
from tests.support.crawling import page, pdf, png, visible_files
from tests.support.server import Reply, redirect


def test_a_small_site_gives_exactly_these_files(serve):
    home = page('Home: "1"', "docs/install.html#s7")
    install = '<title>Install</title><h1>Install</h1><h2 id="s7">Limits</h2><img src="/logo.png" alt="Logo">'
    mirror = serve({"/": '<html lang="no">' + home, "/docs/install.html": install, "/logo.png": png()})
    mirror.crawl("http://www.site.test/", proxy=mirror.site.url(""))
    first, second, logo = (
        hashlib.sha256(f"site.test/{path}".encode()).hexdigest()[:12]
        for path in ("", "docs/install.html", "logo.png")
    )
    files = visible_files(mirror.root)
    del files["index.jsonl"]
    assert files.pop(f"files/logo-{logo}.png") == png().body
    assert {name: content.decode() for name, content in files.items()} == {
        f"docs-install-{second}.md": (
            "---\nurl: http://www.site.test/docs/install.html\ntitle: Install\ntype: html\n---\n\n"
            f"# Install\n\n## Limits\n\n![Logo](files/logo-{logo}.png)\n"
        ),
        f"index-{first}.md": (
            '---\nurl: http://www.site.test/\ntitle: "Home: \\"1\\""\ntype: html\nlanguage: "no"\n---\n\n'
            f'# Home: "1"\n\n[to 0](docs-install-{second}.md#limits)\n'
        ),
        "index.md": (
            f'# site.test\n\n- [Home: "1"](index-{first}.md)\n'
            f"- **docs/**\n  - [Install](docs-install-{second}.md)\n"
        ),
    }
    row = mirror.rows["http://www.site.test/docs/install.html"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", row.pop("fetched_at"))
    assert row == {
        "url": "http://www.site.test/docs/install.html",
        "file": f"docs-install-{second}.md",
        "type": "html",
        "title": "Install",
        "depth": 1,
        "sha256": hashlib.sha256(install.encode()).hexdigest(),
        "aliases": [],
        "gone": False,
    }
    assert (mirror.root / ".archiver/.gitignore").read_text() == "*\n"


def test_links_land_through_redirects_aliases_and_repeated_headings(serve):
    target = (
        '<h2 id="a">Über</h2><p><span id="spot">y</span> <span id="unused">z</span></p><h2 id="b">Über</h2>'
    )
    links = [
        "old#b",
        "t/index.html#spot",
        "t/#absent",
        "missing#x",
        "https://elsewhere.test/a#b",
        "javascript:go()",
    ]
    mirror = serve(
        {
            "/": page("Home", "t/", *links),
            "/old": redirect("/older"),
            "/older": redirect("/t/"),
            "/t/": page("T", "#a", body=target),
            "/t/index.html": page("T", "#a", body=target),
        }
    )
    mirror.crawl()
    assert mirror.aliases == {"/t/": ["/old", "/older", "/t/index.html"]}
    assert mirror.text("/") == (
        "# Home\n\n[to 0]({/t/}) [to 1]({/t/}#über-1) [to 2]({/t/}#spot) [to 3]({/t/}) "
        "[to 4](SITE/missing#x) [to 5](https://elsewhere.test/a#b) to 6\n"
    )
    assert mirror.text("/t/") == '# T\n\n## Über\n\n<a id="spot"></a>y z\n\n## Über\n\n[to 0](#über)\n'


def test_the_same_bytes_with_other_links_are_another_page(serve):
    same = page("Same", "leaf")
    mirror = serve(
        {"/": page("Home", "a/", "b/"), "/a/": same, "/b/": same, "/a/leaf": page("A"), "/b/leaf": page("B")}
    )
    mirror.crawl()
    assert (mirror.saved, mirror.aliases) == (["/", "/a/", "/a/leaf", "/b/", "/b/leaf"], {})


def test_a_page_that_only_forwards_is_an_alias(serve):
    stub = '<meta http-equiv="refresh" content="0; url=new">'
    mirror = serve({"/": page("Home", "old"), "/old": stub, "/new": page("New")})
    mirror.crawl()
    assert mirror.aliases == {"/new": ["/old"]}


def test_the_type_comes_from_the_bytes(serve):
    download = Reply(pdf("Annual report"), headers={"Content-Type": "application/octet-stream"})
    mirror = serve(
        {
            "/": page("Home", "download", "fake.pdf", "data.xyz"),
            "/download": download,
            "/fake.pdf": page("Fake"),
            "/data.xyz": b"\0\1\2",
        }
    )
    mirror.crawl()
    assert {path: (row["type"], row["file"].split(".")[1]) for path, row in mirror.rows.items()} == {
        "/": ("html", "md"),
        "/data.xyz": ("xyz", "xyz"),
        "/download": ("pdf", "md"),
        "/fake.pdf": ("html", "md"),
    }
    assert mirror.text("/") == "# Home\n\n[to 0]({/download}) [to 1]({/fake.pdf}) [to 2]({/data.xyz})\n"
    assert "Annual report" in mirror.text("/download")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ('<meta charset="shift_jis"><p>日本語'.encode("shift_jis"), "日本語"),
        (b'<meta charset="iso-8859-1"><p>\x80', "€"),
        (b'<?xml version="1.0" encoding="utf-8"?><html><body><p>\xc3\xa9</p></body></html>', "é"),
    ],
)
def test_a_page_is_read_in_its_declared_encoding(serve, body, text):
    mirror = serve({"/": Reply(body, headers={"Content-Type": "text/html"})})
    mirror.crawl()
    assert mirror.text("/") == text + "\n"


def test_what_cannot_be_converted_is_saved_raw_and_logged_on_every_run(serve):
    deep = "<div>" * 1500 + "bottom"
    mirror = serve(
        {"/": page("Home", "cut.docx", "deep"), "/cut.docx": b"PK\x03\x04 cut short", "/deep": deep}
    )
    for _ in range(2):
        mirror.crawl()
        assert mirror.errors == [("/cut.docx", "conversion"), ("/deep", "too_large")]
        assert (mirror.root / mirror.rows["/cut.docx"]["file"]).read_bytes() == b"PK\x03\x04 cut short"


def test_documents_can_stay_as_they_are_and_be_converted_later(serve):
    mirror = serve({"/": page("Home", "r.pdf"), "/r.pdf": pdf("Report")})
    mirror.crawl(no_doc_conversion=True)
    assert (mirror.root / mirror.rows["/r.pdf"]["file"]).read_bytes() == pdf("Report")
    archiver.rebuild(mirror.root, no_doc_conversion=False)
    assert mirror.text("/") == "# Home\n\n[to 0]({/r.pdf})\n"
    assert {name.rpartition(".")[2] for name in visible_files(mirror.root)} == {"md", "jsonl"}


def test_a_failing_page_is_logged_and_the_crawl_goes_on(serve):
    mirror = serve({"/": page("Home", "missing", "a"), "/a": page("A")})
    summary = mirror.crawl()
    (error,) = mirror.log
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", error.pop("timestamp"))
    assert error == {
        "url": mirror.site.url("/missing"),
        "error_type": "http",
        "message": "HTTP 404 Not Found",
        "status_code": 404,
        "referrer": mirror.site.url("/"),
    }
    assert (summary.saved, summary.failed, round(summary.success_rate, 2)) == (2, 1, 0.67)


def test_a_title_stays_text_in_the_front_matter_and_the_contents(serve):
    title = "x&#10;---&#10;evil: [a](b) &lt;i&gt; \x1b[31m #"
    mirror = serve({"/": f"<title>{title}</title><p>Text"})
    mirror.crawl()
    row = mirror.rows["/"]
    fields = yaml.safe_load((mirror.root / row["file"]).read_text().split("\n---\n")[0])
    assert list(fields) == ["url", "title", "type"]
    assert fields["title"] == row["title"] == "x --- evil: [a](b) <i> [31m #"
    assert (mirror.root / "index.md").read_text().splitlines()[2] == (
        rf"- [x --- evil: \[a\](b) \<i\> \[31m #]({row['file']})"
    )


def test_the_contents_are_nested_by_path_with_documents_marked(serve):
    paths = ["ch10", "ch2", "guide/index.html", "guide/a/b", "guide-old", "r.pdf", "list", "list?p=2"]
    pages = {f"/docs/{path}": page(path) for path in paths} | {"/docs/r.pdf": pdf("Report")}
    mirror = serve(pages | {"/docs/": page("Docs", *paths)})
    mirror.crawl("/docs/")
    contents = re.sub(r"\([\w-]+\.md\)", "", (mirror.root / "index.md").read_text())
    assert contents.replace("[Report]", "[r.pdf]").splitlines()[2:] == [
        "- [Docs]",
        "- [ch2]",
        "- [ch10]",
        "- [guide/index.html]",
        "  - **a/**",
        "    - [guide/a/b]",
        "- [guide-old]",
        "- [list]",
        "  - [list?p=2]",
        "- [r.pdf] (PDF)",
    ]


@pytest.mark.parametrize("name", ["index.md", "index.jsonl"])
def test_a_foreign_index_stops_the_run_before_any_request(serve, name):
    mirror = serve({"/": page("Home")})
    mirror.root.mkdir()
    (mirror.root / name).write_text("Mine\n")
    with pytest.raises(archiver.ArchiverError, match=f"{name} is not an archive's"):
        mirror.crawl()
    assert mirror.site.requests == []
    assert [(path.name, path.read_text()) for path in mirror.root.iterdir()] == [(name, "Mine\n")]


def test_rebuilding_changes_no_byte_until_an_option_does(serve):
    mirror = serve(
        {"/": page("Home", "a", "r.pdf", body="<p class=ad>Buy</p>"), "/a": page("A"), "/r.pdf": pdf("R")}
    )
    mirror.crawl(select="main")
    before = mirror.stamps()
    mirror.site.requests.clear()
    assert (archiver.rebuild(mirror.root).changed, mirror.stamps()) == (0, before)
    assert archiver.rebuild(mirror.root, drop=".ad").changed == 1
    assert archiver.rebuild(mirror.root).changed == 0
    assert mirror.text("/") == "# Home\n\n[to 0]({/a}) [to 1]({/r.pdf})\n"
    assert mirror.site.requests == []


def test_a_page_that_forwards_but_has_other_links_is_saved(serve):
    mirror = serve(
        {
            "/": '<meta http-equiv="refresh" content="5; url=b">' + page("Home", "a|b"),
            "/a|b": page("A"),
            "/b": page("B"),
        }
    )
    mirror.crawl()
    assert (mirror.saved, mirror.text("/")) == (["/", "/a|b", "/b"], "# Home\n\n[to 0]({/a|b})\n")


def test_a_bare_error_page_is_not_saved_but_a_page_about_one_is(serve):
    mirror = serve(
        {
            "/": page("Home", "typo", "codes/404"),
            "/typo": page("404 Not Found"),
            "/codes/404": page("404 Not Found"),
        }
    )
    mirror.crawl()
    assert (mirror.saved, mirror.errors) == (["/", "/codes/404"], [("/typo", "http")])
