"""MediaWiki, in any skin, language and URL style."""

import re
from urllib.parse import parse_qs, unquote

from archiver.model import urls
from archiver.platforms.platform import Installation, PageQuery, Platform

# Interface messages, templates, modules and gadgets, with their talk pages: parts of pages, not pages.
_UNLISTED_NAMESPACES = frozenset("8 9 10 11 828 829 2300 2301 2302 2303".split())
_TOOL_PARAMETERS = (
    "action|veaction|oldid|diff|curid|printable|redirect|returnto|feed|search|useskin|uselang|mobileaction"
)


def _locate(page: PageQuery) -> Installation:
    special = "|".join(map(re.escape, sorted(_special_namespaces(page))))
    tools = rf"(/|[?&]title=)({special}):"
    query = parse_qs(urls.split(page.url).query)
    canonical = next(iter(page.links("link[rel=canonical]")), "") if query.keys() <= {"title"} else ""
    api = page.links("link[rel=EditURI]")
    if not api:
        return Installation(canonical=canonical, tools=tools)
    script = urls.split(api[0]).path.rpartition("/")[0] + "/index.php"
    # What precedes a title is learned from a link to a special page, which every skin has.
    paths = (
        unquote(urls.split(url).path) for url in page.links("a") if urls.site(url) == urls.site(page.url)
    )
    found = (re.match(rf"([^:]*/)({special}):", path) for path in paths)
    prefix = min((match[1] for match in found if match), key=len, default="")  # not a subpage's path
    origin = urls.origin(page.url)
    if not prefix:
        home, page_list = script.removesuffix("index.php"), f"{script}?title=Special:AllPages&hideredirects=1"
        return Installation(origin + home, (origin + page_list,), canonical, tools=tools)
    home = urls.resolve(prefix, origin) or origin + prefix
    prefix_in_template = urls.from_path(home).replace("\\", r"\\")
    return Installation(
        home,
        (f"{home}Special:AllPages?hideredirects=1",),
        canonical,
        articles=rf"^{re.escape(prefix)}[^?]+$",
        tools=tools,
        rewrites=((rf"^{re.escape(script)}\?title=([^&+]+)$", rf"{prefix_in_template}\1"),),
    )


def _special_namespaces(page: PageQuery) -> set[str]:
    """The wiki's own word for "Special", from the targets of its search form and login link."""
    titles = page.values(
        "form#searchform input[name=title], form.minerva-search-form input[name=title]", "value"
    )
    for url in page.links("a[href*=returnto=]"):
        titles += parse_qs(urls.split(url).query).get("title", ())
    return {"Special", *(title.partition(":")[0].replace(" ", "_") for title in titles if ":" in title)}


def _more_lists(page: PageQuery) -> list[str]:
    """The next part of Special:AllPages and, from its first, the list of each other namespace."""
    following = page.links(".mw-allpages-nav a")[-1:]
    if re.search(r"[?&](namespace|from)=", page.url):
        return following
    numbers = [number for number in page.values("select[name=namespace] option", "value") if number.isdigit()]
    wanted = [number for number in numbers if number != "0" and number not in _UNLISTED_NAMESPACES]
    return following + [f"{page.url}{'&' if '?' in page.url else '?'}namespace={number}" for number in wanted]


MEDIAWIKI = Platform(
    "MediaWiki",
    is_wiki=True,
    generator="mediawiki",
    evidence="div#mw-content-text",
    content=("#firstHeading, #mw-content-text, #mw-normal-catlinks",),
    chrome="""div#toc, .navbox, div.navbar, .printfooter, .noprint, .mw-empty-elt, .vertical-navbox,
        ul#filetoc, .mw-filepage-other-resolutions, .mw-filepage-resolutioninfo, #mw-imagepage-reupload-link,
        #mw-imagepage-upload-disallowed, .patrollink""",
    title="#firstHeading",
    login_required="""body.mw-special-Badtitle, #mw-content-text > .permissions-errors,
        #mw-content-text > p > a[href*=returnto=]""",
    tools=rf"""[?&]({_TOOL_PARAMETERS})=|(/|[?&]title=)MediaWiki:|/(api|load|rest|thumb)\.php"""
    r"|/(archive|thumb)/\w/\w\w/|[?&]title=[^&]*&(?!(page|subcat|file)(from|until)=)",
    articles=r"\?title=[^&]+(&(page|subcat|file)(from|until)=[^&]*)*$",
    upload_links="a.internal, .fullImageLink a, .fullMedia a",
    ignored_links="a.new, li.new > a",
    rewrites=((r"Special:MyLanguage/", ""),),
    locate=_locate,
    listed=".mw-allpages-body a, .mw-allpages-chunk a, .mw-allpages-table-chunk a",
    more_lists=_more_lists,
)
