"""A slow document is converted in parts, each a task with its own time limit."""

import os
import pickle
from contextlib import closing
from queue import SimpleQueue

import pytest

from archiver.jobs.batches import Batches
from archiver.jobs.job import Job
from archiver.jobs.parts import Parts, run_part, slow_map
from archiver.jobs.workers import LocalWorkers
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from archiver.model.settings import ConvertOptions
from tests.support.pdfs import Pdf

PAGES = 4


class CountingWorkers(LocalWorkers):
    def __init__(self, failing=None):
        super().__init__(1)
        self.parts, self._failing = [], failing

    def submit(self, function, *arguments):
        if getattr(function, "func", function) is run_part:
            self.parts.append(number := next(each for each in arguments if isinstance(each, int)))
            if number == self._failing:
                return super().submit(os._exit, 9)
        return super().submit(function, *arguments)


def scanned_job(scratch):
    """In a language that no engine reads, which is quicker."""
    pdf = Pdf()
    pdf.file.delete_page(0)
    for number in range(PAGES):
        typed = Pdf().line(20, f"This is the text of page {number}.", x=10).page
        page = pdf.file.new_page(width=200, height=40)
        page.insert_image(page.rect, pixmap=typed.get_pixmap(dpi=200, clip=page.rect))
    return Job(Blob(pdf.data), "pdf", ConvertOptions(ocr_language="xyz"), name="a.pdf", scratch=scratch)


def through_batches(job, workers):
    arrivals, results = SimpleQueue(), []
    batches = Batches(workers, arrivals.put)
    batches.add(job, results.append)
    while batches.under_way:
        batches.send()
        arrivals.get(timeout=300)()
    [result] = results
    return result


def test_a_scan_of_a_few_pages_is_spread_and_gives_the_same_text(tmp_path):
    job = scanned_job(tmp_path)
    whole = job.run()
    assert len(whole.assets) == PAGES
    with closing(CountingWorkers()) as workers:
        assert job.result(job.submit(workers), workers) == whole
        assert through_batches(job, workers).text == whole.text
    assert workers.parts == [*range(PAGES)] * 2
    assert list(tmp_path.iterdir()) == []


def test_a_part_that_crashes_fails_its_document(tmp_path):
    with closing(CountingWorkers(failing=0)) as workers:
        error = through_batches(scanned_job(tmp_path), workers)
    assert (type(error), str(error)) == (ConversionError, "the process that was converting it crashed")


def test_an_error_in_a_part_is_raised_within_the_conversion():
    result = run_part(Parts(pickle.dumps((int, ["x"])), 1), 0, None)
    with pytest.raises(ValueError, match="invalid literal"):
        list(slow_map([result])(int, ["x"]))
