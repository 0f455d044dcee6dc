"""Recognises the platform that wrote a page."""

from archiver.converters.readers.html.index import Index
from archiver.platforms import PLATFORMS, Platform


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
