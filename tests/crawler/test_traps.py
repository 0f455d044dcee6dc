from collections import Counter

import pytest

from archiver.crawler.traps import Referrer, Traps
from tests.support.crawling import word


class Counters(Counter):
    def increment(self, name):
        self[name] += 1
        return self[name]

    def reset(self, name):
        self[name] = 0


def followed(path, text, bounded=False):
    """How many pages of a chain are followed, and why no more are. Each links to the next."""
    traps, streak = Traps(Counters(), bounded), 0
    for number in range(1, 1000):
        referrer = Referrer(f"https://a.test{path(number)}", streak, text=lambda n=number: text(n))
        cause, streak = traps.check(f"https://a.test{path(number + 1)}", referrer)
        if cause:
            return number, cause.partition(":")[0]
    return None


@pytest.mark.parametrize(
    ("path", "text", "end"),
    [
        (lambda n: "/a" * n, word, (3, "the path repeats a segment again and again")),
        (lambda n: "/" + "x" * 1000 * n, word, (3, "the URL has grown past 4000 characters")),
        ("/events?year={}".format, "No events in {}".format, (102, "an endless calendar")),
        ("/list?page={}".format, "Page {}".format, (302, "an endless list")),
        ("/step{}".format, "Step {}".format, (402, "an endless series")),
        ("/view?id={}".format, "Item {}".format, None),
        ("/events?year={}".format, word, None),
        ("/list?page={}".format, word, None),
    ],
)
def test_where_a_chain_of_links_ends(path, text, end):
    assert followed(path, text) == end


def test_a_depth_limit_lifts_the_rules_for_numbered_pages():
    assert followed("/list?page={}".format, "Page {}".format, bounded=True) is None
