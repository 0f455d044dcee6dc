"""What the HTML reader makes of each platform's pages, written here in the manner of the real ones."""

import pytest

from archiver.converters.readers.html.platform import read_page_list
from archiver.model.page import Signals
from tests.support.converting import draft_of, markdown_of

SITE = "http://site.test"
NOINDEX = '<meta name="robots" content="noindex,nofollow">'
GERMAN_WIKI = """<meta name="generator" content="MediaWiki"><link rel="EditURI" href="/w/api.php?action=rsd">
    <form id="searchform"><input name="title" value="Spezial:Suche"></form>
    <a href="/wiki/Markt/Spezial:Angebot"></a><a href="/wiki/Spezial:Zufall"></a>"""
MEDIAWIKI = '<meta name="generator" content="MediaWiki 1.39"><link rel="EditURI" href="/api.php?action=rsd">'
DOKUWIKI = '<meta name="generator" content="DokuWiki"><link rel="start" href="/dw/">'
HEADS = {
    "German wiki": GERMAN_WIKI,
    "MediaWiki": MEDIAWIKI,
    "DokuWiki": DOKUWIKI,
    "WordPress": '<link rel="https://api.w.org/" href="/blog/wp-json/">',
    "Confluence": '<body id="com-atlassian-confluence">',
    "Discourse": '<meta name="generator" content="Discourse 3.2">',
    "phpBB": '<body id="phpbb">',
    "XenForo": '<html id="XF">',
    "Drupal": '<meta name="Generator" content="Drupal 10">',
    "Gitea": '<div class="page-content repository wiki view"></div>',
    "GitLab": '<body data-page="projects:wikis:show">',
    "Sphinx": '<script src="_static/documentation_options.js"></script>',
    "unknown": "",
}


def read(page, path="/page"):
    return draft_of(page + "<p>Text.</p>", "html", SITE + path, full_page=True)


@pytest.mark.parametrize(
    ("platform", "href", "kind", "usual"),
    [
        ("German wiki", "/wiki/Spezial:Letzte_%C3%84nderungen", "tool", ""),
        ("German wiki", "/wiki/Logout", "article", ""),
        ("German wiki", "/w/index.php?title=Reiher", "article", "/wiki/Reiher"),
        ("German wiki", "/wiki/Special:MyLanguage/Reiher", "article", "/wiki/Reiher"),
        ("German wiki", "/forum/view.php?t=3", "", ""),
        ("MediaWiki", "/index.php?title=AT%26T", "article", ""),
        ("MediaWiki", "/index.php?title=Category:Birds&pagefrom=M", "article", ""),
        ("MediaWiki", "/index.php?title=Heron&oldid=8", "tool", ""),
        ("MediaWiki", "/index.php?title=Special:Random", "tool", ""),
        ("MediaWiki", "/images/archive/a/a0/2023%21Heron.png", "tool", ""),
        ("DokuWiki", "/dw/doku.php?id=birds:heron", "article", ""),
        ("DokuWiki", "/dw/doku.php/birds:heron?rev=17", "tool", ""),
        (
            "DokuWiki",
            "/dw/lib/exe/detail.php?id=a&media=b.png",
            "upload",
            "/dw/lib/exe/fetch.php?media=b.png",
        ),
        ("DokuWiki", "/dw/_detail/b.png?id=a", "upload", "/dw/_media/b.png"),
        ("WordPress", "/blog/2023/05/delete/", "article", ""),
        ("WordPress", "/blog/2023/05/heron/?replytocom=4", "tool", ""),
        ("WordPress", "/blog/comments/feed/", "tool", ""),
        ("WordPress", "/blog/2023/05/05/feed/", "article", ""),
        ("WordPress", "/blog/wp-content/uploads/a.pdf", "upload", ""),
        ("Confluence", "/pages/viewpage.action?pageId=7", "article", ""),
        ("Confluence", "/pages/viewpreviousversions.action?pageId=7", "tool", ""),
        ("Confluence", "/display/DOC/Tides?src=contextnavpagetreemode", "article", "/display/DOC/Tides"),
        ("Confluence", "/download/attachments/7/a.pdf?version=1", "upload", ""),
        ("Discourse", "/t/herons/7?page=2", "article", ""),
        ("Discourse", "/t/herons/7/3", "tool", ""),
        ("phpBB", "/viewtopic.php?f=2&t=7&start=0", "article", "/viewtopic.php?t=7"),
        ("phpBB", "/viewtopic.php?p=70", "tool", ""),
        ("phpBB", "/posting.php?mode=reply&t=7", "tool", ""),
        ("XenForo", "/threads/herons.7/page-2", "article", ""),
        ("XenForo", "/index.php?threads/herons.7/", "article", ""),
        ("XenForo", "/threads/herons.7/latest", "tool", ""),
        ("XenForo", "/forums/threads/herons.7/unread", "article", "/forums/threads/herons.7/"),
        ("Drupal", "/node/7", "", ""),
        ("Drupal", "/node/7/revisions", "tool", ""),
        ("Gitea", "/ann/marsh/wiki/Delete", "article", ""),
        ("Gitea", "/ann/marsh/wiki/Home?action=_revision", "tool", ""),
        ("GitLab", "/ann/marsh/-/wikis/home/history", "tool", ""),
        ("Sphinx", "/_sources/page.rst.txt", "tool", ""),
        ("Sphinx", "/other.html?highlight=tide", "copy", ""),
        ("Sphinx", "/admin/", "static", ""),
        ("unknown", "/page.md", "copy", ""),
        ("unknown", "/notes.md", "", ""),
        ("unknown", "/other?h=2", "", ""),
    ],
)
def test_what_a_link_leads_to(platform, href, kind, usual):
    link = read(f'{HEADS[platform]}<a href="{href}">go</a>').links[-1]
    assert (link.url, link.kind) == (SITE + (usual or href), kind)


