import os
from contextlib import closing
from functools import partial
from queue import SimpleQueue

from archiver.jobs.batches import Batches
from archiver.jobs.job import Job
from archiver.jobs.workers import LocalWorkers
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.settings import ConvertOptions


class Crashing(Job):
    def attempt(self):
        os._exit(9)


class CountingWorkers(LocalWorkers):
    def __init__(self):
        super().__init__(1)
        self.sizes = []

    def submit(self, function, jobs):
        self.sizes.append(len(jobs))
        return super().submit(function, jobs)


def job(text, format="html", kind=Job):
    return kind(Blob(text.encode()), format, ConvertOptions(), "http://site.test/page")


def converted(jobs):
    """Each job's text or error, and the number of jobs in each task."""
    arrivals, results = SimpleQueue(), [None] * len(jobs)
    with closing(CountingWorkers()) as workers:
        batches = Batches(workers, arrivals.put)
        for place, each in enumerate(jobs):
            batches.add(each, partial(results.__setitem__, place))
        while batches.under_way:
            batches.send()
            arrivals.get(timeout=60)()
    texts = [
        str(each) if isinstance(each, ConversionError) else each.text.read().decode() for each in results
    ]
    return texts, workers.sizes


def test_short_pages_share_a_task_and_all_else_goes_alone():
    long = "long " * 100_000 + "page"
    jobs = [job("<p>a"), job("<p>b"), job("c", "md"), job(f"<p>{long}"), job("<p>d"), job("<p>e")]
    assert converted(jobs) == (["a\n", "b\n", "c\n", long + "\n", "d\n", "e\n"], [2, 1, 1, 2])


def test_a_crash_costs_only_the_page_that_caused_it():
    jobs = [job("<p>a"), job("<p>b", kind=Crashing), job("<p>c")]
    assert converted(jobs) == (["a\n", "the process that was converting it crashed", "c\n"], [3, 1, 1, 1])


def test_a_page_that_is_refused_leaves_its_task_whole():
    texts, sizes = converted([job("<div>" * 5000), job("<p>a")])
    assert "deep" in texts[0]
    assert (texts[1], sizes) == ("a\n", [2])
