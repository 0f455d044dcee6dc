import sqlite3
from contextlib import closing
from random import Random

import pytest

import archiver
from archiver.library.search import index, passages
from tests.support.folders import SITE, file_of, write_folder


@pytest.fixture
def folder(tmp_path):
    return lambda pages, **more: write_folder(tmp_path / "site", pages, **more)


def found(root, query, **options):
    return [hit.url.removeprefix(SITE) for hit in archiver.search(root, query, **options)]


def highlighted(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


def test_a_hit_names_the_file_the_heading_and_the_words(folder):
    root = folder(
        {"/": ("Birds", "# Birds\n\n## Diet\n\nSeeds.\n\n## Diet\n\nGrey **herons** eat [fish](x).")}
    )
    [hit] = archiver.search(root, "HERON")
    assert vars(hit) | {"score": 0} == {
        "file": file_of("/"),
        "url": f"{SITE}/",
        "title": "Birds",
        "heading": "Diet",
        "anchor": "diet-1",
        "snippet": "Grey herons eat fish.",
        "highlights": [(5, 10)],
        "score": 0,
        "gone": False,
    }


@pytest.mark.parametrize(
    ("text", "query", "match"),
    [
        ("Set `max_age` now", "max_age", "max_age"),
        (r"Call \_\_init\_\_ first", "__init__", "__init__"),
        ("Unbreakable", "break", "break"),
        ("Un CAFÉ noir", "cafe", "CAFÉ"),
        ("Un cafe\u0301 noir", "Café", "cafe\u0301"),
        ("Die ﬁese Straße", "STRASSE", "Straße"),
        ("Новая МОСКВА", "москва", "МОСКВА"),
        ("It doesn’t fly", "doesn't", "doesn’t"),
        ("東京の鷺は白い", "鷺", "鷺"),
        ("这是数据库的文档", "数据", "数据"),
        ("使用Python编程", "用python编", "用Python编"),
        ("서울의 왜가리", "서울", "서울"),
        ("Ｆｕｌｌ width", "full", "Ｆｕｌｌ"),
        ("Use `a ->> b` or C++", "->>", "->>"),
        ("Use C++ or C", "c+", "C+"),
        ('He said "NEAR(x)*', '"NEAR(x)*', '"NEAR(x)*'),
        ("Begin `in` spring", "in", "in"),
        ("100% sure", "%", "%"),
        ("this OR that", "OR", "OR"),
        ("a grey  \n*heron* flew", '"grey heron"', "grey heron"),
    ],
)
def test_what_a_reader_sees_is_found_and_highlighted(folder, text, query, match):
    root = folder({"/": ("Page", text), "/b": ("Else", "A heron, grey; max age 数 据.")})
    assert [highlighted(hit) for hit in archiver.search(root, query)] == [[match]]


def test_markup_and_link_targets_are_not_text(folder):
    root = folder({"/": ("Page", '<a id="secret"></a>[here](https://heron.test/)')})
    assert [found(root, query) for query in ("heron", "secret", "docs.test", "here")] == [[], [], [], ["/"]]


def test_a_page_must_hold_every_word_in_whichever_section(folder):
    root = folder({"/a": ("A", "# One\n\nheron\n\n# Two\n\negret"), "/b": ("B", "heron")})
    assert found(root, "egret heron") == ["/a"]


def test_the_page_about_a_word_comes_first_and_parts_of_words_last(folder):
    root = folder(
        {
            "/a-part": ("Category", "# Category\n\n" + "category " * 30),
            "/b-once": ("Farm", "A dog, a cat and a hen."),
            "/c-often": ("Barn", "The cat met a cat and a cat."),
            "/d-heading": ("Pets", "## The cat\n\nIt purrs."),
            "/e-title": ("Cats", "They purr."),
        }
    )
    assert found(root, "cat") == ["/e-title", "/d-heading", "/c-often", "/b-once", "/a-part"]
    assert found(root, "cat", limit=2) == ["/e-title", "/d-heading"]


def test_of_too_many_matches_those_in_a_title_heading_or_name_are_ranked(folder, monkeypatch):
    monkeypatch.setattr("archiver.library.search._MOST_RANKED", 3)
    root = folder(
        {f"/{number}": ("Page", "A grey heron.") for number in range(5)}
        | {
            "/w-apart": ("Heron, grey", "## Grey, and a heron"),
            "/x-name": ("Page", '<a id="grey-heron"></a>A grey heron.'),
            "/y-heading": ("Page", "## The grey heron"),
            "/z-title": ("Grey heron", "A bird."),
        }
    )
    assert found(root, '"grey heron"', limit=3) == ["/z-title", "/x-name", "/y-heading"]
    assert found(root, '"grey heron"', limit=5)[3:] == ["/0", "/1"]


def test_the_place_that_defines_a_name_comes_before_those_that_use_it(folder):
    defining = (
        '## Intro\n\nSee max_age.\n\n## Keys\n\nNot max_age.\n\n<a id="max-age"></a>`max_age` in seconds'
    )
    hits = archiver.search(folder({"/a": ("A", "max_age " * 3), "/b": ("B", defining)}), "max_age")
    assert [(hit.heading, hit.snippet) for hit in hits] == [
        ("Keys", "max_age in seconds"),
        ("", "max_age max_age max_age"),
    ]


def test_a_snippet_is_short_and_cannot_steer_a_terminal(folder):
    text = "word " * 100 + "\x1b[2J&#27;\u202e\x9b\0 heron " + "more " * 100
    [hit] = archiver.search(folder({"/": ("\x1b]0;x\x07", f"# A\x1b[1m\n\n{text}")}), "heron")
    assert hit.snippet == "…" + "word " * 11 + "[2J heron" + " more" * 27 + "…"
    assert (hit.title, hit.heading) == ("]0;x", "A [1m")


def test_a_very_long_page_is_one_hit(folder, monkeypatch):
    monkeypatch.setattr(passages, "_PASSAGE_CHARACTERS", 5000)
    root = folder({"/": ("Page", "## Rows\n\n" + "\n\n".join(f"row number {n};" for n in range(2000)))})
    assert found(root, "row") == ["/"]
    assert [(hit.anchor, highlighted(hit)) for hit in archiver.search(root, "1937;")] == [("rows", ["1937;"])]


def test_the_index_follows_every_change_to_the_files(folder):
    random, words = Random(1), ["heron", "egret", "鷺", "ibis", "db"]
    for _ in range(15):
        paths = random.sample(["/a", "/b", "/c", "/d"], 3)
        pages = {path: ("Page", " ".join(random.sample(words, random.randint(1, 4)))) for path in paths}
        root = folder(pages, gone=paths[:1])
        for word in words:
            hits = {(hit.url.removeprefix(SITE), hit.gone) for hit in archiver.search(root, word)}
            assert hits == {(path, path == paths[0]) for path, (_, text) in pages.items() if word in text}


def test_a_file_that_is_edited_or_deleted_is_noticed_and_else_the_index_stays(folder):
    root = folder({"/a": ("A", "heron"), "/b": ("B", "heron")})
    assert found(root, "heron") == ["/a", "/b"]
    built = (root / index.FILE).read_bytes()
    assert found(root, "egret") == []
    assert (root / index.FILE).read_bytes() == built
    assert (root / ".archiver/.gitignore").read_text() == "*\n"
    (root / file_of("/a")).write_bytes(b"---\r\ntitle: A\r\n---\r\n\r\negret\r\n")
    (root / file_of("/b")).unlink()
    assert (found(root, "heron"), found(root, "egret"), found(root, "title")) == ([], ["/a"], [])


@pytest.mark.parametrize(
    "damage",
    ["UPDATE summary SET maker = ''", "DROP TABLE passages", "UPDATE texts SET folded = x'00'", ""],
)
def test_a_damaged_or_outdated_index_is_made_anew(folder, damage):
    root = folder({"/": ("Page", "heron")})
    found(root, "heron")
    built = (root / index.FILE).read_bytes()
    with closing(sqlite3.connect(root / index.FILE)) as database:
        database.executescript(damage)
    if not damage:
        (root / index.FILE).write_bytes(b"not a database" * 100)
    assert found(root, "heron") == ["/"]
    assert (root / index.FILE).read_bytes() == built


def test_search_works_where_no_index_can_be_written(folder):
    root = folder({"/": ("Page", "heron")})
    (root / ".archiver").touch()
    assert found(root, "heron") == ["/"]


def test_search_works_while_another_holds_the_index(folder, monkeypatch):
    monkeypatch.setattr(index, "_WAIT_SECONDS", 0)
    root = folder({"/": ("Page", "heron")})
    found(root, "heron")
    with closing(sqlite3.connect(root / index.FILE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert found(root, "heron") == ["/"]


@pytest.mark.parametrize("query", ["", " \t", '" "', "\u0301"])
def test_an_empty_query_is_refused(folder, query):
    with pytest.raises(archiver.UsageError, match="the query is empty"):
        archiver.search(folder({}), query)


def test_an_added_key_in_the_index_and_spaces_after_front_matter_change_nothing(tmp_path):
    root = write_folder(tmp_path / "site", {"/a": ("Birds", "# Birds\n\nA heron.")})
    listing, page = root / "index.jsonl", root / file_of("/a")
    listing.write_bytes(listing.read_bytes().replace(b'{"url"', b'{"note": 1, "url"'))
    page.write_bytes(page.read_bytes().replace(b"---\n", b"---  \n"))
    assert [hit.heading for hit in archiver.search(root, "heron")] == ["Birds"]
    assert archiver.search(root, "type") == []