@pytest.mark.parametrize(
    ("links", "kind"),
    [
        ('<a href="x" data-method="delete">', "form"),
        ('<a href="x" data-turbo-method="post">', "form"),
        ('<a href="x" hx-delete="x">', "form"),
        ('<a href="x" onclick="this.nextSibling.submit()">', "form"),
        ('<a href="x" data-method="get">', ""),
        ('<a href="x" data-confirm="Sure?">', "confirmed"),
        ('<a href="x" onclick="return confirm(\'Sure?\')">', "confirmed"),
        ('<a href="x" data-method="delete" data-confirm="Sure?"></a><a href="x">', ""),
        ('<a href="x"></a><a href="x" data-confirm="Sure?">', "confirmed"),
        ('<a href="x" onclick="count()">', ""),
        ('<meta name="csrf-token" content="k3j4h5g6f7"><a href="x?z=k3j4h5g6f7">', "token"),
    ],
)
def test_attributes_mark_a_link_that_acts(links, kind):
    assert [link.kind for link in read(f"{links}go</a>").links] == [kind]


def test_a_link_to_an_unwritten_page_is_no_link():
    assert read(f'{DOKUWIKI}<a class="wikilink2" href="/dw/doku.php?id=new">new</a>').links == []


def test_the_trace_of_a_session_is_no_link():
    assert read(f'{DOKUWIKI}<a class="breadcrumbs" href="/dw/doku.php?id=seen">seen</a>').links == []


def test_no_anti_forgery_token_is_written_into_the_text():
    page = '<a href="/out?_wpnonce=3f9a1c07be">Log out</a> <a href="/a.pdf?token=3f9a1c07be">Report</a>'
    assert markdown_of(page, "html", f"{SITE}/", full_page=True) == (
        f"Log out [Report]({SITE}/a.pdf?token=3f9a1c07be)\n"
    )


