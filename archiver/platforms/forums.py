"""Forums. A link to one post gives its topic's page again, so it counts as a tool."""

from archiver.platforms.platform import Platform

# As served to a client that runs no scripts.
DISCOURSE = Platform(
    "Discourse",
    generator="discourse",
    content=("#topic-title, .crawler-post .creator, .crawler-post time.post-time, .crawler-post .post",),
    title="#topic-title h1",
    author=".crawler-post .creator [itemprop=name]",
    date=".crawler-post time.post-time",
    is_forum=True,
    tools=r"/u/|/(login|signup|search|badges|top|new|unread)($|\?)|/l/(top|new|unread|hot)\b|\.(rss|json)($|\?)"
    r"|/t/[^/]+/\d+/(\d+|print|last)($|\?)|/(raw|p)/\d|[?&](order|ascending|period)=",
    uploads=r"/uploads/",
    articles=r"/t/[^/]+/\d+(\?page=\d+)?$",
    rewrites=((r"(/t/[^?]+)\?u=[^&]*$", r"\1"),),
)

PHPBB = Platform(
    "phpBB",
    evidence="body#phpbb",
    content=("h2.topic-title, div.postbody",),
    chrome="ul.post-buttons, ul.profile-icons, div.signature, .sr-only",
    title="h2.topic-title",
    author="div.postbody p.author .username, div.postbody p.author .username-coloured",
    date="div.postbody p.author time",
    is_forum=True,
    login_required="form#login",
    tools=r"/(posting|ucp|mcp|memberlist|search|report|viewonline|cron|feed|faq)\.php|/adm/"
    r"|/app\.php/(help|user|feed|cron|post)\b"
    r"|/viewtopic\.php\?(.*&)?p=|[?&](view|hash|mark|watch|unwatch|bookmark|hilit|sk|sd|st)=",
    uploads=r"/download/file\.php\?id=",
    articles=r"/view(topic|forum)\.php\?",
    rewrites=((r"(/viewtopic\.php\?)f=\d+&(?=t=)", r"\1"), (r"&start=0(?=&|$)", "")),
)

XENFORO = Platform(
    "XenForo",
    evidence="html#XF, html#XenForo",
    content=("h1.p-title-value, article.message--post, article.message--article",),
    chrome=""".message-signature, .message-actionBar, .message-userExtras, .message-avatar, .reactionsBar,
        .message-userTitle, .message-userBanner, .message-attribution-opposite, .bbCodeBlock-expandLink""",
    title="h1.p-title-value",
    author="article.message--post .message-name",
    date="article.message--post .message-attribution time",
    is_forum=True,
    login_required="body[data-template=login]",
    tools=r"[/?](posts|goto|members|account|conversations|direct-messages|login|logout|register|lost-password"
    r"|search|whats-new|find-new|find-threads|watched|online|misc)/|/admin\.php|/index\.rss"
    r"|[/?](threads|forums)/([^/]*\d|-)/(?!page-\d+$)[a-z]|[?&](order|direction|prefix_id)=",
    uploads=r"[/?]attachments/",
    articles=r"[/?](threads|forums)/[^/]+/(page-\d+)?$",
    rewrites=((r"([/?]threads/[^/]+/)unread$", r"\1"),),  # as a member's list links to a thread
)
