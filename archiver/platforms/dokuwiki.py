"""DokuWiki, in any template and with any setting of `userewrite` and `useslash`."""

import re

from archiver.model import urls
from archiver.platforms.platform import Installation, PageQuery, Platform


def _locate(page: PageQuery) -> Installation:
    """The `contents` link is the page's usual URL with `do=index`. The `canonical` link may redirect."""
    start, contents = page.links("link[rel=start]"), page.links("link[rel=contents]")
    if not start:
        return Installation()
    base = urls.split(start[0]).path
    match = re.fullmatch(r"(.+)[?&]do=index", contents[0]) if contents else None
    canonical = match[1] if match else ""
    folder = urls.origin(page.url) + base
    is_plain_view = re.fullmatch(r"(id=[^&]*)?", urls.split(page.url).query)
    return Installation(
        folder + "doku.php/" if "/doku.php/" in (canonical or page.url) else folder,
        (folder + "doku.php?do=index",) if canonical else (),
        canonical if is_plain_view else "",
        articles=rf"^{re.escape(base)}[^?]*$" if canonical and "/doku.php" not in canonical else "",
    )


DOKUWIKI = Platform(
    "DokuWiki",
    is_wiki=True,
    generator="dokuwiki",
    evidence="div#dokuwiki__top, link[href*=lib/exe/css.php]",
    content=("div.page", "div.dw-content", "#dokuwiki__content"),
    chrome="div#dw__toc, div.secedit, div.docInfo, div.pageId",
    title="div.page h1, div.dw-content h1, div.pageId",
    comments="div.comment_wrapper",
    login_required="div.mode_denied, body.mode_denied, div.page form#dw__login",
    not_found="div.notFound.mode_show, body.notFound",
    tools=r"[?&](do|idx|rev|sectok)=|/feed\.php|/_export/|/lib/exe/(?!fetch\.php)",
    uploads=r"/lib/exe/fetch\.php|/_media/",
    articles=r"/doku\.php(/[^?]*|\?id=[^&]*)?$",
    ignored_links="a.wikilink2, a.breadcrumbs",  # the latter are the pages that this session saw last
    rewrites=(
        # A picture links to a page about it. The picture at full size says more.
        (r"/lib/exe/detail\.php\?(?:.*&)?(media=[^&]*).*", r"/lib/exe/fetch.php?\1"),
        (r"/lib/exe/detail\.php(/[^?]*).*", r"/lib/exe/fetch.php\1"),
        (r"/_detail/([^?]*).*", r"/_media/\1"),
        (r"[?&](do=(show)?|s(\[\]|%5B%5D)=[^&]*)$", ""),
    ),
    locate=_locate,
    listed="#index__tree a.wikilink1",
    more_lists=lambda page: page.links("#index__tree li.closed a.idx_dir"),
)
