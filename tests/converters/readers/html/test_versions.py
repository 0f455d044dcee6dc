import pytest

from tests.support.converting import draft_of


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def material(version):
    return f'<script id="__config" type="application/json">{{"base": "..", "version": {version}}}</script>'


@pytest.mark.parametrize(
    ("page", "version"),
    [
        (meta("docusaurus_version", "1.0"), "1.0"),
        (
            meta("docusaurus_version", "current") + '<b class="theme-doc-version-badge">Version: Next</b>',
            "Next",
        ),
        (meta("docusaurus_version", "current") + meta("docsearch:version", "current"), ""),
        (meta("docsearch:version", "2.1"), "2.1"),
        (meta("readthedocs-version-slug", "stable"), "stable"),
        (meta("readthedocs-version-slug", "stable") + "<title>A — B 3.0rc1 documentation</title>", "3.0rc1"),
        ('<link rel="home" href="/" title="Tides 15.2 Documentation">', "15.2"),
        ('<div class="sidebar-crate"><span class="version">0.4.1-beta.2</span></div>', "0.4.1-beta.2"),
        (material('{"provider": "mike"}'), "4.x"),
        ('<header class="tsd-page-toolbar"><a class="title">@a/tides - v0.4.1</a></header>', "v0.4.1"),
        (f"<title>1.1{'a' * 60}! docs</title>", ""),
        (material("null"), ""),
        (material("{"), ""),
        ("<title>Web 2.0 and its readers</title>" + meta("version", "build-77"), ""),
    ],
)
def test_the_version_is_the_one_that_the_page_states(page, version):
    assert draft_of(page, "html", "https://example.com/tides/4.x/guide/").metadata.version == version
