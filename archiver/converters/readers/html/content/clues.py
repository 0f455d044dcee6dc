"""Tags, class names and phrases that mark a site's frame (menus, header, footer) or a kind of content."""

import re

from archiver.converters.readers.html.metadata.names import BY, CJK_BY

LANDMARKS = {"navigation": "nav", "banner": "header", "contentinfo": "footer", "complementary": "aside"}

# Words of a class or id. These mark a box as frame when it is mostly links...
NAVIGATION = frozenset(
    "nav navbar navigation navheader navfooter topnav sidenav subnav mainnav navlinks menu menubar mainmenu "
    "submenu sidebar breadcrumb breadcrumbs crumbs pager pagination share sharing social skip "
    "masthead footer toolbar".split()
)
# ...these even when it is not...
ALWAYS_NAVIGATION = frozenset({"navheader", "navfooter", "navbar", "breadcrumb", "breadcrumbs"})
# ...and these when it stands above the headline.
TOP = frozenset({"header", "masthead", "topbar", "tagline"})
# These mark a box as frame when it stands outside `main`.
OUTSIDE_MAIN = NAVIGATION | frozenset(
    "header <dialog dialog modal popup drawer cookie consent promo announcement newsletter".split()
)
NOTES = frozenset({"footnote", "footnotes", "endnotes"})

# What a manual's page does not have, and a blog's or a shop's does.
CLUTTER = frozenset(
    "<form <aside share sharing social related recommended comment comments newsletter subscribe author "
    "cta promo widget sidebar product ad ads advert testimonial".split()
)

CONSENT_TOOL = re.compile(
    r"(?:onetrust|CybotCookiebot|cky|didomi|usercentrics|cmplz|osano|iubenda|qc-cmp2)-?"
    r"(?:consent|dialog|modal|host|root|cookiebanner|cm-|cs-|container)",
    re.IGNORECASE,
)
COOKIE_NOTICE = re.compile(
    r"cookies?.?(?:banner|bar|notice|consent|popup|law|dialog|message)|consent.?(?:banner|manager)",
    re.IGNORECASE,
)
# Where nothing is named, a notice, a footer and a box of links are known by how they begin.
COOKIE_WORDING = re.compile(
    r"\b(?:uses?|verwende[nt]|nutz(?:en|t)|utili[sz]\w+|usa\w*|gebruik\w*) (?:\w+ ){0,2}cookies"
    r"|(?:cookie|クッキー).{0,12}(?:使用|利用)",
    re.IGNORECASE,
)
COPYRIGHT = re.compile(r"©|(?:copyright|\(c\)) (?:©|\(c\)|\d{4})", re.IGNORECASE)
LINK_BOX_TITLE = re.compile(
    r"(?:(?:related|similar) (?:articles|posts|stories|news|products|threads)|you (?:may|might) also like"
    r"|follow us|(?:ähnliche|verwandte) (?:artikel|beiträge|produkte)|articles similaires"
    r"|artículos relacionados|関連記事|関連商品):?",
    re.IGNORECASE,
)
# Right beside a headline, these head the content of a home page.
SIDEBAR_TITLE = re.compile(
    r"(?:(?:recent|popular|latest|more) (?:articles|posts|stories|news)|most (?:read|popular)|popular|related"
    r"|categories|archives?|(?:weitere|neueste) (?:artikel|beiträge)|meistgelesen|kategorien|archiv"
    r"|articles récents|catégories|categorías|人気記事|最新記事|カテゴリー?|アーカイブ):?",
    re.IGNORECASE,
)

BYLINE = re.compile(rf"(?i:{BY}) [A-ZÀ-Þ]|{CJK_BY}")
PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?(?:[€円]|kr|zł)")
SPECIFICATIONS = re.compile(r"(?<![a-z])(?:specs|specifications?)(?![a-z])", re.IGNORECASE)
SCREEN_VARIANT = re.compile(
    r"mobile|desktop|tablet|clone|duplicate|ssr-variant|d-none|:hidden|hid(?:den|e)-|visible-", re.IGNORECASE
)
TAB_PANEL = re.compile(r"tab.?(?:pane|content|item)", re.IGNORECASE)
UNSEEN = re.compile(r"is-(?:hidden|undisplayed|ariahidden)|sr-only|visually-?hidden|screen-reader")

_STEP = "next|prev(?:ious)?|up|home|top|back|contents|index|table of contents|back to top"
PAGER = re.compile(
    rf"\W*+(?:(?:{_STEP})\b\W*+){{2,12}}$|(?:Next|Previous|Up): .{{0,300}}(?:Up: |\[Contents\])",
    re.IGNORECASE,
)

# For a site's template. Words of a name that mark an insert, even among the content...
INSERTS = frozenset(
    "<nav share sharing social related recommended newsletter subscribe promo ad ads advert advertisement "
    "breadcrumb breadcrumbs pagination pager cookie consent feedback".split()
)
# ...and those that mark frame outside it.
FRAME = INSERTS | OUTSIDE_MAIN | {"<aside", "<footer", "<header", "<form", "widget", "cta"}
WARNINGS = frozenset("warning caution danger admonition alert callout deprecated important".split())
WARNING = re.compile(
    r"\W*(?:warning|caution|danger|important|attention|note|warnung|achtung|hinweis|advertencia|注意|警告)\s*(?:[:!.：！–—-]|$)",
    re.IGNORECASE,
)
DOWNLOAD = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|csv|epub|zip|gz)(?:$|[?#])", re.IGNORECASE)
