"""Confluence Server and Data Center, and the HTML export of a space."""

from archiver.platforms.platform import Platform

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
    missing_links="a.createlink",
    rewrites=((r"[?&]src=(contextnav\w*|breadcrumbs[\w-]*|sidebar)$", ""), (r"\?preview=[^&]*$", "")),
)
