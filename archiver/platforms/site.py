"""A platform's rules, applied to the URLs of one site."""

import re
from functools import lru_cache
from urllib.parse import unquote

from archiver.model import urls
from archiver.model.page import LinkKind
from archiver.platforms.platform import Installation, Platform

_ESCAPED_DELIMITER = re.compile(r"%(?=26|3[DFdf])")


class SiteRules:
    def __init__(self, platform: Platform, installation: Installation, site: str) -> None:
        self.platform = platform
        self.installation = installation
        self._site = site
        self._rewrites = platform.rewrites + installation.rewrites
        self._patterns = (
            (LinkKind.TOOL, platform.tools),
            (LinkKind.TOOL, installation.tools),
            (LinkKind.UPLOAD, platform.uploads),
            (LinkKind.ARTICLE, platform.articles),
            (LinkKind.ARTICLE, installation.articles),
        )

    def usual_url(self, url: str) -> str:
        """The spelling of a web URL that the platform's other links to the same page have."""
        if not self._rewrites or urls.site(url) != self._site:
            return url
        address = urls.from_path(url)
        for pattern, replacement in self._rewrites:
            address = re.sub(pattern, replacement, address)
        return urls.origin(url) + address

    def kind(self, url: str) -> LinkKind:
        """What a web URL leads to. The rules hold on subdomains too, where a wiki has its other languages."""
        return _kind(self._patterns, url)


@lru_cache(1 << 12)
def _kind(patterns: tuple[tuple[LinkKind, str], ...], url: str) -> LinkKind:
    # The "&" of a page named AT&T stays escaped, so that it is not taken for the start of a parameter.
    address = unquote(_ESCAPED_DELIMITER.sub("%25", urls.from_path(urls.clean(url))))
    return next(
        (kind for kind, pattern in patterns if pattern and re.search(pattern, address)), LinkKind.PLAIN
    )
