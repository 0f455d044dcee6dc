import csv
import gzip
import io
import json
import shutil

import pytest
from warcio.archiveiterator import ArchiveIterator

import archiver
from archiver.library.export import tables
from tests.support.crawling import page, png
from tests.support.folders import SITE, file_of, write_folder
from tests.support.server import Reply, redirect

GUIDE = (
    '<title>Guide</title><meta name="author" content="Ada Example">'
    '<meta name="description" content="How to.">'
    '<main><h1>Guide</h1><p>Read <a href="#s7">on</a>.</p>'
    '<div id="outer"><h2 id="s7">Limits</h2><p id="few">Few.</p></div></main>'
)
PAGES = {
    "/": page("Home", "/old#s7", "/guide#few", "https://far.test/", body='<img src="/map.png" alt="Map">'),
    "/old": redirect("/guide"),
    "/guide": GUIDE,
    "/map.png": png(),
}


@pytest.fixture
def mirror(serve):
    mirror = serve(dict(PAGES))
    mirror.crawl()
    return mirror


def exported(root, format, **options):
    archiver.export(root, format, stream := io.BytesIO(), **options)
    return stream.getvalue().decode()


def rows(mirror, format, **options):
    text = exported(mirror.root, format, **options).replace(mirror.site.url(""), "SITE")
    return list(map(json.loads, text.splitlines()))


def listed(root):
    return exported(root, "llms-txt").replace(SITE, "")


def test_jsonl_has_a_row_for_each_page_with_the_sites_own_links(mirror):
    home = "# Home\n\n![Map](SITE/map.png)\n\n[to 0](SITE/guide#s7) [to 1](SITE/guide#few) [to 2](https://far.test/)\n"
    guide = "# Guide\n\nRead [on](SITE/guide#s7).\n\n## Limits\n\nFew.\n"
    alike = {"date": None, "type": "html"}
    assert rows(mirror, "jsonl") == [
        {"url": "SITE/", "title": "Home", "author": None, **alike, "content": home},
        {"url": "SITE/guide", "title": "Guide", "author": "Ada Example", **alike, "content": guide},
    ]


def test_chunks_name_their_place_on_the_site(mirror):
    assert rows(mirror, "chunks")[-1] == {
        "id": mirror.rows["/guide"]["file"].replace(".md", "-2"),
        "url": "SITE/guide",
        "anchor": "s7",
        "title": "Guide",
        "headings": ["Guide", "Limits"],
        "content": "## Limits\n\nFew.",
    }


@pytest.mark.parametrize("state", [None, b"damaged" * 1000])
def test_without_the_state_only_the_fragments_of_headings_differ(mirror, state):
    formats = ("jsonl", "csv", "llms-txt", "llms-full")
    expected = [exported(mirror.root, format).replace("#s7", "#limits") for format in formats]
    shutil.rmtree(mirror.root / ".archiver")
    if state:
        (mirror.root / ".archiver").mkdir()
        (mirror.root / ".archiver/state.db").write_bytes(state)
    assert [exported(mirror.root, format) for format in formats] == expected
    with pytest.raises(archiver.ArchiverError, match="cannot read" if state else "as in a git clone"):
        exported(mirror.root, "warc")


def test_text_from_a_site_stays_text(tmp_path):
    root = write_folder(tmp_path, {"/": ("=SUM(A1) [x]", 'a,"b"\u2028c')})
    assert list(csv.reader(io.StringIO(exported(root, "csv")))) == [
        ["url", "title", "author", "date", "type", "content"],
        [f"{SITE}/", "'=SUM(A1) [x]", "", "", "html", 'a,"b"\u2028c\n'],
    ]
    assert len(exported(root, "jsonl").splitlines()) == 1
    assert listed(root).endswith("- [=SUM(A1) \\[x\\]](/)\n")


def test_llms_txt_follows_the_tables_of_contents_and_not_the_cross_references(tmp_path):
    pages = {
        "/": (
            "Home",
            "- [Start]({/z/})\n- [Part]({/part})\n  - [Two]({/two})\n  - [One]({/one})\n- [O]({/o})",
        ),
        "/z/": ("Start", "Later you will want to read [this]({/two-b}) as well.\n\n1. [Next]({/z/next})"),
        "/z/next": ("Next", "- [See also]({/one-a})\n\n```\n[code]({/alone})\n```"),
        "/part": (
            "Part",
            "- [Two]({/two})\n  - [y]({/two-y})\n  - [b]({/two-b})\n- [One]({/one})\n  - [a]({/one-a})",
        ),
        "/o": ("Optional", "And there is a lot more to say in [an aside]({/aside}), if you have the time."),
        **{
            path: (path[1:], "")
            for path in ("/two", "/two-y", "/two-b", "/one", "/one-a", "/aside", "/alone")
        },
    }
    assert listed(write_folder(tmp_path, pages)) == (
        "# Home\n\n> 12 pages, starting at /\n\n"
        "## Home\n\n- [Home](/)\n\n"
        "## Start\n\n- [Start](/z/)\n- [Next](/z/next)\n\n"
        "## Part\n\n- [Part](/part)\n\n"
        "## two\n\n- [two](/two)\n- [two-y](/two-y)\n- [two-b](/two-b)\n\n"
        "## one\n\n- [one](/one)\n- [one-a](/one-a)\n\n"
        "## Optional (2)\n\n- [Optional](/o)\n- [aside](/aside)\n\n"
        "## alone\n\n- [alone](/alone)\n"
    )


