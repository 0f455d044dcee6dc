"""Offering a page's links and images to the frontier."""

from archiver.crawler.admission import Admission
from archiver.crawler.frontier import Entry
from archiver.crawler.traps import Referrer
from archiver.model import urls
from archiver.model.page import Link
from archiver.store.blobs import Blobs, Outline
from archiver.store.pages import Version


class Follower:
    def __init__(self, admission: Admission, blobs: Blobs, links: bool, images: bool):
        self._admission = admission
        self._blobs = blobs
        self._follows_links = links
        self._follows_images = images

    def links(
        self, entry: Entry, version: Version, outline: Outline, chosen: list[tuple[str, str]] | None = None
    ) -> None:
        """Follow the page's links, or else the URLs that its handlers have chosen, with their tags."""
        if not self._follows_links:
            return
        referrer = Referrer(
            urls.clean(entry.url),
            entry.streak,
            outline.links,
            lambda: self._blobs.opening(version.draft),
        )
        if chosen is None:
            for link in outline.links:
                self._admission.follow(link, entry.depth + 1, referrer)
        else:
            on_page = {link.url: link for link in outline.links}
            for url, tag in chosen:
                self._admission.follow(on_page.get(url, Link(url)), entry.depth + 1, referrer, tags=tag)

    def in_place_of(self, entry: Entry, url: str) -> None:
        self._admission.follow(Link(url), entry.depth, Referrer(entry.referrer or url))

    def images(self, entry: Entry, outline: Outline) -> None:
        for url in filter(urls.is_web, outline.images) if self._follows_images else ():
            self._admission.follow(Link(url), entry.depth + 1, Referrer(urls.clean(entry.url)), "image")
