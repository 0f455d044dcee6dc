from dataclasses import fields
from pathlib import Path

import pytest

from archiver.cli.crawl import crawl
from archiver.model.errors import UsageError
from archiver.model.option_table import OPTIONS
from archiver.model.options import Options, RebuildOptions, settings_of, start_url
from archiver.model.settings import ConvertOptions, Identity, Settings


def test_the_typed_keywords_and_settings_have_the_options_of_the_table():
    names = {option.name for option in OPTIONS}
    assert {parameter.name for parameter in crawl.params} == names | {"urls", "dry_run"}
    assert Options.__optional_keys__ == names | {"identity"}
    assert RebuildOptions.__optional_keys__ >= {
        option.name for option in OPTIONS if "rebuild" in option.commands
    }
    held = {field.name for kind in (Settings, ConvertOptions, Identity) for field in fields(kind)}
    assert held - {"urls", "conversion", "identities", "hosts", "headers", "given"} == names - {
        "input",
        "config",
        "header",
    }


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("Example.com/docs", "https://example.com/docs"),
        (" <HTTP://example.com:80> ", "http://example.com/"),
        ("localhost:8000/a b", "https://localhost:8000/a%20b"),
        ("bücher.example", "https://xn--bcher-kva.example/"),
    ],
)
def test_a_start_url_is_read_as_people_type_it(typed, url):
    assert start_url(typed) == url


@pytest.mark.parametrize(
    ("size", "count"), [("500MB", 500_000_000), ("1.5 KiB", 1536), (10, 10), ("2g", 2 * 10**9)]
)
def test_sizes_have_units(size, count):
    assert settings_of([], {"max_size": size}).max_size == count


def test_a_config_holds_identities_and_its_paths_are_relative_to_it(tmp_path):
    config = tmp_path / "site.toml"
    config.write_text(
        'output = "snapshot"\nuser-agent = "chrome"\n'
        '[[identity]]\nhosts = ["a.test"]\ncookies = "a.txt"\nheader = { X-Key = "1" }\n'
        '[[identity]]\nuser-agent = "firefox"\n'
    )
    settings = settings_of([], {"config": config, "proxy": "127.0.0.1:1"})
    assert settings.output == tmp_path / "snapshot"
    assert settings.identities == (
        Identity(("a.test",), (("X-Key", "1"),), tmp_path / "a.txt", "127.0.0.1:1", "chrome"),
        Identity(proxy="127.0.0.1:1", user_agent="firefox"),
    )


def test_a_bad_line_of_a_url_list_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("urls.txt").write_text("a.test\nnot a url\n")
    with pytest.raises(UsageError, match=r"urls.txt, line 2: 'not a url' is not an http or https URL"):
        settings_of([], {"input": "urls.txt"})
