import tracemalloc

import archiver
from archiver import testing
from archiver.records import offline


def test_replaying_an_archive_does_not_hold_its_records_in_memory():
    router = archiver.Router()

    @router.fallback
    def large(page):
        return {"text": page.url * 10_000}

    saved = {f"https://example.com/{number:03}": [] for number in range(100)}
    testing.page("<p>", "https://example.com/")
    tracemalloc.start()
    try:
        results = offline.replay(router, saved, {}, lambda url: testing.page("<p>", url))
        whole = [url for url, result in results if result.records[0].data["text"] == url * 10_000]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert whole == list(saved)
    assert peak < 8_000_000  # the records take 23 MB
