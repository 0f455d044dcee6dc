"""Offering a page's links and images to the frontier."""

from functools import cache

from archiver import urls
from archiver.crawler.admission import Admission
from archiver.crawler.frontier import Entry, Frontier
from archiver.crawler.traps import Referrer
from archiver.page import Link
from archiver.pipeline.crawl.outcome import Outcome
from archiver.store.blobs import Blobs, Outline
from archiver.store.pages import Version


class Follower:
    def __init__(self, admission: Admission, frontier: Frontier, blobs: Blobs, links: bool, images: bool):
        self._admission = admission
        self._frontier = frontier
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
            lambda: next(self._blobs.text(version.draft), ""),
            cache(lambda: self._repeats_parent(entry, version)),
        )
        if chosen is None:
            for link in outline.links:
                self._admission.follow(link, entry.depth + 1, referrer)
        else:
            on_page = {link.url: link for link in outline.links}
            for url, tag in chosen:
                self._admission.follow(on_page.get(url, Link(url)), entry.depth + 1, referrer, tags=tag)

    def images(self, entry: Entry, outline: Outline) -> None:
        for url in filter(urls.is_web, outline.images) if self._follows_images else ():
            self._admission.follow(Link(url), entry.depth + 1, Referrer(urls.clean(entry.url)), "image")

    def _repeats_parent(self, entry: Entry, version: Version) -> bool:
        above = urls.key(entry.referrer).rpartition("/")[0] if entry.referrer else ""
        if not (above and entry.key.rpartition("/")[0].startswith(above + "/")):
            return False
        parent = self._frontier.get(urls.key(entry.referrer))
        theirs = Outcome.load(parent.outcome).version if parent and parent.outcome else None
        return bool(theirs and theirs.original == version.original)
