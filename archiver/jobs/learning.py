"""Learning a site's template, as a task for a worker."""

from collections.abc import Mapping

from archiver.jobs.job import Job
from archiver.jobs.workers import Workers
from archiver.model.errors import ConversionError
from archiver.model.template import FEWEST_PAGES, SiteTemplate


def learn(
    workers: Workers, pages: Mapping[str, Job], previous: SiteTemplate | None = None
) -> SiteTemplate | None:
    """The template of the pages, start page first. If the worker crashes or times out, the previous one."""
    if len(pages) < FEWEST_PAGES:
        return previous
    future = workers.submit(_learn, {key: job.fit_for(workers) for key, job in pages.items()}, previous)
    try:
        return workers.result(future)
    except ConversionError:
        return previous


def _learn(pages: Mapping[str, Job], previous: SiteTemplate | None) -> SiteTemplate | None:
    from archiver.converters.readers.html.content.template.learning import learn_template

    try:
        return learn_template({key: job.source() for key, job in pages.items()}, previous)
    except (MemoryError, RecursionError, OSError):  # each page's own conversion reports what is wrong with it
        return previous
