"""The wikis of Gitea, of its fork Forgejo, and of GitLab."""

import re
from collections.abc import Callable

from archiver.platforms.platform import Installation, PageQuery, Platform


def _wiki_at(pattern: str, page_list: str) -> Callable[[PageQuery], Installation]:
    """A `locate` function for wikis whose own URL matches the pattern, and has its list at that suffix."""

    def locate(page: PageQuery) -> Installation:
        match = re.match(rf"{pattern}(?=$|[/?])", page.url)
        return Installation(match[0] + "/", (match[0] + page_list,)) if match else Installation()

    return locate


GITEA = Platform(
    "Gitea wiki",
    evidence="div.repository.wiki",
    content=(".wiki-content-main", ".repository.wiki .segment.markup"),
    tools=r"[?&](action|lang)=|/wiki/(_pages|_new|commit/)|/(_edit|_revision)$|/user/(login|sign_up)",
    uploads=r"/wiki/raw/",
    articles=r"/wiki/[^?]+$",
    locate=_wiki_at(r"https?://[^/]+(/[^/?]+){2,}?/wiki", "/?action=_pages"),
    listed=".wiki-pages-list a, .wiki.pages table a",
)

GITLAB = Platform(
    "GitLab wiki",
    evidence="body[data-page*=:wikis:]",
    content=(".js-wiki-page-content, .wiki-page-details .md",),
    tools=r"/-/wikis/(pages|templates|git_access|new)($|\?)|/-/wikis/.+/(edit|history|diff|raw)($|\?)"
    r"|[?&](version_id|view|edit|random_title|redirect_limit_reached)=",
    uploads=r"/-/wikis/uploads/",
    articles=r"/-/wikis/[^?]+$",
    locate=_wiki_at(r".+?/-/wikis", "/pages"),
    listed=".wiki-pages-list a",
    more_lists=lambda page: page.links(".gl-pagination a[rel=next]"),
)
