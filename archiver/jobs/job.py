"""One conversion as a task for a worker. Only the worker imports the converters' libraries."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from archiver.jobs.parts import Parts, PartsNeeded, run_part, slow_map
from archiver.jobs.workers import Workers, ahead
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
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
    requires_ocr: bool = False  # the saved copy may hold text that a conversion without OCR would lose
    part_results: list[Blob] | None = None

    def submit(self, workers: Workers) -> Future[Draft | Parts]:
        return workers.submit(Job.attempt, self.fit_for(workers))

    def result(self, future: Future[Draft | Parts], workers: Workers) -> Draft:
        """Wait for the submitted job, and see its parts through if it has any."""
        result = workers.result(future)
        if isinstance(result, Parts):
            task = partial(run_part, result, scratch=self.scratch if workers.shares_disk else None)
            job = replace(self, part_results=list(_spread_over(workers)(task, range(result.count))))
            return job.result(job.submit(workers), workers)
        return result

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

        spread = _spread_over(helpers) if helpers else map
        return convert(replace(self.source(), map=spread, slow_map=spread), self.format)

    def attempt(self) -> Draft | Parts:
        """Convert in a worker, or return the parts that must be run first."""
        from archiver.converters.conversion import convert

        try:
            draft = convert(replace(self.source(), slow_map=slow_map(self.part_results)), self.format)
        except PartsNeeded as needed:
            return needed.parts
        if self.requires_ocr and draft.signals.lacks_ocr:
            raise ConversionError("; ".join(draft.warnings), "partial")
        return draft


def _spread_over(workers: Workers) -> Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]:
    def spread(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        futures = (workers.submit(function, item) for item in items)
        return map(workers.result, ahead(futures, 2 * workers.count))

    return spread


def warm_up() -> None:
    """A task that has a worker load the HTML reader and the writer while the first page is on its way."""
    Job(Blob(b"<h1>Warm</h1><ul><li>up</ul>"), "html", ConvertOptions()).run()
