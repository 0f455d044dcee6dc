import datetime
import json
import random

import pytest
from lxml import etree

from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.metadata import read_metadata
from archiver.converters.readers.html.metadata.dates import date_in
from archiver.converters.readers.html.parsing import parse
from archiver.model.page import Metadata

PROSE = "<p>" + "The heron stands in the shallows and waits for the tide to turn. " * 3 + "</p>"
PUBLICATION = '<meta property="og:title" content="Herons">'


def metadata_of(page, url="https://www.marsh.example/birds"):
    return read_metadata(Index(parse(page.encode(), "text/html; charset=utf-8")), url)[0]


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def test_meta_tags_give_every_field():
    assert metadata_of(
        """<html lang="en_GB"><title>Herons | Marsh</title><meta name="Author" content="Ada Sample">
        <meta property="article:published_time" content="2024-03-05T23:30:00-08:00">
        <meta name="description" content="Tall &amp;amp; grey,\n and patient.">"""
    ) == Metadata("Herons", "Ada Sample", "2024-03-05", "Tall & grey, and patient.", "en-GB")


def test_json_ld_gives_every_field_through_its_references():
    article = {
        "@type": ["NewsArticle"],
        "headline": "Herons",
        "author": [{"@id": "#ada"}, {"name": "Bo Example"}],
        "dateModified": "2025-01-01",
        "datePublished": "2024-03-05",
        "description": "<p>Tall.</p>",
        "inLanguage": "de",
    }
    page = json_ld({"@graph": [{"@type": "Person", "@id": "#ada", "name": "Ada Sample"}, article]})
    assert metadata_of(page) == Metadata("Herons", "Ada Sample, Bo Example", "2024-03-05", "Tall.", "de")


def test_microdata_describes_the_article_and_not_its_comments():
    page = f"""<article itemscope itemtype="https://schema.org/BlogPosting"><h1>Herons</h1>{PROSE * 5}
        <div itemscope itemtype="https://schema.org/Comment"><b itemprop="author">Bo Example</b>
        <meta itemprop="datePublished" content="2025-01-01"></div>
        <p itemprop="author" itemscope><span itemprop="name">Ada Sample</span>, warden</p>
        <time itemprop="datePublished" datetime="2024-03-05">in spring</time></article>"""
    assert metadata_of(page) == Metadata("Herons", "Ada Sample", "2024-03-05")


@pytest.mark.parametrize(
    ("page", "title"),
    [
        ("<title>Marsh - Herons</title>", "Herons"),
        ("<title>Herons of the estuary – Bird Notes</title>", "Herons of the estuary"),
        ("<title>Herons — Bird Notes 2.1 documentation</title><h1>Herons<a href=#h>¶</a></h1>", "Herons"),
        ("<title>Herons - The Big Bird Book</title><h1>The Big Bird Book</h1><h2>Herons</h2>", "Herons"),
        ("<title>Tides - Part 2</title><h1>Tides - Part 2</h1>", "Tides - Part 2"),
        ("<title>heron - count the birds in a file</title>", "heron - count the birds in a file"),
        ("<title>Marsh</title><h1>Marsh</h1><h1>Herons</h1>", "Herons"),
        ("<title>Marsh</title>", "Marsh"),
        ("<title>Tide tables | Marsh</title><h1>Tide tables<small>(102)</small></h1>", "Tide tables"),
        ("<title>Chat - Where birders meet</title><h1 id=post-title-7>Odd heron</h1>", "Odd heron"),
        ("<title>| Bird Notes</title>", "Bird Notes"),
        ("<title>Zlib | Bird Notes</title><h2>Zlib<span><a href=#z>#</a></span></h2>", "Zlib"),
        ("<title>C# | Bird Notes</title><h2><a href=#c>C#</a></h2>", "C#"),
        ("<title>tally - Bird Counter Version 2</title><h1>The tally module</h1>", "The tally module"),
        ("<title>Grey herons</title><h1>1. Outline</h1><h1>2. Grey herons</h1>", "Grey herons"),
        ("<title>Herons</title><h1>1. Introduction</h1>", "Herons"),
        ("<title>The &lt;b&gt; tag</title>", "The <b> tag"),
        ("<body><svg><title>Logo</title></svg><h1>Grey<br>herons</h1>", "Grey herons"),
        ("<title>青鷺｜湿地の鳥の図鑑</title><h1>青鷺</h1>", "青鷺"),
        ("<p>No title", ""),
    ],
)
def test_the_title_is_the_pages_own(page, title):
    assert metadata_of(page).title == title


