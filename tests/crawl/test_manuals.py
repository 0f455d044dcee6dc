import shlex
import shutil

from tests.support.crawling import page, pdf, prose, visible_files
from tests.support.server import Reply

PATHS = [
    f"{language}/docs/{version}{name}"
    for language in ("", "/fr")
    for version in ("", "1.0/")
    for name in "ab"
]


def manual_page(path):
    language, version = "fr" if "/fr/" in path else "en", "1.0" if "1.0" in path else "2.0"
    head = f'<html lang="{language}"><meta name="docsearch:version" content="{version}">'
    return f"{head}<title>{path}</title><p>{prose(PATHS.index(path))}"


def manual(serve):
    home = '<html lang="en"><title>Home</title>' + "".join(f'<a href="{path}">{path}</a> ' for path in PATHS)
    return serve({"/": home, **{path: manual_page(path) for path in PATHS}})


def versions(mirror):
    return {path: row.get("version") for path, row in mirror.rows.items()}


def test_the_summarys_flags_keep_one_version_in_one_language(serve):
    mirror = manual(serve)
    hints = mirror.crawl().hints
    assert hints == [
        "the archive holds 2 versions (2.0, 1.0); to keep only 2.0:"
        " --exclude '/docs/1.0/*' --exclude '/fr/docs/1.0/*'",
        "the archive holds 2 languages (en, fr); to keep only en: --exclude '/fr/*'",
    ]
    shutil.rmtree(mirror.root)
    mirror.crawl(exclude=[glob for hint in hints for glob in shlex.split(hint.partition(": ")[2])[1::2]])
    assert versions(mirror) == {"/": None, "/docs/a": "2.0", "/docs/b": "2.0"}


def test_a_clone_keeps_the_versions_of_pages_that_it_does_not_fetch(serve):
    mirror = manual(serve)
    mirror.crawl()
    before = versions(mirror)
    shutil.rmtree(mirror.root / ".archiver")
    mirror.crawl(single=True)
    assert versions(mirror) == before
    assert before["/docs/1.0/a"] == "1.0"


def test_a_saved_svg_file_has_no_script_and_stays_as_it_is_in_a_clone(serve):
    svg = '<svg xmlns="http://www.w3.org/2000/svg"{}><text>Map</text></svg>'
    reply = Reply(svg.format(' onload="run()"').encode(), headers={"Content-Type": "image/svg+xml"})
    mirror = serve({"/": page("Home", body='<img src="map.svg">'), "/map.svg": reply})
    mirror.crawl()
    assert (mirror.root / mirror.rows["/map.svg"]["file"]).read_text() == svg.format("")
    before = visible_files(mirror.root)
    shutil.rmtree(mirror.root / ".archiver")
    summary = mirror.crawl()
    assert (visible_files(mirror.root), summary.changed, summary.warnings) == (before, 0, [])


def test_an_embedded_pdf_is_archived_and_linked(serve):
    frame = '<iframe src="pdfjs/web/viewer.html?file=%2Frules.pdf" title="Rules"></iframe>'
    mirror = serve({"/": page("Home", body=frame), "/rules.pdf": pdf("No dogs")})
    mirror.crawl()
    assert mirror.requested == ["/", "/rules.pdf"]
    assert "[Rules]({/rules.pdf})" in mirror.text("/")
    assert "No dogs" in mirror.text("/rules.pdf")
