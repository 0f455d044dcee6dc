"""WordPress, with plain or pretty permalinks. Themes differ too much for selectors to find the content."""

import re

from archiver.platforms.platform import Installation, PageQuery, Platform

_API_ROOT = re.compile(r"(.*?/)((?:index\.php/)?)(?:(wp-json/)|(?:index\.php)?\?rest_route=/)$")


def _locate(page: PageQuery) -> Installation:
    """The link to the REST API shows where the site is, and whether it has pretty permalinks."""
    for url in page.links("link[rel*=api.w.org]"):
        if match := _API_ROOT.match(url):
            home, index, is_pretty = match.groups()
            return Installation(home, home + (f"{index}wp-sitemap.xml" if is_pretty else "?sitemap=index"))
    return Installation()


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
    comments="#comments, .wp-block-comments, .wp-block-comments-query-loop",
    login_required="body.single form.post-password-form, body.page form.post-password-form",
    tools=r"/(wp-(login|signup|activate|cron|trackback|comments-post)|xmlrpc)\.php|/wp-json/"
    r"|(?<!/\d{4}/\d\d/\d\d)(?<!/tag)(?<!category)/(feed(/(rss2?|atom|rdf))?|trackback)/?($|\?)"
    r"|[?&](replytocom|feed|rest_route|s|share|like_comment|preview|embed|print|orderby|random|customize_\w+)(=|$)"
    r"|/\d{4}/\d\d/\d\d/?$|\?m=\d{8}$",  # a calendar's day lists only what its month does
    uploads=r"/wp-content/uploads/",
    articles=r"/\d{4}/\d\d/(\d\d/)?[^/?]+/?$|/(tag|category|author)/[^?]+$"
    r"|/(index\.php)?\?(p|page_id|attachment_id)=\d+(&c?page=\d+)?$",
    locate=_locate,
)
