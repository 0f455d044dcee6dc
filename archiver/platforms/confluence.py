"""Confluence Server and Data Center, and the HTML export of a space."""

from urllib.parse import quote

from archiver.model import urls
from archiver.platforms.platform import Installation, PageList, PageQuery, Platform

_API = "/rest/api/content"


def _locate(page: PageQuery) -> Installation:
    """A space stands for the site. Its page tree is loaded by script, so the API has to list the pages."""
    keys = page.values("meta[name=confluence-space-key], meta[name=ajs-space-key]", "content")
    if not keys or not page.values("meta[name=confluence-base-url]", "content"):  # an export has no API
        return Installation()
    context = page.values("meta[name=confluence-context-path]", "content")
    base, key = urls.origin(page.url) + "".join(context[:1]), quote(keys[0])
    folder = "spaces" if page.url.startswith(f"{base}/spaces/{key}/") else "display"
    return Installation(f"{base}/{folder}/{key}/", (f"{base}{_API}?spaceKey={key}&type=page&limit=100",))


def _read_json_list(data: object, url: str) -> PageList | None:
    match data:
        case {"results": list(results), "_links": dict(links)} if _API in url:
            base = url.partition(_API)[0]
            pages = [base + path for path in map(_page_path, results) if path]
            return PageList(pages, [f"{base}{links['next']}"] if links.get("next") else [])
    return None


def _page_path(result: object) -> str:
    match result:
        case {"_links": {"webui": str(path)}}:
            return path
    return ""


CONFLUENCE = Platform(
    "Confluence",
    evidence="body#com-atlassian-confluence, meta[name=confluence-base-url], div#main-content.wiki-content",
    content=("#title-text, #main-content, div.pageSection, #labels-section .label-list, #page-children",),
    chrome=".labels-edit-container, .no-labels-message",
    title="#title-text",
    author=".page-metadata .author",
    comments="#page-comments",
    login_required="form[name=loginform]",
    # Every `.action` is a tool, except those that show a page's current text or its attachments.
    tools=r"(?<!/viewpage)(?<!/viewpageattachments)(?<!/viewspace)(?<!/dashboard)(?<!/index)\.action\b"
    r"|/exportword|/display/~|/label/|/rest/|/plugins/servlet/"
    r"|[?&](pageVersion|showComments|showCommentArea|showChildren|replyToComment|focusedCommentId|sortBy)=",
    uploads=r"/download/attachments/",
    articles=r"/display/[^?]+$|/spaces/[^/]+/pages/\d+/[^?]*$|/viewpage\.action\?",
    ignored_links="a.createlink",
    rewrites=((r"[?&]src=(contextnav\w*|breadcrumbs[\w-]*|sidebar)$", ""), (r"\?preview=[^&]*$", "")),
    locate=_locate,
    read_json_list=_read_json_list,
)
