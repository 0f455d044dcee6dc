import gzip
import threading
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

import archiver
from tests.support.crawling import page, word
from tests.support.server import Reply, Site, cut, drip, drop, endless, hang, redirect


def in_turn(*answers):
    """Gives each answer once, and the last from then on."""
    waiting = list(answers)

    def answer(seen):
        chosen = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return chosen(seen) if callable(chosen) else chosen

    return answer


def gaps(site):
    return [later.time - earlier.time for earlier, later in pairwise(site.requests)]


def test_robots_txt_is_obeyed_with_wildcards_and_on_each_hop(serve):
    rules = "\ufeffUser-agent: Archiver/1.0\nDisallow: /*.tmp$\nDisallow: /no\nAllow: /no/yes"
    rules += "\n\nUser-agent: archive\nUser-agent: *\nDisallow: /"
    links = ["a.tmp", "a.tmp.html", "no/x", "no/yes", "hop"]
    mirror = serve(
        {"/robots.txt": rules, "/": page("Home", *links), "/hop": redirect("/no/y")},
        lambda seen: page(seen.path),
    )
    assert mirror.crawl().hints == ["3 URLs are forbidden by robots.txt: --ignore-robots"]
    assert (mirror.requested, mirror.errors) == (["/", "/a.tmp.html", "/hop", "/no/yes"], [])
    mirror.crawl(ignore_robots=True)
    assert len(mirror.saved) == 6 and "/robots.txt" not in mirror.site.paths


@pytest.mark.parametrize(
    ("answer", "kind"),
    [("User-agent: *\nDisallow: /", "robots"), (Reply(status=503), "http"), (drop, "network")],
)
def test_a_start_url_is_refused_under_the_real_cause(serve, answer, kind):
    mirror = serve({"/robots.txt": answer, "/": page("Home")})
    with pytest.raises(archiver.ArchiverError):
        mirror.crawl()
    assert (mirror.requested, mirror.errors) == ([], [("/", kind)])


@pytest.mark.parametrize(
    ("robots", "delay_ms"), [(Reply(status=403), 200), ("User-agent: *\nCrawl-delay: 0.2", 10)]
)
def test_requests_to_a_host_keep_their_gap(serve, robots, delay_ms):
    mirror = serve({"/robots.txt": robots, "/": page("Home", *"abcd")}, lambda seen: page(seen.path))
    mirror.crawl(delay_ms=delay_ms)
    # Measured over several gaps, since a busy machine can make the server see one of them late.
    assert len(gaps(mirror.site)) == 5 and sum(gaps(mirror.site)[1:]) > 0.7


def test_no_more_requests_are_in_flight_than_asked_for(serve):
    together, in_flight, peaks = threading.Barrier(3, timeout=20), set(), []

    def answer(seen):
        in_flight.add(seen.path)
        peaks.append(len(in_flight))
        together.wait()
        in_flight.remove(seen.path)
        return page(seen.path)

    mirror = serve({"/": page("Home", *"abcdefghi")}, answer)
    mirror.crawl(concurrency=3, ignore_robots=True)
    assert (max(peaks), len(mirror.saved)) == (3, 10)


def test_passing_failures_are_retried_and_a_404_is_not(serve):
    flaky = {
        "/dropped": in_turn(cut, page("Dropped")),
        "/busy": in_turn(Reply(status=500), Reply(status=408), page("Busy")),
        "/broken": Reply(status=502),
    }
    mirror = serve(flaky | {"/": page("Home", *flaky, "missing")})
    mirror.crawl(retries=2)
    assert mirror.requested == ["/", *["/broken"] * 3, *["/busy"] * 3, *["/dropped"] * 2, "/missing"]
    assert mirror.errors == [("/broken", "http"), ("/missing", "http")]
    first, second, third = (seen.time for seen in mirror.site.requests if seen.path == "/broken")
    assert second - first > 0.39 and third - second > 0.79


@pytest.mark.parametrize("header", [lambda: "2", lambda: formatdate(time.time() + 3, usegmt=True)])
def test_retry_after_pauses_that_host_alone(serve, header):
    slow = in_turn(lambda _: Reply(status=429, headers={"Retry-After": header()}), page("Slow"))
    mirror = serve({"/": slow})
    with Site({"/": page("Other")}) as other:
        mirror.crawl("/", other.url("/"), retries=1)
    assert gaps(mirror.site)[-1] > 1.9
    assert other.requests[-1].time < mirror.site.requests[-1].time


def test_a_host_that_asks_for_hours_is_given_up_on(serve):
    mirror = serve({"/": Reply(status=503, headers={"Retry-After": "21600"})})
    with pytest.raises(archiver.ArchiverError, match="asks for a pause of 360 minutes"):
        mirror.crawl(retries=3)
    assert mirror.requested == ["/"]


