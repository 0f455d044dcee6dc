"""Drupal 7 and later. Themes differ too much for selectors to find the content."""

from archiver.platforms.platform import Platform

DRUPAL = Platform(
    "Drupal",
    generator="drupal",
    evidence="script[data-drupal-selector], link[href*=/sites/default/files/css/]",
    chrome="#toolbar-administration, .contextual, ul.tabs.primary, form.comment-form",
    author=".node__submitted .username, .node__meta .username",
    comments="section.comment-wrapper, section.field--type-comment, div#comments",
    tools=r"(/|[?&]q=)((node|media|user|comment|taxonomy/term)/\d+/"
    r"(edit|delete|revisions|translations|layout|outline|track|contact|approve|feed)\b"
    r"|node/add\b|comment/(reply/|\d+$)|user/(login|logout|register|password)\b|flag/(un)?flag/"
    r"|book/export/|print(pdf|mail)?/\d|search/(node|user)\b|rss\.xml)"
    r"|[?&](destination|_format|_wrapper_format)=|[?&]order=[^&]*&sort=|[?&]sort=[^&]*&order=",
    uploads=r"/sites/[^/]+/files/|/system/files/",
    rewrites=((r"\?page=0$", ""),),
)
