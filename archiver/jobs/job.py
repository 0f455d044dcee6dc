"""One conversion as a task for a worker. Only the worker imports the converters' libraries."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from archiver.jobs.workers import Workers, ahead
from archiver.model.blob import Blob
from archiver.model.page import Draft
from archiver.model.settings import ConvertOptions
from archiver.model.template import SiteTemplate

if TYPE_CHECKING:
    from archiver.converters.document import Source


@dataclass(frozen=True)
class Job:
    body: Blob
    format: str
    options: ConvertOptions
    url: str = ""
    name: str = ""
    content_type: str = ""
    scratch: Path | None = None
    template: SiteTemplate | None = None

    def submit(self, workers: Workers) -> Future[Draft]:
        return workers.submit(Job.run, self.fit_for(workers))

    def fit_for(self, workers: Workers) -> "Job":
        return self if workers.shares_disk else replace(self, body=Blob(self.body.read()), scratch=None)

    def source(self) -> "Source":
        from archiver.converters.document import Source

        return Source(
            self.body,
            self.url,
            self.name,
            self.content_type,
            self.options,
            self.scratch,
            template=self.template,
        )

    def run(self, helpers: Workers | None = None) -> Draft:
        """Convert in this process. A reader may hand parts of a long document to the `helpers`."""
        from archiver.converters.conversion import convert

        source = self.source()
        return convert(replace(source, map=_spread_over(helpers)) if helpers else source, self.format)


def _spread_over(workers: Workers) -> Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]:
    def spread(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        futures = (workers.submit(function, item) for item in items)
        return map(workers.result, ahead(futures, 2 * workers.count))

    return spread


def warm_up() -> None:
    """A task that has a worker load the HTML reader and the writer while the first page is on its way."""
    Job(Blob(b"<h1>Warm</h1><ul><li>up</ul>"), "html", ConvertOptions()).run()