@pytest.mark.parametrize(
    "byline",
    [
        "<p>By Ada Sample | March 5, 2024</p>",
        "<p>Posted on 5 March 2024 by <a href=/ada>Ada Sample</a></p>",
        "<p><span>Written by</span> <b>Ada Sample</b> <time datetime=2024-03-05>Tuesday</time></p>",
        "<div class=byline>by Ada Sample on Mar. 5th, 2024</div>",
        "<p class=author><a href=/a><img src=a.png></a><a href=/a>Ada Sample</a></p><i>2024-03-05</i>",
        "<p>By&nbsp;Ada&nbsp;Sample,\n 5&nbsp;March&nbsp;2024</p>",
        "<p>Von Ada Sample am 5. März 2024</p>",
        "<p>5 March 2024 — by Ada Sample</p>",
        "<p>著者：Ada Sample　2024年3月5日</p>",
        "<h2>Birds of the marsh</h2><p>By Ada Sample, 5 March 2024</p>",
        "By Ada Sample, 5 March 2024",
    ],
)
def test_a_visible_byline_gives_author_and_date(byline):
    assert metadata_of(f"<h1>Herons</h1>{byline}{PROSE}") == Metadata("Herons", "Ada Sample", "2024-03-05")


@pytest.mark.parametrize(
    ("opening", "author"),
    [
        ("<p>By Ada Sample</p><h1>Herons</h1>", "Ada Sample"),
        ("<h1>Herons</h1><p>By Ada Sample.</p>", "Ada Sample"),
        ("<h1>Herons</h1><p>By Monday the water falls.</p>", ""),
    ],
)
def test_a_byline_may_stand_above_the_headline_or_end_in_a_full_stop(opening, author):
    assert metadata_of(opening + PROSE) == Metadata("Herons", author)


def test_a_byline_is_found_below_a_title_that_is_no_heading():
    page = f"<title>Herons</title><table><tr><td><b>Herons</b><br>By Ada Sample, 5 March 2024{PROSE}"
    assert metadata_of(page) == Metadata("Herons", "Ada Sample", "2024-03-05")


@pytest.mark.parametrize(("language", "date"), [("de-AT", "2024-03-05"), ("en", "")])
def test_the_pages_language_can_settle_the_order_of_day_and_month(language, date):
    assert metadata_of(f"<html lang={language}><h1>Herons</h1><p>05.03.2024</p>").date == date


def test_a_visible_name_wins_over_a_site_that_calls_itself_the_author():
    head = '<meta name=author content="Marsh Trust"><meta property="og:site_name" content="Marsh Trust">'
    assert metadata_of(f"{head}<h1>Herons</h1><p>By Ada Sample</p>").author == "Ada Sample"
    assert metadata_of(f"{head}<h1>Herons</h1>").author == "Marsh Trust"


