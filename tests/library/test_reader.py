from concurrent.futures import ThreadPoolExecutor

import pytest

from archiver.library import listing
from archiver.library.reader import ArchiveReader
from archiver.model.errors import ArchiverError
from tests.support.crawling import page
from tests.support.folders import SITE, file_of, write_folder
from tests.support.server import redirect

GUIDE = """Intro

<a id="old"></a>

# Guide

## Use

- <a id="a"></a>`a()`

* `b()`

  Both moor.

- <a id="c"></a>`c()`

  Sails.

### Deep

| Key |
| --- |
| one |
| <a id="two"></a>two |

## Use

Again."""


@pytest.fixture
def reader(tmp_path):
    pages = {"/": ("Home", "Hello"), "/guide/": ("Guide", GUIDE), "/guide/é?x=1": ("É", ""), "/z": ("Z", "")}
    root = write_folder(tmp_path / "site", pages)
    (root / "index.md").write_text(
        f"# Site\n\n- [Home]({file_of('/')})\n- **Docs \\[1\\]**\n  - [Z]({file_of('/z')})\n"
        f"  - [Guide]({file_of('/guide/')})\n"
    )
    return ArchiveReader(root)


@pytest.mark.parametrize(
    "name",
    [
        f"{SITE}/guide/",
        "http://www.docs.test/guide?utm_source=x#use",
        "docs.test/guide/",
        " /guide/\n",
        file_of("/guide/"),
        f"site/{file_of('/guide/')}#use",
    ],
)
def test_a_page_is_found_by_url_path_or_file(reader, name):
    assert reader.page(name).title == "Guide"


@pytest.mark.parametrize(
    "name", ["", "index.md", "../site/index.jsonl", "https://far.test/", "http://", "\0"]
)
def test_what_the_index_does_not_name_is_no_page_and_no_file(reader, name):
    assert (reader.page(name), reader.file(name)) == (None, None)


def test_a_link_to_a_file_outside_is_not_followed(reader, tmp_path):
    (tmp_path / "outside.md").write_text("zebra")
    (reader.root / file_of("/z")).unlink()
    (reader.root / file_of("/z")).symlink_to(tmp_path / "outside.md")
    assert (reader.file(file_of("/z")), reader.search("zebra")) == (None, [])
    with pytest.raises(FileNotFoundError):
        list(reader.blocks(reader.page("/z")))


def test_sections_have_their_level_path_and_anchor(reader):
    assert reader.sections(reader.page("/guide/")) == [
        (0, [], ""),
        (1, ["Guide"], "guide"),
        (2, ["Guide", "Use"], "use"),
        (3, ["Guide", "Use", "Deep"], "deep"),
        (2, ["Guide", "Use"], "use-1"),
    ]


@pytest.mark.parametrize(
    ("fragment", "text"),
    [
        ("", GUIDE),
        ("old", GUIDE[GUIDE.index("# Guide") :]),
        ("use", GUIDE[GUIDE.index("## Use") : GUIDE.rindex("## Use")]),
        ("use-1", "## Use\n\nAgain."),
        ("a", '- <a id="a"></a>`a()`\n\n* `b()`\n\n  Both moor.'),
        ("c", '- <a id="c"></a>`c()`\n\n  Sails.'),
        ("two", '| Key |\n| --- |\n| <a id="two"></a>two |'),
        ("none", ""),
    ],
)
def test_a_fragment_names_a_section_a_definition_or_a_row(reader, fragment, text):
    blocks = reader.blocks(reader.page("/guide/"), fragment)
    assert "".join(block.source for block in blocks).strip() == text.strip()


@pytest.mark.parametrize("is_large", [False, True])
def test_the_contents_come_by_branch_with_previous_and_next(reader, monkeypatch, is_large):
    monkeypatch.setattr(listing, "_LARGE_INDEX_BYTES", 0 if is_large else 10**6)
    for each in (reader, ArchiveReader(reader.root)):
        listed, z = each.listing(), each.page("/z")
        assert [(entry.label, entry.children) for entry in listed.children()] == [
            ("Home", 0),
            ("Docs [1]", 2),
            ("É", 0),
        ]
        assert [entry.label for entry in listed.children(2, start=4)] == ["Guide"]
        assert [entry.label for entry in listed.path_to(z)] == ["Docs [1]", "Z"]
        assert [other.title for other in listed.neighbours(z)] == ["Home", "Guide"]
        assert listed.neighbours(each.page("/")) == (None, z)
    assert (reader.root / listing.FILE).exists() == is_large


def test_threads_share_a_reader_and_it_sees_a_refresh(serve):
    mirror = serve({"/": page("Home", "old"), "/old": redirect("/a"), "/a": page("Heron")})
    mirror.crawl()
    reader = ArchiveReader(mirror.root)

    def look(_):
        return reader.page("/old").title, [hit.title for hit in reader.search("heron egret")]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(look, range(8))) == [("Heron", ["Heron"])] * 8
        mirror.site.pages["/a"] = page("Egret")
        mirror.crawl()
        assert list(pool.map(look, range(8))) == [("Egret", ["Egret"])] * 8
    assert b"".join(reader.original(reader.page("/a"))) == page("Egret").encode()


def test_a_clone_has_no_originals(reader):
    with pytest.raises(ArchiverError, match="as in a git clone"):
        next(reader.original(reader.page("/")))
