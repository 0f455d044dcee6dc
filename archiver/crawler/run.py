"""What the state remembers about the latest run."""

import hashlib
import json
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Literal

from archiver.crawler.frontier import Entry
from archiver.model import urls
from archiver.model.settings import Settings
from archiver.store import database
from archiver.store.pages import StoredPage

Phase = Literal["starts", "links", "saved"]  # "saved": asking for the saved URLs that no link led to
Stop = Literal["", "interrupt", "max-pages", "max-time", "handler", "login", "no-start"]

# A run resumes only if these are as they were.
_DEFINING = (
    *("single", "subdomains", "no_scope", "max_depth", "include", "exclude", "types", "exclude_types"),
    *("attachments", "images", "sitemap", "prefer", "ignore_robots", "render"),
)


@dataclass
class Run:
    number: int = 0
    signature: str = ""
    starts: str = ""  # stands for the start URLs
    is_single: bool = False
    phase: Phase = "starts"
    finished: bool = False
    stopped: Stop = ""
    starts_answered: int = 0
    starts_failed: int = 0
    first_failure: str = ""  # of a start URL
    areas: list[str] = field(default_factory=list)  # the scope, as URLs
    start_marks: list[str] = field(default_factory=list)  # "noindex" and "nofollow", if a start page has them
    pruned: int = 0
    gone_and_pruned: int = 0  # those of them that this run found gone

    @classmethod
    def latest(cls, state: Connection) -> "Run":
        return cls(**database.fact(state, "run") or {})

    def save(self, state: Connection) -> None:
        database.set_fact(state, "run", vars(self))

    def reach(self, page: StoredPage, entry: Entry) -> StoredPage:
        """Note on the page that this run has come to it."""
        # Other start URLs may bring a page nearer, but say nothing of how far it is from the earlier ones.
        is_nearer = entry.depth < page.depth and not self.is_single
        if not page.id or page.starts == self.starts or is_nearer or not (page.starts or self.is_single):
            page.depth, page.starts = entry.depth, self.starts
        if page.run != self.number:
            page.run, page.change = self.number, "unchanged"
        page.tags = entry.tags.split()
        return page

    def next(self, settings: Settings, *also_defining: str) -> "Run":
        """This run, if the settings resume it, or else a new one."""
        starts = _digest(sorted(map(urls.key, settings.urls)))
        signature = _digest([starts, *(getattr(settings, name) for name in _DEFINING), *also_defining])
        if signature == self.signature and not self.finished and self.stopped not in ("login", "no-start"):
            self.stopped = ""
            return self
        return Run(self.number + 1, signature, starts, settings.single)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
