import json
import shutil
from typing import get_args
from urllib.parse import unquote, urldefrag

import pytest

from archiver.model.errors import Kind
from archiver.store.archive import open_archive
from archiver.web.views import problems
from tests.support.crawling import page, prose
from tests.support.reading import Visitor, file_of, link, text, texts, write_clone
from tools.demo import SAMPLE_SITE


def clone_of(archive, folder):
    return shutil.copytree(archive, folder / "clone", ignore=shutil.ignore_patterns(".archiver"))


def row_of(archive, type):
    rows = map(json.loads, (archive / "index.jsonl").read_bytes().splitlines())
    return next(row for row in rows if row["type"] == type)


@pytest.mark.parametrize("is_clone", [False, True])
def test_every_link_lands_and_every_page_is_reached(sample, tmp_path, is_clone):
    archive = clone_of(sample, tmp_path) if is_clone else sample
    visitor, ids, wanted, waiting = Visitor(archive), {}, set(), ["http://localhost/"]
    while waiting:
        if (url := waiting.pop()) in ids:
            continue
        response = visitor.get(url, follow_redirects=True)
        assert response.status_code == 200, url
        ids[url] = set()
        if response.mimetype == "text/html":
            tree = visitor.open(url)
            ids[url] = set(tree.xpath("//@id"))
            for target in tree.xpath("//a[not(contains(@rel, 'external'))]/@href | //@src | //link/@href"):
                assert target.startswith("http://localhost/")
                wanted.add(urldefrag(target))
                waiting.append(urldefrag(target).url)
    assert not [(url, anchor) for url, anchor in wanted if anchor and unquote(anchor) not in ids[url]]
    assert {f"http://localhost/{archive.name}/{file.name}" for file in archive.glob("*-*.md")} <= set(ids)


def test_a_page_shows_where_it_stands_and_where_it_came_from(serve):
    body = "<h2>Food</h2><h3>Fish</h3><h4>Eels</h4><p>Text.</p>"
    pages = {
        "/": page("Home", "/a/", "/c"),
        "/a/": page("A", "/a/b"),
        "/a/b": page("B", body=body),
        "/c": page("C"),
    }
    mirror = serve(pages)
    mirror.crawl()
    row = mirror.rows["/a/b"]
    shown = Visitor(mirror.root).open(f"/out/{row['file']}")
    assert texts(shown, ".sidebar .entry") == ["Home", "A", "B", "C"]
    assert texts(shown, ".sidebar [aria-current]") == texts(shown, "h1") == ["B"]
    assert texts(shown, ".outline a") == ["Food", "Fish"]
    assert texts(shown, ".neighbours a") == ["Previous A", "Next C"]
    assert texts(shown, ".about > *") == [row["url"], f"Saved {row['fetched_at'][:10]}"]


def test_the_markdown_and_the_original_are_downloads(sample, tmp_path):
    file, visitor = row_of(sample, "pdf")["file"], Visitor(sample)
    shown = visitor.open(f"/sample/{file}")
    markdown, original = (visitor.get(link(shown, label)) for label in ("Markdown", "Original"))
    assert markdown.data == (sample / file).read_bytes()
    assert original.data == (SAMPLE_SITE / "docs/annual-report.pdf").read_bytes()
    assert original.headers["Content-Disposition"] == "attachment; filename=docs-annual-report.pdf"
    assert texts(Visitor(clone_of(sample, tmp_path)).open(f"/clone/{file}"), ".downloads a") == ["Markdown"]


def test_a_partial_page_says_what_it_lacks(serve):
    mirror = serve({"/": page("Home")})
    mirror.crawl(select="#nothing")
    notice = texts(Visitor(mirror.root).open("/"), "main > .alert p")
    assert (notice[0], notice[-1]) == ("Partial copy", mirror.log[0]["message"])


