"""The manual's examples, run against the sample site. Those of records.md are in records/test_crawling.py."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import archiver
from archiver.fetch.http import HttpFetcher
from archiver.model.options import settings_of
from tests.support.crawling import command
from tools.demo import SAMPLE_SITE, served
from tools.write_reference import PAGE, reference

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def examples(page, language):
    found = re.findall(
        rf"^```{language}\n(.*?)^```$", (PROJECT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    assert found
    return found


@pytest.fixture
def site(tmp_path, monkeypatch):
    shutil.copytree(SAMPLE_SITE / "docs", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with served(SAMPLE_SITE) as url:
        yield url


def test_the_reference_is_the_help_text():
    assert PAGE.read_text("utf-8") == reference(), "run: python -m tools.write_reference"


def test_the_readme_shows_what_its_commands_print(site):
    def settled(text):
        return re.sub(
            r"-[0-9a-f]{12}\.", "-HASH.", text.replace(site, "https://example.com/").replace("\\", "/")
        )

    for example in examples("README.md", "console"):
        for line, shown in re.findall(r"^\$ archiver (.*)\n((?:(?!\$ ).*\n)*)", example, re.MULTILINE):
            done = command(*shlex.split(line.replace("https://example.com/", site)))
            assert (done.returncode, settled(done.stderr + done.stdout)) == (0, settled(shown))


@pytest.mark.parametrize("example", examples("docs/python.md", "python"))
def test_the_python_examples_run(site, example):
    exec(example.replace("https://example.com/", site), {})


def test_the_examples_of_using_an_archive_run(site):
    archiver.archive(site, output="postgres", delay_ms=0)
    shutil.copytree("postgres", "python")
    for line in re.findall(
        r"^\$ archiver (.*)", (PROJECT / "docs/using.md").read_text("utf-8"), re.MULTILINE
    ):
        assert command(*shlex.split(line)).returncode == 0
    for example in examples("docs/using.md", "python"):
        exec(example, {"archiver": archiver})
    assert Path("chunks.jsonl.gz").stat().st_size > 1000


@pytest.mark.parametrize("page", ["docs/commands.md", "docs/crawling.md"])
def test_the_config_examples_are_valid(page, tmp_path):
    for example in examples(page, "toml"):
        (tmp_path / "config.toml").write_text(example)
        settings = settings_of([], {"config": tmp_path / "config.toml"})
        assert settings.urls or len(settings.identities) == example.count("[[identity]]")
        HttpFetcher(settings, None).close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_in_the_manual_lands(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        text = (page.parent / file if file else page).read_text("utf-8", errors="replace")  # or a picture
        slugs = [
            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", text, re.MULTILINE)
        ]
        assert not fragment or fragment in slugs
