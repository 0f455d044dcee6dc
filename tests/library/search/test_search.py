import sqlite3
from contextlib import closing
from random import Random

import pytest

import archiver
from archiver.library import search
from archiver.library.search import entries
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
        "highlights": [(5, 11)],
        "score": 0,
        "gone": False,
        "headings": ["Birds", "Diet"],
        "passage": "Diet\nGrey herons eat fish.",
        "other_versions": [],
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
        ('He said "NEAR(x)*', '"NEAR(x)*', "NEAR(x)*"),
        ("あさ、水(すい)門(もん)を しめます", "水門", "水(すい)門(もん)"),
        ("汉(hàn)字(zì)很难", "汉字", "汉(hàn)字(zì)"),
        ("这是数据 库的文档", "数据库", "数据 库"),
        ("นกกระสาสีเทา", "กระสา", "กระสา"),
        ("बगुले मछली खाते हैं", "मछली", "मछली"),
        ("Pass `--dry-run` first", "--dry-run", "--dry-run"),
        ("Call `getNodeName()` now", "getnodename()", "getNodeName"),
        ("Begin `in` spring", "in", "in"),
        ("100% sure", "%", "%"),
        ("this OR that", "OR", "OR"),
        ("a grey  \n*heron* flew", '"grey heron"', "grey heron"),
    ],
)
def test_what_a_reader_sees_is_found_and_highlighted(folder, text, query, match):
    root = folder({"/": ("Page", text), "/b": ("Else", "A heron, grey; max age.")})
    assert [highlighted(hit) for hit in archiver.search(root, query)] == [[match]]


def test_markup_and_link_targets_are_not_text(folder):
    root = folder({"/": ("Page", '<a id="secret"></a>[here](https://heron.test/)')})
    assert [found(root, query) for query in ("heron", "secret", "docs.test", "here")] == [[], [], [], ["/"]]


def test_any_word_will_do_but_those_in_quotes_are_required(folder):
    root = folder(
        {"/a": ("A", "# One\n\nheron\n\n# Two\n\negret"), "/b": ("B", "heron"), "/c": ("C", "An egret heron")}
    )
    assert found(root, "egret heron") == ["/c", "/a", "/b"]
    assert found(root, '"egret" "heron"') == found(root, "“egret” heron?") == ["/c", "/a"]
    assert found(root, '"egret heron" one') == ["/c"]
    assert found(root, '"ibis" heron') == []


def test_a_question_finds_the_section_that_answers_it(folder):
    root = folder(
        {
            "/ferry": ("Ferry", "## Fares\n\nHow do I pay? It is up to you.\n\n## Pets\n\nDogs travel free."),
            "/locks": ("Locks", "## Hours\n\nAll day.\n\n## Booking a passage\n\nBoats are booked by phone."),
        }
    )
    hits = archiver.search(root, "How do I book my boat?")
    assert [(hit.anchor, highlighted(hit)) for hit in hits] == [("booking-a-passage", ["Boats", "booked"])]


@pytest.mark.parametrize(
    "query", ["how do I zorble", "what is the qwxz?", "zorble_the_heron", "zorble-heron"]
)
def test_a_query_of_which_no_real_word_occurs_finds_nothing(folder, query):
    assert found(folder({"/": ("Page", "What is the heron, and how do I see it?")}), query) == []


@pytest.mark.parametrize(
    ("language", "text", "query"),
    [
        ("de-AT", "Die Häuser am Deich", "Haus"),
        ("fr", "L'écluse est fermée", "comment fermer les écluses"),
        ("ru", "Серые цапли", "цаплями"),
        ("es", "Las configuraciones", "configuración"),
        ("ja", "水門を開ける方法について", "水門はどうやって開けますか"),
        ("xx", "The herons", "heron"),
    ],
)
def test_words_are_stemmed_in_their_pages_language(folder, language, text, query):
    root = folder({"/": ("Page", text), "/b": ("Else", "Nothing")})
    page = root / file_of("/")
    page.write_text(page.read_text().replace("type: html", f"type: html\nlanguage: {language}"))
    assert found(root, query) == ["/"]


@pytest.mark.parametrize(
    ("query", "anchor"),
    [("Boat.moor", "fleet.Boat.moor"), ("moor", "fleet.Boat.moor"), ("--no-wake", "api"), ("tide_at", "api")],
)
def test_an_identifier_leads_to_its_definition(folder, query, anchor):
    defining = (
        '# API\n\n- <a id="fleet.Boat.moor"></a>`moor(rope=None)`\n\n  Ties up.\n\n'
        "- **-w**  \n  **--\\[no-\\]wake**\n\n  Waves.\n\n"
        "| Function |\n| --- |\n| `tide_at` ( `time` )<br>Height |"
    )
    using = "Call `Boat.moor` to moor, with `--no-wake` and `tide_at`. " * 3
    hit = archiver.search(folder({"/a": ("Guide", using), "/b": ("API", defining)}), query)[0]
    assert (hit.title, hit.anchor) == ("API", anchor)


def test_links_and_their_text_lift_a_page_and_a_list_of_links_sinks(folder):
    pages = {f"/{name}": ("Page", "The sluice.") for name in "abc"}
    root = folder(pages | {"/0": ("Page", "- [The sluice.]({/c})\n- [Other]({/b})")})
    assert found(root, "sluice") == ["/c", "/b", "/a", "/0"]


