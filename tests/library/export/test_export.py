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


def test_llms_txt_follows_index_md_and_gives_each_top_entry_a_section(tmp_path):
    root = write_folder(
        tmp_path, {path: (path[1:] or "Home", "") for path in "/ /z /Optional /b /a /new /c".split()}
    )
    entries = [
        (0, "/"),
        (0, "/z"),
        (0, "/Optional"),
        (1, "/b"),
        (0, ""),
        (1, "/c"),
        (2, "/a"),
        (0, "/unknown"),
    ]
    (root / "index.md").write_text(
        "".join(
            "  " * level + (f"- [{path[1:]}]({file_of(path)})\r\n" if path else "- **Guides**\r\n")
            for level, path in entries
        )
    )
    assert listed(root) == (
        "# Home\n\n> 7 pages, starting at /\n\n"
        "## Pages\n\n- [Home](/)\n- [z](/z)\n\n"
        "## Optional (2)\n\n- [Optional](/Optional)\n- [b](/b)\n\n"
        "## Guides\n\n- [c](/c)\n- [a](/a)\n\n"
        "## Pages (2)\n\n- [new](/new)\n"
    )


def with_fields(root, fields):
    for path, line in fields.items():
        file = root / file_of(path)
        file.write_text(file.read_text().replace("type: html\n", f"type: html\n{line}\n"))
    return root


def test_llms_txt_gives_only_the_descriptions_that_tell_pages_apart(tmp_path):
    notes = {
        "/": "Tides.",
        "/a": "Tides.",
        "/b": "Own.",
        "/fr/": "Marées.",
        "/fr/a": "Marées.",
        "/fr/b": "Marées.",
    }
    root = write_folder(tmp_path, dict.fromkeys(notes, ("Page", "")))
    assert listed(with_fields(root, {path: f"description: {note}" for path, note in notes.items()})) == (
        "# Page\n\n> Tides.\n\n## Pages\n\n- [Page](/)\n- [Page](/a)\n- [Page](/b): Own.\n"
        "- [Page](/fr/)\n- [Page](/fr/a)\n- [Page](/fr/b)\n"
    )


def test_a_stated_version_is_exported(tmp_path):
    root = with_fields(
        write_folder(tmp_path, dict.fromkeys(("/", "/a"), ("Page", "Text"))), {"/a": "version: v2"}
    )
    for format in ("jsonl", "chunks"):
        assert [json.loads(line).get("version") for line in exported(root, format).splitlines()] == [
            None,
            "v2",
        ]
    assert [row["version"] for row in csv.DictReader(io.StringIO(exported(root, "csv")))] == ["", "v2"]
    assert exported(root, "llms-full").endswith("/a\n\nVersion: v2\n\nText\n")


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