@pytest.mark.parametrize(
    "rest",
    [
        "<p>© 2024 Marsh Trust</p>",
        "<p>01/02/2024</p>",
        "<p>The fair opens on 5 March 2024.</p>",
        "<p>Sale ends 5 March 2024</p>",
        "<p>By default, nothing is counted.</p>",
        "<p>Generated on March 5, 2024</p>",
        "<p>Short.</p><p>This page last modified on 2024-03-05 10:04:17 UTC</p>",
        "<p>Short.</p><p>This page last modified on <a href=/log>2024-03-05 10:04:17</a> UTC</p>",
        "<p>Short.</p><div id=footer><div>Last updated 2024-03-05</div></div>",
        "<p>Short.</p><footer><time datetime=2024-03-05>today</time></footer>",
        "<p>Short.</p><hr><address>Ada Sample 2024-03-05</address>",
        "<p>This document was generated on <i>March 5, 2024</i> by a script</p>",
        f"<p>Since <a href=/3>version 3</a> (2024-03-05) <b>all</b> {'birds are counted and ' * 5}</p>",
        "<pre>2024-03-05</pre>",
        "<table><tr><th>Count</th><th>Day</th></tr><tr><td>12</td><td>2024-03-05</td></tr></table>",
        "<h2><a href=/egrets>Egrets</a></h2><p class=author>Bo Example</p><time>2024-03-05</time>",
        f"{PROSE}<div class=comments><p class=author>Bo Example</p><time>2024-03-05</time></div>",
        "<meta name=generator content=makedocs><meta name=date content=2024-03-05>",
        "<meta name=author content='https://social.example/ada'>",
        json_ld({"@type": "Product", "review": {"author": "Bo Example", "datePublished": "2024-03-05"}}),
    ],
)
def test_no_author_or_date_is_invented(rest):
    assert metadata_of(f"<h1>Herons</h1>{rest}") == Metadata("Herons")


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Tue, 05 Mar 2024 10:00:00 GMT", "2024-03-05"),
        ("Tue Mar 05 10:00:00 UTC 2024", "2024-03-05"),
        ("5 de marzo de 2024", "2024-03-05"),
        ("2024年3月5日", "2024-03-05"),
        ("20240305", "2024-03-05"),
        ("25/03/2024", "2024-03-25"),
        ("03/25/2024", "2024-03-25"),
        ("03.03.2024", "2024-03-03"),
        ("03/05/2024", ""),
        ("03/05/24", ""),
        ("March 2024", ""),
        ("2024-02-30", ""),
        ("1970-01-01T00:00:00Z", ""),
        ("version 1.2024.3.5", ""),
    ],
)
def test_a_date_is_read_only_when_it_is_whole_and_reads_one_way(text, date):
    assert date_in(text) == date


def test_any_day_survives_the_common_ways_of_writing_it():
    chance = random.Random(1)
    for _ in range(200):
        day = datetime.date(1990, 1, 1) + datetime.timedelta(chance.randrange(20_000))
        form = chance.choice(["%Y-%m-%d", "%Y/%m/%d %H:%M", "%B %d, %Y", "%A, %d %b %Y", "%d-%b-%Y"])
        assert date_in(f"Published {day.strftime(form)}.") == day.isoformat()


@pytest.mark.parametrize(
    "script",
    [
        "",
        "{",
        "null",
        "[[1]]",
        "[" * 5000,
        '{"@type": {}, "@graph": 3}',
        '{"@type": "Article", "author": [[]]}',
    ],
)
def test_broken_json_ld_is_passed_over(script):
    assert metadata_of(
        f'<title>Herons</title><script type="application/ld+json">{script}</script>'
    ) == Metadata("Herons")


def test_the_tree_is_left_unchanged():
    root = parse(f"{PUBLICATION}<h1>Herons</h1><p>By <a href=/a>Ada Sample</a></p>{PROSE}".encode())
    before = etree.tostring(root)
    assert read_metadata(Index(root), "")[0].author == "Ada Sample"
    assert etree.tostring(root) == before


@pytest.mark.parametrize(
    ("page", "title"),
    [
        (
            "<meta property=og:type content=article><h1>A winter among the herons</h1>",
            "A winter among the herons",
        ),
        ("<h1 class=entry-title>A winter among the herons</h1>", "A winter among the herons"),
        ("<h1>A winter among the herons</h1>", "Ten best heron hides to visit"),
        ("<h1 class=title>Welcome back</h1>", "Ten best heron hides to visit"),
        ("<meta property=og:title content='Birds for everyone'>", "Ten best heron hides to visit"),
    ],
)
def test_an_articles_headline_wins_over_a_title_for_search_engines(page, title):
    assert metadata_of(f"<title>Ten best heron hides to visit</title>{page}").title == title


def test_the_author_of_a_comment_in_a_sidebar_is_not_the_pages():
    widget = "<ol class=latest-comments><li><span class=comment-author>Ada Sample</span> on Terns</ol>"
    page = f"<meta property=og:title content=Herons><main><h1>Herons</h1></main>{widget}"
    assert read_metadata(Index(parse(page.encode())), "")[0].author == ""
