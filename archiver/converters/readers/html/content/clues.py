"""The tags, names and phrases by which rules know a site's frame."""

import re

LANDMARKS = {"navigation": "nav", "banner": "header", "contentinfo": "footer", "complementary": "aside"}

# Words of a class or id. These mark a box as frame when it is mostly links, or stands outside `main`...
NAVIGATION = frozenset(
    "nav navbar navigation navheader navfooter topnav sidenav subnav mainnav navlinks menu menubar mainmenu "
    "submenu sidebar breadcrumb breadcrumbs crumbs pager pagination share sharing social skip "
    "header masthead footer toolbar".split()
)
# ...these even when it is not...
ALWAYS_NAVIGATION = frozenset({"navheader", "navfooter", "navbar", "breadcrumb", "breadcrumbs"})
# ...and these when it stands above the headline.
TOP = frozenset({"header", "masthead", "topbar", "tagline"})
# These mark a box as frame when it stands outside `main`.
OVERLAYS = frozenset("<dialog dialog modal popup drawer cookie consent promo announcement newsletter".split())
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

_STEP = "next|prev(?:ious)?|up|home|top|back|contents|index|table of contents|back to top"
PAGE_TURNER = re.compile(
    rf"\W*+(?:(?:{_STEP})\b\W*+){{2,12}}$|(?:Next|Previous|Up): .{{0,300}}(?:Up: |\[Contents\])",
    re.IGNORECASE,
)