def test_a_menu_that_the_markdown_leaves_out_gives_the_order(serve):
    menu = '<nav><a href="/zebra">Zebra</a> <a href="/guide">Guide</a></nav>'
    mirror = serve(
        {"/": menu + page("Home", body="<p>Welcome.</p>"), "/zebra": page("Zebra"), "/guide": GUIDE}
    )
    mirror.crawl(select="main")
    assert exported(mirror.root, "llms-txt").replace(mirror.site.url(""), "").partition("## ")[2] == (
        "Pages\n\n- [Home](/)\n- [Zebra](/zebra)\n- [Guide](/guide): How to.\n"
    )


def test_llms_full_gives_each_page_under_its_title_and_source(tmp_path):
    root = write_folder(
        tmp_path, {"/": ("Home", "# Home\n\n[B]({/b})"), "/b": ("B", '<a id="x"></a>\n\nText')}
    )
    assert exported(root, "llms-full").replace(SITE, "SITE") == (
        "# Home\n\n> 2 pages, starting at SITE/\n\n"
        "---\n\n# Home\n\nSource: SITE/\n\n[B](SITE/b)\n\n"
        "---\n\n# B\n\nSource: SITE/b\n\nText\n"
    )


def test_gone_pages_and_missing_files_are_left_out_and_reported(tmp_path):
    root = write_folder(tmp_path, dict.fromkeys(("/", "/a", "/b"), ("Page", "Text")), gone=["/a"])
    (root / file_of("/b")).unlink()
    assert archiver.export(root, "jsonl", io.BytesIO()) == archiver.Exported(1, 1, [f"{SITE}/b"])
    assert archiver.export(root, "jsonl", io.BytesIO(), include_gone=True) == archiver.Exported(
        2, 0, [f"{SITE}/b"]
    )


@pytest.mark.parametrize("name", ["site.warc", "site.warc.gz"])
def test_warc_holds_the_originals_and_the_redirects(mirror, tmp_path, name):
    mirror.site.pages["/guide"] = Reply(GUIDE + "<!-- 2 -->", headers={"Content-Type": "text/html; x=é"})
    mirror.crawl()
    assert archiver.export(mirror.root, "warc", tmp_path / name).count == 3
    with (tmp_path / name).open("rb") as file:
        records = {
            mirror.path(record.rec_headers["WARC-Target-URI"]): (
                record.http_headers.get_statuscode(),
                record.http_headers["Content-Type"] or mirror.path(record.http_headers["Location"]),
                record.content_stream().read(),
            )
            for record in ArchiveIterator(file, check_digests="raise")
            if record.rec_type == "response"
        }
    assert records == {
        "/": ("200", "text/html; charset=utf-8", PAGES["/"].encode()),
        "/old": ("302", "/guide", b""),
        "/guide": ("200", "text/html; x=%C3%A9", GUIDE.encode() + b"<!-- 2 -->"),
        "/map.png": ("200", "image/png", png().body),
    }
    archiver.export(mirror.root, "warc", tmp_path / f"again-{name}")
    assert (tmp_path / f"again-{name}").read_bytes() == (tmp_path / name).read_bytes()


def test_a_file_is_compressed_by_its_name_and_is_whole_or_as_it_was(tmp_path, monkeypatch):
    root, output = write_folder(tmp_path / "site", {"/": ("Page", "Text")}), tmp_path / "new/pages.jsonl.gz"
    archiver.export(root, "jsonl", output)

    def interrupted(site):
        yield "half"
        raise KeyboardInterrupt

    expected = exported(root, "jsonl")
    monkeypatch.setattr(tables, "jsonl", interrupted)
    with pytest.raises(KeyboardInterrupt):
        archiver.export(root, "jsonl", output)
    assert list(output.parent.iterdir()) == [output]
    assert gzip.decompress(output.read_bytes()).decode() == expected


@pytest.mark.parametrize("name", ["index.jsonl", "index.md", file_of("/"), ".archiver/state.db"])
def test_an_export_never_replaces_a_file_of_the_archive(tmp_path, name):
    with pytest.raises(archiver.UsageError, match="the archive's own"):
        archiver.export(write_folder(tmp_path, {"/": ("Page", "Text")}), "jsonl", tmp_path / name)


def test_anchors_are_dropped_unless_a_list_item_depends_on_one(tmp_path):
    item = '10. <a id="b"></a>\n\n    ```\n    code\n    ```'
    root = write_folder(tmp_path, {"/": ("Page", f'<a id="a"></a>\n\n{item}')})
    assert json.loads(exported(root, "jsonl"))["content"] == item + "\n"