@pytest.mark.parametrize(
    ("within", "paths"),
    [
        ("/api/*", ["/api/a", "/api/b?p=[1]"]),
        ("api/", ["/api/a", "/api/b?p=[1]"]),
        (f"{SITE}/guide/*", ["/guide/api"]),
        ("*/b", ["/api/b?p=[1]"]),
        ("*=[1]", ["/api/b?p=[1]"]),
        (["/guide/*", "*/a"], ["/api/a", "/guide/api"]),
        ("https://other.test/*", []),
    ],
)
def test_a_glob_narrows_by_url(folder, within, paths):
    root = folder(dict.fromkeys(["/api/a", "/api/b?p=[1]", "/guide/api"], ("Page", "herons")))
    assert found(root, "heron", within=within) == found(root, "eron", within=within) == paths


@pytest.mark.parametrize(
    "paths",
    [
        ["/docs/setup", "/docs/2.x/setup", "/docs/next/setup"],
        ["/en/stable/setup", "/en/latest/setup", "/en/v1.2/setup"],
        ["/3.10/setup.html", "/3.9/setup.html", "/dev/setup.html"],
        ["/docs/16/setup", "/docs/9.6/setup"],
    ],
)
def test_copies_in_other_versions_fold_under_the_current_one(folder, paths):
    root = folder({path: ("Setup", "heron " * (1 + n) + "egret" * (n == 1)) for n, path in enumerate(paths)})
    [hit] = archiver.search(root, "heron")
    assert [hit.url, *hit.other_versions] == [SITE + path for path in paths]
    assert found(root, "heron egret") == found(root, "heron", within=paths[1]) == [paths[1]]


def test_pages_that_only_differ_by_a_number_do_not_fold(folder):
    paths = ["/2020/news", "/2021/news", "/page/2", "/page/3", "/releases/1.2/", "/releases/1.3/"]
    assert found(folder(dict.fromkeys(paths, ("Page", "heron"))), "heron") == paths


def test_the_page_about_a_word_comes_first_and_parts_of_words_last(folder):
    intro = "A few notes on animals.\n\n"
    root = folder(
        {
            "/a-part": ("Category", "# Category\n\n" + "category " * 30),
            "/b-once": ("Farm", intro + "A dog, a cat and a hen."),
            "/c-often": ("Barn", intro + "The cat met a cat and a cat."),
            "/d-heading": ("Pets", intro + "## The cat\n\nIt purrs."),
            "/e-title": ("Cats", intro + "They purr."),
        }
    )
    assert found(root, "cat") == ["/e-title", "/d-heading", "/c-often", "/b-once", "/a-part"]
    assert found(root, "cat", limit=2) == ["/e-title", "/d-heading"]


def test_every_match_is_ranked(folder):
    pages = {f"/{number}": ("Page", "A grey heron, and more.") for number in range(150)}
    root = folder(pages | {"/z": ("Page", "A grey heron is a grey heron.")})
    assert found(root, "heron", limit=1) == found(root, '"grey heron"', limit=1) == ["/z"]
    assert len(found(root, "heron", limit=1000)) == 151


def test_any_query_gives_sound_hits_or_is_refused_as_empty(folder):
    root = folder({"/": ("Page (1)", "a_b c.d 水門(もん) `x\"y` it's -- NOT é\n\n```\n*\n```")})
    random, pieces = Random(1), [*"abcd_.-\"'()*:^ 水門é\0\u0301\ud800%[?", "NOT", "the", " ", " "]
    for _ in range(400):
        query = "".join(random.choices(pieces, k=random.randint(1, 6)))
        try:
            hits = archiver.search(root, query)
        except archiver.UsageError as error:
            assert str(error) == "the query is empty"
            assert not any(map(str.isalnum, query))
        else:
            assert all(0 <= start < end <= len(hit.snippet) for hit in hits for start, end in hit.highlights)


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
    monkeypatch.setattr(entries, "_ENTRY_CHARACTERS", 5000)
    root = folder({"/": ("Page", "## Rows\n\n" + "\n\n".join(f"row number {n};" for n in range(2000)))})
    assert found(root, "row") == ["/"]
    assert [(hit.anchor, highlighted(hit)) for hit in archiver.search(root, "1937;")] == [("rows", ["1937"])]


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
    built = (root / search.FILE).read_bytes()
    assert found(root, "egret") == []
    assert (root / search.FILE).read_bytes() == built
    assert (root / ".archiver/.gitignore").read_text() == "*\n"
    (root / file_of("/a")).write_bytes(b"---\r\ntitle: A\r\n---\r\n\r\negret\r\n")
    (root / file_of("/b")).unlink()
    assert (found(root, "heron"), found(root, "egret"), found(root, "title")) == ([], ["/a"], [])


@pytest.mark.parametrize(
    "damage",
    ["UPDATE summary SET maker = ''", "DROP TABLE entries", "UPDATE texts SET stemmed = x'00'", ""],
)
def test_a_damaged_or_outdated_index_is_made_anew(folder, damage):
    root = folder({"/": ("Page", "heron")})
    found(root, "heron")
    built = (root / search.FILE).read_bytes()
    with closing(sqlite3.connect(root / search.FILE)) as database:
        database.executescript(damage)
    if not damage:
        (root / search.FILE).write_bytes(b"not a database" * 100)
    assert found(root, "heron") == ["/"]
    assert (root / search.FILE).read_bytes() == built


def test_search_works_where_no_index_can_be_written(folder):
    root = folder({"/": ("Page", "heron")})
    (root / ".archiver").touch()
    assert found(root, "heron") == ["/"]


def test_search_works_while_another_holds_the_index(folder, monkeypatch):
    monkeypatch.setattr(search, "_WAIT_SECONDS", 0)
    root = folder({"/": ("Page", "heron")})
    found(root, "heron")
    with closing(sqlite3.connect(root / search.FILE)) as other:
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