def test_a_query_is_sent_in_the_encoding_of_its_page():
    page = '<meta charset="windows-1251"><a href="/мир?q=мир">go</a>'.encode("cp1251")
    assert draft_of(page, "html", f"{SITE}/").links[0].url == f"{SITE}/%D0%BC%D0%B8%D1%80?q=%EC%E8%F0"


@pytest.mark.parametrize(
    ("page", "path", "signals"),
    [
        (
            f'{GERMAN_WIKI}<link rel="canonical" href="/wiki/Reiher">',
            "/wiki/Graureiher",
            Signals(
                platform="MediaWiki",
                same_as=f"{SITE}/wiki/Reiher",
                home=f"{SITE}/wiki/",
                page_lists=[f"{SITE}/wiki/Special:AllPages?hideredirects=1"],
            ),
        ),
        (
            '<div id="mw-content-text"></div><link rel="canonical" href="http://original.test/wiki/Heron">',
            "/mirror/Heron.html",
            Signals(platform="MediaWiki"),
        ),
        (
            f'{NOINDEX}<div id="mw-content-text"><p><a href="/index.php?title=Spezial:Anmelden&returnto=A">',
            "/wiki/A",
            Signals(noindex=True, nofollow=True, platform="MediaWiki", login_required=True),
        ),
        (
            f'{DOKUWIKI}{NOINDEX}<link rel="contents" href="/dw/doku.php/start?do=index">',
            "/dw/doku.php",
            Signals(
                platform="DokuWiki",
                same_as=f"{SITE}/dw/doku.php/start",
                home=f"{SITE}/dw/doku.php/",
                page_lists=[f"{SITE}/dw/doku.php?do=index"],
            ),
        ),
        (
            '<div id="dokuwiki__top" class="mode_show notFound"></div>',
            "/doku.php?id=gone",
            Signals(platform="DokuWiki", not_found=True),
        ),
        (
            '<link rel="https://api.w.org/" href="/index.php?rest_route=/">',
            "/?p=1",
            Signals(platform="WordPress", home=f"{SITE}/", page_lists=[f"{SITE}/?sitemap=index"]),
        ),
        (
            f'{NOINDEX}<body class="mw-special-Badtitle"><div id="mw-content-text">Bitte anmelden.</div>',
            "/",
            Signals(noindex=True, nofollow=True, platform="MediaWiki", login_required=True),
        ),
        ("<h1>Please log in</h1><a href=/login>Log in</a>", "/a", Signals(login_required=True)),
    ],
)
def test_what_a_page_says_of_itself_and_its_site(page, path, signals):
    assert read(page, path).signals == signals


def test_the_first_list_of_a_mediawiki_leads_to_its_next_part_and_its_other_namespaces():
    options = "".join(f'<option value="{number}">' for number in (0, 1, 8, 10, 3000))
    page = f"""{MEDIAWIKI}<select name="namespace">{options}</select>
        <div class="mw-allpages-nav"><a href="/all?from=M">Next</a></div>
        <div class="mw-allpages-body"><a href="/wiki/Avocet">Avocet</a></div>"""
    assert read_page_list(page.encode(), "text/html", f"{SITE}/all") == (
        [f"{SITE}/wiki/Avocet"],
        [f"{SITE}/all?from=M", f"{SITE}/all?namespace=1", f"{SITE}/all?namespace=3000"],
    )


def test_a_preformatted_directory_listing_becomes_a_table_with_whole_names():
    page = """<title>Index of /d/</title><h1>Index of /d/</h1><hr><pre><a href="../">../</a>
<a href="Annual%20meeting.pdf">Annual me..&gt;</a> 04-Jan-2023 22:48      611
</pre>"""
    assert markdown_of(page, "html", f"{SITE}/d/").splitlines()[-4:] == [
        "| Name | Last modified | Size |",
        "| --- | --- | --- |",
        f"| [../]({SITE}/) |  |  |",
        f"| [Annual meeting.pdf]({SITE}/d/Annual%20meeting.pdf) | 04-Jan-2023 22:48 | 611 |",
    ]
