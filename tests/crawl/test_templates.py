"""A site's template is learned from its first pages, and the archive does not depend on when."""

import random
import re
import shutil
import time

import pytest

import archiver
from archiver.crawler import templates
from tests.support.crawling import Mirror, command, png, visible_files
from tests.support.server import Reply
from tests.support.templated import ADDRESS, PROMOTION, markdown, templated, text

PAGES = 30
TEMPLATES = ".templates.jsonl"


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(templates, "SAMPLE_PAGES", 10)


def site(pages=PAGES, **frame):
    found = {f"/{n or ''}": templated(n, pages=pages, **frame) for n in range(pages)}
    found["/2"] = templated(2, text(2) + "<p><img src=/nest.png alt=Nest></p>", pages=pages, **frame)
    return found | {"/logo.png": png(1), "/nest.png": png(2)}


@pytest.mark.parametrize("pages", [6, PAGES])
def test_early_and_late_pages_lose_their_frame_and_the_start_page_keeps_its_text(serve, pages):
    mirror = serve(site(pages))
    mirror.crawl()
    assert mirror.text("/") == f"{markdown(0)}\n---\n\n{PROMOTION}\n\n{ADDRESS}\n"
    assert mirror.text("/2") == markdown(2) + "\n![Nest]({/nest.png})\n"
    assert [mirror.text(f"/{n}") for n in range(3, pages)] == list(map(markdown, range(3, pages)))
    assert mirror.requested == sorted(set(site(pages)) - {"/logo.png"})


def test_the_bytes_are_the_same_at_any_concurrency_and_after_any_stop(serve, tmp_path):
    pages = site()

    def at_random_speed(seen):
        time.sleep(random.random() ** 4 / 50)
        return pages.get(seen.path, Reply(status=404))

    one = serve({}, at_random_speed)
    one.crawl(concurrency=1)
    many, stopped = Mirror(one.site, tmp_path / "many"), Mirror(one.site, tmp_path / "stopped")
    many.crawl(concurrency=16, workers=2)
    for budget in (5, 3, 4, None):
        stopped.crawl(max_pages=budget)
        assert stopped.text("/1") == markdown(1)
    assert visible_files(one.root) == visible_files(many.root) == visible_files(stopped.root)


@pytest.mark.parametrize("step", ["_convert_again", "bring_up_to_date"])
def test_a_run_that_dies_while_it_learns_resumes_to_the_same_bytes(serve, tmp_path, monkeypatch, step):
    whole = serve(site())
    whole.crawl()
    original = getattr(templates.TemplateLearner, step)

    def die(self, argument):
        result = original(self, argument)
        if self._templates.current(whole.site.url("").partition("//")[2]):
            raise SystemExit
        return result

    killed = Mirror(whole.site, tmp_path / "killed")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(templates.TemplateLearner, step, die)
        killed.crawl()
    killed.crawl()
    assert visible_files(killed.root) == visible_files(whole.root)


def test_a_refresh_a_rebuild_and_a_clone_keep_the_template(serve, tmp_path):
    mirror = serve(site(6))
    mirror.crawl()
    stamps, template = mirror.stamps(), (mirror.root / TEMPLATES).read_bytes()
    mirror.crawl()
    assert archiver.rebuild(mirror.root, workers=1).changed == 0
    assert mirror.stamps() == stamps

    clone = Mirror(mirror.site, tmp_path / "clone")
    shutil.copytree(mirror.root, clone.root, ignore=shutil.ignore_patterns(".archiver"))
    mirror.site.pages.update(site(12, address="Write to us at 2 Mill Lane in Cley."))
    assert mirror.crawl().changed == clone.crawl().changed == 1
    assert mirror.text("/").endswith("Write to us at 2 Mill Lane in Cley.\n")
    assert (mirror.root / TEMPLATES).read_bytes() == template
    assert visible_files(clone.root) == visible_files(mirror.root)


@pytest.mark.parametrize("damage", [None, b"<<<<<<< HEAD\n{}\n"])
def test_a_redesign_changes_the_template_and_no_page(serve, damage):
    mirror = serve(site())
    mirror.crawl()
    before = visible_files(mirror.root)
    if damage:
        (mirror.root / TEMPLATES).write_bytes(damage)
    mirror.site.pages.update(site(style="new"))
    mirror.crawl()
    assert [name for name, data in visible_files(mirror.root).items() if data != before[name]] == [TEMPLATES]


def test_rebuild_learns_a_template_that_full_page_had_no_use_for(serve):
    mirror = serve(site(6))
    mirror.crawl(full_page=True)
    assert ADDRESS in mirror.text("/1") and not (mirror.root / TEMPLATES).exists()
    archiver.rebuild(mirror.root, full_page=False, workers=1)
    assert mirror.text("/1") == markdown(1)


def test_a_manuals_early_pages_lose_the_sites_name_and_slogan_as_late_ones_do(serve):
    def page(n):
        own = f"<meta property=og:description content='About {n}'>" * (n % 3 == 1)
        head = f"<meta name=generator content=mkdocs><meta name=description content=Birds>{own}"
        body = text(n) if n % 2 else text(n).replace("h1", "b")
        return f"<title>Visit {n} - The Marsh Trust</title>{head}<main>{body}</main><a href=/{n + 1}>On</a>"

    mirror = serve({f"/{n or ''}": page(n) for n in range(14)})
    mirror.crawl()
    pages = (file.read_text() for file in mirror.root.glob("*-*.md"))
    assert dict(
        re.search(r"title: (.*)\ntype: html\n(?:description: (.*))?", page).groups() for page in pages
    ) == {f"Visit {n}": f"About {n}" if n % 3 == 1 else None if n else "Birds" for n in range(14)}
    assert archiver.rebuild(mirror.root, workers=1).changed == 0


def test_converting_a_folder_learns_too(tmp_path):
    (tmp_path / "site").mkdir()
    for n in range(5):
        (tmp_path / "site" / f"{n or 'index'}.html").write_text(templated(n))
    assert command("convert", tmp_path / "site", "-o", tmp_path / "out", "--workers", 1).returncode == 0
    bodies = {file.name: file.read_text().split("---\n\n", 1)[1] for file in (tmp_path / "out").iterdir()}
    assert bodies == {
        "index.html.md": f"{markdown(0)}\n---\n\n{PROMOTION}\n\n{ADDRESS}\n",
        **{f"{n}.html.md": markdown(n) for n in range(1, 5)},
    }
