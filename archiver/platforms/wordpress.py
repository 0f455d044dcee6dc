"""WordPress, with plain or pretty permalinks. Themes differ too much for selectors to find the content."""

import re

from archiver.platforms.platform import Installation, PageList, PageQuery, Platform

_API_ROOT = re.compile(r"(.*?/)((?:index\.php/)?)(?:(wp-json/)|(?:index\.php)?\?rest_route=/)$")
_AT_ONCE = 100  # the most posts that the API lists
_PAGE_BREAK = "<!--nextpage-->"


def _locate(page: PageQuery) -> Installation:
    """The link to the REST API shows where the site is, and whether it has pretty permalinks."""
    for api in page.links("link[rel*=api.w.org]"):
        if match := _API_ROOT.match(api):
            home, index, is_pretty = match.groups()
            # A site that turns search engines away has no sitemap.
            is_hidden = any("nofollow" in rules for rules in page.values("meta[name=robots]", "content"))
            sitemap = home + (f"{index}wp-sitemap.xml" if is_pretty else "?sitemap=index")
            lists = _api_lists(api, "_fields=link") if is_hidden else (sitemap,)
            # A block theme has no links to the later parts of a post from the classic editor.
            if page.values("div.wp-site-blocks", "class"):
                lists += _api_lists(api, "search=nextpage&_fields=link,content")
            return Installation(home, lists)
    return Installation()


def _api_lists(api: str, query: str) -> tuple[str, ...]:
    mark = "&" if "?" in api else "?"
    return tuple(
        f"{api}wp/v2/{kind}{mark}{query}&per_page={_AT_ONCE}&offset=0" for kind in ("posts", "pages")
    )


def _read_json_list(data: object, url: str) -> PageList | None:
    first, _, offset = url.rpartition("&offset=")
    if not (isinstance(data, list) and "wp/v2/" in url and offset.isdigit()):
        return None
    more = [f"{first}&offset={int(offset) + _AT_ONCE}"] if len(data) == _AT_ONCE else []
    return PageList([part for post in data for part in _parts(post)], more)


def _parts(post: object) -> list[str]:
    """The URL of a post, and of each part that follows a page break."""
    match post:
        case {"link": str(link), "content": {"rendered": str(text)}}:
            before, after = ("&page=", "") if "?" in link else ("", "/") if link.endswith("/") else ("/", "")
            return [link, *(f"{link}{before}{part + 2}{after}" for part in range(text.count(_PAGE_BREAK)))]
        case {"link": str(link)}:
            return [link]
    return []


WORDPRESS = Platform(
    "WordPress",
    generator="wordpress",
    evidence="link[rel*=api.w.org], link[href*=/wp-content/themes/], link[href*=/wp-includes/]",
    chrome="""#wpadminbar, .edit-link, .post-edit-link, .comment-edit-link, .comment-reply-link, #respond,
        aside.widget-area, #secondary.widget-area, .wp-block-latest-comments, .widget_recent_comments,
        .wp-block-calendar, .widget_calendar, .wp-block-loginout, .wp-block-comment-edit-link""",
    keep=".entry-content .wp-block-file, .wp-block-post-content .wp-block-file",
    author="article.hentry .byline a[rel=author], .wp-block-post-author__name, .wp-block-post-author-name",
    date="body.single time.entry-date.published, body.single .wp-block-post-date time",
    comments="#comments, .wp-block-comments, .wp-block-post-comments, .wp-block-comments-query-loop",
    login_required="body.single form.post-password-form, body.page form.post-password-form",
    tools=r"/(wp-(login|signup|activate|cron|trackback|comments-post)|xmlrpc)\.php|/wp-json/"
    r"|(?<!/\d{4}/\d\d/\d\d)(?<!/tag)(?<!category)/(feed(/(rss2?|atom|rdf))?|trackback)/?($|\?)"
    r"|[?&](replytocom|feed|rest_route|s|share|like_comment|preview|embed|print|orderby|random|customize_\w+)(=|$)"
    r"|/\d{4}/\d\d/\d\d/?$|\?m=\d{8}$",  # a calendar's day lists only what its month does
    uploads=r"/wp-content/uploads/",
    articles=r"/\d{4}/\d\d/(\d\d/)?[^/?]+/?$|/(tag|category|author)/[^?]+$"
    r"|/(index\.php)?\?(p|page_id|attachment_id)=\d+(&c?page=\d+)?$",
    locate=_locate,
    read_json_list=_read_json_list,
)
