"""Recognises the platform that wrote a page, and reads what it says of the site."""

from archiver.converters.readers.html.index import Index
from archiver.converters.readers.html.parsing import parse
from archiver.model import urls
from archiver.platforms import PLATFORMS, Platform
from archiver.platforms.platform import PageList
from archiver.platforms.site import SiteRules


def detect_platform(page: Index) -> Platform | None:
    metas = (meta for meta in page.by_tag("meta") if meta.get("name", "").lower() == "generator")
    generator = " ".join(meta.get("content", "") for meta in metas).lower()
    title = "" if page.had("script", "link") else page.root.findtext("head/title", "")
    for platform in PLATFORMS:
        if (
            (platform.generator and platform.generator in generator)
            or page.select(platform.evidence)
            or title.startswith(platform.title_prefixes)
        ):
            return platform
    return None


def site_rules(page: Index, platform: Platform | None, url: str) -> SiteRules | None:
    """The rules for the links of a page from the web, if its platform is known."""
    if not platform or not urls.is_web(url):
        return None
    return SiteRules(platform, platform.locate(_Query(page, url)), urls.site(url))


def read_page_list(data: bytes, content_type: str, url: str) -> PageList | None:
    """The pages in a platform's list of pages, and the URLs where it goes on. None if it is no such list."""
    page = Index(parse(data, content_type, url))
    if not (platform := detect_platform(page)) or not platform.listed:
        return None
    query = _Query(page, url)
    return PageList(query.links(platform.listed), platform.more_lists(query))


class _Query:
    def __init__(self, page: Index, url: str) -> None:
        self._page = page
        self.url = url

    def values(self, selectors: str, attribute: str) -> list[str]:
        return [value for node in self._page.select(selectors) if (value := node.get(attribute))]

    def links(self, selectors: str) -> list[str]:
        resolved = (urls.resolve(href, self.url) for href in self.values(selectors, "href"))
        return [urls.requestable(url) for url in resolved if url and urls.is_web(url)]