def test_silent_hosts_do_not_hold_up_the_others(serve):
    """Each silent host answers only once all the live ones have been served."""
    served, all_served = set(), threading.Event()

    def answer(seen):
        if "silent" in seen.url:
            return Reply(status=502 if all_served.wait(30) else 403)
        served.add(seen.url)
        if len(served) == 75:
            all_served.set()
        return page(seen.url)

    mirror = serve({}, answer)
    starts = [
        f"http://{kind}{host}.test/{path}"
        for kind in ("silent", "live")
        for host in range(25)
        for path in "ab"
    ]
    summary = mirror.crawl(*starts, single=True, proxy=mirror.site.url(""))
    assert (summary.saved, summary.failed) == (50, 50)
    assert {error["status_code"] for error in mirror.log} == {502}


def test_a_site_is_crawled_while_another_keeps_its_start_page_waiting(serve):
    reached = threading.Event()
    pages = {
        "http://slow.test/": lambda _: page(f"Waited: {reached.wait(30)}", "//quick.test/d/2"),
        "/d": redirect("/d/"),
        "/d/": page("Quick", "1", "/outside"),
        "/d/1": page("One", "2"),
        "/d/2": lambda _: reached.set() or page("Two"),
    }
    mirror = serve(pages)
    mirror.crawl("http://slow.test/", "http://quick.test/d", proxy=mirror.site.url(""))
    assert [(row["title"], row["depth"]) for row in mirror.rows.values()] == [
        ("Quick", 0),
        ("One", 1),
        ("Two", 1),
        ("Waited: True", 0),
    ]
    assert "/outside" not in mirror.requested


def test_a_slow_page_does_not_hold_up_the_rest_of_its_site(serve):
    links, rest_served = [word(number) for number in range(100)], threading.Event()

    def answer(seen):
        if seen.path == "/" + links[-1]:
            rest_served.set()
        return page(seen.path)

    mirror = serve(
        {"/": page("Home", "slow", *links), "/slow": lambda _: page(f"Waited: {rest_served.wait(30)}")},
        answer,
    )
    mirror.crawl(concurrency=2)
    assert mirror.rows["/slow"]["title"] == "Waited: True"


def test_each_limit_costs_one_page(serve):
    swelling = Reply(gzip.compress(bytes(20_000_000)), headers={"Content-Encoding": "gzip"})
    bad = {
        "/endless": (endless, "too_large"),
        "/swelling": (swelling, "too_large"),
        "/drip": (drip, "timeout"),
        "/hang": (hang, "timeout"),
        "/cut": (cut, "network"),
        "/self": (redirect("/self"), "redirect"),
        "/ping": (redirect("/pong"), "redirect"),
        "/far0": (redirect("/far1"), "redirect"),
        "/ftp": (redirect("ftp://127.0.0.1/"), "redirect"),
    }
    pages = {path: answer for path, (answer, _) in bad.items()}
    pages |= {f"/far{hop}": redirect(f"/far{hop + 1}") for hop in range(30)}
    mirror = serve(
        pages | {"/": page("Home", *bad, "fine"), "/pong": redirect("/ping"), "/fine": page("Fine")}
    )
    mirror.crawl(max_size="1MB", timeout=1)
    assert (mirror.saved, mirror.aliases) == (["/", "/fine"], {})
    assert sorted(mirror.errors) == sorted((path, kind) for path, (_, kind) in bad.items())


def test_two_linked_pages_that_redirect_to_each_other_are_a_loop(serve):
    mirror = serve({"/": page("Home", "a", "b"), "/a": redirect("/b"), "/b": redirect("/a")})
    mirror.crawl()
    assert [kind for _, kind in mirror.errors] == ["redirect"]


def test_a_detour_that_sets_a_cookie_is_no_loop(serve):
    mirror = serve(
        {
            "/": lambda seen: page("Home") if "cookie" in seen.headers else redirect("/stamp"),
            "/stamp": Reply(status=302, headers={"Location": "/", "Set-Cookie": "seen=1"}),
        }
    )
    mirror.crawl()
    assert (mirror.saved, mirror.errors) == (["/"], [])


def test_an_empty_shell_is_logged_and_not_saved(serve):
    shell = '<title>App</title><div id="root"></div><script src="app.js"></script>'
    mirror = serve({"/": page("Home", "app"), "/app": shell})
    assert mirror.crawl().hints == ["1 page is empty without JavaScript: --render auto"]
    assert (mirror.saved, mirror.errors) == (["/"], [("/app", "needs_render")])