def test_several_archives_are_listed_and_searched_together(tmp_path):
    (tmp_path / "old").mkdir()
    folders = ["search", "birds_scraped", "old/birds"]
    roots = [write_clone(tmp_path / name, {"a": f"# A\n\n## Food\n\nEels \\<b> {name}."}) for name in folders]
    visitor = Visitor(*roots, roots[0])
    front = visitor.open("/")
    assert texts(front, ".cards h2") == ["search", "birds", "birds (2)"]
    assert [texts(visitor.open(href), "article p") for href in front.xpath("//main//a/@href")] == [
        [f"Eels <b> {name}."] for name in folders
    ]
    found = visitor.open("/search?q=eel")
    assert texts(found, "mark") == ["Eels"] * 3 and not found.cssselect(".result-passage b")
    assert sorted(found.xpath("//ol//a/@href")) == [
        f"http://localhost/{name}/{file_of('a')}#food" for name in ("birds-2", "birds", "search-2")
    ]
    assert texts(visitor.follow(found, "birds (2)"), ".result-passage") == ["Eels <b> old/birds."]


def test_a_match_in_the_heading_is_marked_there(tmp_path):
    found = Visitor(write_clone(tmp_path / "site", {"a": "## Grey herons\n\nTall."})).open("/search?q=heron")
    assert (texts(found, "mark"), texts(found, ".result-passage")) == (["herons"], ["Tall."])


def test_search_results_come_twenty_at_a_time(tmp_path):
    visitor = Visitor(write_clone(tmp_path / "site", {f"p{number}": "eel" for number in range(25)}))
    first = visitor.open("/search?q=eel")
    titles = [texts(shown, ".result-title") for shown in (first, visitor.follow(first, "Next"))]
    assert list(map(len, titles)) == [20, 5] and len({*titles[0], *titles[1]}) == 25


@pytest.mark.parametrize("query", ["", "%20", "nothing", "%22", "*", "%00", "%ff", '"><script>', "x" * 5000])
def test_a_search_that_finds_nothing_says_what_to_do(tmp_path, query):
    shown = Visitor(write_clone(tmp_path / "site", {"a": "eel"})).open(f"/search?q={query}")
    assert "double quotes" in texts(shown, ".empty")[0] and len(shown.cssselect("script")) == 1


def test_a_long_branch_is_shown_around_the_page_and_goes_on_both_ways(tmp_path):
    names = [f"p{number}" for number in range(700)]
    visitor = Visitor(write_clone(tmp_path / "site", dict.fromkeys(names, "")))
    shown = visitor.open(f"/site/{file_of('p350')}")
    assert texts(shown, ".sidebar .entry") == names[250:450]
    assert texts(visitor.follow(shown, "Earlier entries"), "main .entry") == names[50:250]
    assert texts(visitor.follow(shown, "More entries"), "main .entry") == names[450:650]


def test_a_refresh_shows_at_once_with_its_changes_by_word(serve):
    pages = {f"/{name}": page(name, body=f"<p>{prose(seed)}</p>") for seed, name in enumerate("abcde")}
    pages["/a"] = page("a", body="<p>Herons eat fish &lt;b&gt; daily.</p>")
    mirror = serve({"/": page("Home", *pages, "/new"), **pages})
    mirror.crawl()
    visitor = Visitor(mirror.root)
    visitor.open("/")
    mirror.site.pages.update({"/a": pages["/a"].replace("fish", "eels"), "/new": page("New")})
    del mirror.site.pages["/b"]
    mirror.crawl()
    runs = visitor.follow(visitor.open("/"), "Changes")
    assert texts(runs, ".rows .tag") == ["1 added", "2 changed", "1 gone", "6 added"]
    run = visitor.follow(runs, "Run 2")
    changes = dict(zip(texts(run, ".rows a"), texts(run, ".rows .tag"), strict=True))
    assert changes == {"Home": "changed", "a": "changed", "b": "gone", "New": "added"}
    assert texts(visitor.follow(run, "1 gone"), ".rows a") == ["b"]
    difference = visitor.follow(run, "a")
    assert texts(difference, ".old, .new") == ["Herons eat fish \\<b> daily.", "Herons eat eels \\<b> daily."]
    assert (texts(difference, "del"), texts(difference, "ins")) == (["fish"], ["eels"])
    gone = visitor.follow(visitor.follow(run, "b"), "Open it as it is now")
    assert texts(gone, ".alert-title") == ["Gone from the site"]


