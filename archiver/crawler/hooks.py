"""What a program can put into a run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

from archiver.crawler.observer import Observer
from archiver.fetch.network import CustomFetcher
from archiver.model.crawl import Entry, HandlerRequests
from archiver.model.page import Link
from archiver.model.saved import Revision

Score: TypeAlias = Callable[[Link], float]  # the highest goes first


class Handlers(Protocol):
    """Takes records from pages."""

    signature: str  # a run resumes only if this is as it was

    def handle(self, entry: Entry, revision: Revision, run: int) -> HandlerRequests: ...

    def take_new_values(self) -> Sequence[Any]:
        """What has been yielded since the last call."""

    def publish(self) -> None:
        """Write the records' files."""


@dataclass(frozen=True)
class Hooks:
    observer: Observer = field(default_factory=Observer)
    score: Score | None = None
    fetcher: CustomFetcher | None = None
    handlers: Handlers | None = None
