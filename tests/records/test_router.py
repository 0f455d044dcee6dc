from dataclasses import dataclass
from datetime import date

import pytest

from archiver import testing
from archiver.model.errors import UsageError
from archiver.records.router import Router


def names(router, url, *tags):
    return [record.data["by"] for record in router.handle(testing.page("", url), tags).records]


def test_a_page_goes_by_its_tags_else_its_path_else_to_the_fallback():
    router = Router()
    router.on("listing", path=["/catalog/*", "/find?q=*"])(lambda page: {"by": page.tag})
    router.on("product")(lambda page: {"by": page.tag})
    router.on("offer", path="/café/*")(lambda page: {"by": page.tag})
    assert not router.handles("https://example.test/about", [""])
    router.fallback(lambda page: {"by": "fallback"})
    assert names(router, "/catalog/a", "", "offer", "product") == ["product", "offer"]
    assert names(router, "/catalog/a/b", "") == names(router, "/find?q=tea") == ["listing"]
    assert names(router, "/café/a") == ["offer"]
    assert names(router, "/about") == ["fallback"]


def test_a_handler_of_two_tags_runs_once():
    router = Router()
    router.on("a")(router.on("b")(lambda page: {"by": "both"}))
    assert names(router, "/", "a", "b") == ["both"]


def test_a_dataclass_names_its_dataset_and_becomes_plain_data():
    @dataclass
    class BookReview:
        on: date

    router = Router()
    router.fallback(lambda page: [BookReview(date(2024, 5, 5))])
    assert testing.handle(router, "").records == [
        (
            "book_review",
            {"on": "2024-05-05", "_source": "https://example.test/"},
            BookReview(date(2024, 5, 5)),
        )
    ]


def test_a_failing_handler_keeps_what_it_yielded_and_the_others_run():
    router = Router()

    @router.on("first", path="/*")
    def first(page):
        yield {"n": 1}
        yield {"n": page.soup.h1.text}

    router.on("second", path="/*")(lambda page: [{"n": 2}, "text"])
    result = testing.handle(router, "")
    assert [record.data["n"] for record in result.records] == [1, 2]
    assert result.errors == [
        "first: AttributeError: 'NoneType' object has no attribute 'text' "
        f"(test_router.py, line {first.__code__.co_firstlineno + 3})",
        "second: a record must be a dataclass or a dict, not str",
    ]


def test_a_retry_drops_what_this_try_found():
    router = Router()

    @router.fallback
    def handler(page):
        yield {"n": 1}
        page.follow(["/a"])
        page.retry()

    result = testing.handle(router, "")
    assert (result.retry, result.records, result.follows) == (True, [], [])


def test_a_tag_with_no_route_is_found_before_any_page_is_handled():
    router = Router()

    @router.on("listing", path="/*")
    def listing(page):
        page.follow("a", tag="prodcut")

    with pytest.raises(UsageError, match="the tag 'prodcut' has no route; the routes are listing"):
        router.check()


def test_a_computed_tag_with_no_route_is_logged():
    router = Router()
    router.fallback(lambda page: page.follow(["/a"], tag=page.url[:5]))
    assert testing.handle(router, "").errors == ["page: the tag 'https' has no route; the routes are page"]


def test_a_router_that_no_start_url_can_reach_is_refused():
    router = Router()
    router.on("product")(print)
    with pytest.raises(UsageError, match="one route needs a path"):
        router.check()