def test_problems_come_by_cause_with_the_linking_pages_and_the_flag(serve):
    outside = [f"/outside-{number}" for number in range(7)]
    mirror = serve({"/in/": page("Home", "a", "lost"), "/in/a": page("A", "lost", *outside)})
    mirror.crawl("/in/")
    visitor = Visitor(mirror.root)
    shown = visitor.open("/out/problems")
    assert texts(shown, ".cause h2") == ["HTTP 404 1 error", "Outside the path 7 skipped"]
    assert texts(shown, ".remedy code") == ["--exclude", "--no-scope"]
    assert (
        texts(shown, ".rows li")[0] == f"{mirror.site.url('/in/lost')} HTTP 404 Not Found Linked from Home, A"
    )
    assert texts(visitor.follow(shown, "Show all 7"), ".rows li") == [
        f"{mirror.site.url(path)} Linked from A" for path in outside
    ]


def test_every_kind_of_error_has_its_remedy():
    assert set(problems._KINDS) == set(get_args(Kind)) - {"usage", "archive"}


def test_an_unfinished_run_says_why(serve):
    mirror = serve({"/": page("Home", "/a"), "/a": page("A")})
    mirror.crawl(max_pages=1)
    assert texts(Visitor(mirror.root).open("/out/problems"), "main .alert p, .empty") == [
        "The last run is unfinished",
        "It stopped at --max-pages. 1 URL to go: once it has stopped, the same command resumes it.",
    ]


def test_a_clone_says_what_it_cannot_know(sample, tmp_path):
    visitor = Visitor(clone_of(sample, tmp_path))
    assert "git log" in texts(visitor.open("/clone/changes"), ".empty")[0]
    assert texts(visitor.open("/clone/problems"), ".alert-title") == ["The last run is unknown"]


def test_pages_appear_when_a_first_crawl_has_written_them(serve):
    seen = {}

    def while_crawling(_):
        seen["visitor"] = visitor = Visitor(mirror.root)
        paths = ("/", "/out/changes", "/out/problems", "/search?q=home")
        seen["headings"] = [text(visitor.open(path).find(".//h1")) for path in paths]
        return page("A")

    mirror = serve({"/": page("Home", "/a"), "/a": while_crawling})
    mirror.crawl()
    assert seen["headings"] == ["No pages yet", "Changes", "Problems", "Results for “home”"]
    with open_archive(mirror.root):  # as a run holds it
        assert texts(seen["visitor"].open("/"), "h1") == ["Home"]


def test_a_missing_file_and_a_damaged_index_are_named(tmp_path):
    visitor = Visitor(root := write_clone(tmp_path / "site", {"a": "", "b": ""}))
    (root / file_of("b")).unlink()
    assert "next crawl restores it" in texts(visitor.open(f"/site/{file_of('b')}", 404), "main p")[0]
    (root / "index.jsonl").write_text("<<<<<<< HEAD\n")
    for path in ("/", f"/site/{file_of('a')}"):
        assert texts(visitor.open(path, 503), "main p")[0].endswith("see its line 1")


@pytest.mark.parametrize(
    "path",
    [
        "/nothing/",
        "/sample/nothing.md",
        "/sample/contents?in=99999",
        "/sample/contents?in=-1",
        "/sample/contents?from=99999999999999999999",
        "/sample/changes/0",
        "/sample/changes/99999999999999999999",
        "/sample/changes/1?page=9",
        "/sample/changes/1/nothing.md",
        "/sample/problems?cause=nothing",
        "/search?q=a&in=nothing",
        "/search?q=a&page=x",
    ],
)
def test_a_wrong_address_leads_back(sample, path):
    assert link(Visitor(sample).open(path, 404), "front page") == "http://localhost/"
