"""Records from whole crawls. The catalogue's recipe and handlers are those of docs/records.md."""

import re
import subprocess
import threading
from pathlib import Path

import pytest

import archiver
from archiver import testing
from tests.support.crawling import COMMAND, json_lines, pdf
from tests.support.server import Reply, redirect

MANUAL = (Path(__file__).parents[2] / "docs" / "records.md").read_text("utf-8")
RECIPE = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[0]
HANDLERS, HANDLER_TESTS = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
PRODUCTS = [("Jug", None, []), ("Mug", 8.0, ["coffee"]), ("Teapot", 1204.5, ["tea", "clay"])]


def listing(*names, next=""):
    cards = "".join(f'<article class="product"><a href="{name}">{name}</a></article>' for name in names)
    return f'<h1>Shop</h1>{cards}<a href="terms">Terms</a>' + (
        next and f'<a class="next" href="{next}">Next</a>'
    )


def product(name, price="", *tags, more=""):
    links = "".join(f'<a href="/tag/{tag}">{tag}</a>' for tag in tags)
    return f"<main class=product><h1>{name}</h1><p class=price>{price}<p class=tags>{links}</main>{more}"


def catalogue():
    return {
        "/catalog/": listing("teapot", "old-mug", next="?page=2"),
        "/catalog/?page=2": listing("teapot", "jug"),
        "/catalog/teapot": product("Teapot", "1.204,50 €", "tea", "clay", more='<a href="jug">Goes with</a>'),
        "/catalog/old-mug": redirect("/catalog/mug", 301),
        "/catalog/mug": product("Mug", "$8", "coffee"),
        "/catalog/jug": product("Jug"),
        "/catalog/terms": "<h1>Terms</h1>",
    }


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "shop.toml").write_text(RECIPE, "utf-8")
    return tmp_path / "shop.toml"


def stored(mirror):
    return json_lines(mirror.root / "data" / "product.jsonl")


def rows(records):
    return [(record["name"], record["price"], record["tags"]) for record in records]


def test_the_catalogue_as_a_recipe(serve, recipe):
    mirror = serve(catalogue())
    mirror.crawl("/catalog/", recipe=recipe)
    assert rows(stored(mirror)) == PRODUCTS
    assert (mirror.root / "data" / "product.csv").read_text().replace(mirror.site.url(""), "") == (
        "name,price,tags,_source\n"
        "Jug,,[],/catalog/jug\n"
        'Mug,8.0,"[""coffee""]",/catalog/mug\n'
        'Teapot,1204.5,"[""tea"", ""clay""]",/catalog/teapot\n'
    )
    assert mirror.requested == sorted(set(catalogue()) - {"/catalog/terms"})
    assert mirror.errors == []
    assert list(archiver.extract(recipe, mirror.root)) == stored(mirror)


def test_the_catalogue_in_python_and_the_manuals_tests_of_it(serve, tmp_path):
    names = {"__name__": __name__, "tmp_path": tmp_path}
    exec(HANDLERS + HANDLER_TESTS, names)
    found = archiver.crawl(serve(catalogue()).site.url("/catalog/"), names["router"], delay_ms=0, workers=1)
    assert sorted(found, key=lambda item: item.name) == [names["Product"](*values) for values in PRODUCTS]


def test_an_archive_made_without_the_recipe_gives_the_same_records_offline(serve, recipe):
    mirror = serve(catalogue())
    mirror.crawl("/catalog/")
    mirror.site.requests.clear()
    assert rows(archiver.extract(recipe, mirror.root)) == PRODUCTS
    assert mirror.site.requests == []


def test_a_refresh_follows_the_site_and_a_failing_page_keeps_its_record(serve, recipe):
    mirror = serve(catalogue())
    mirror.crawl("/catalog/", recipe=recipe)
    stamps = mirror.stamps()
    mirror.crawl("/catalog/", recipe=recipe)
    assert mirror.stamps() == stamps
    mirror.site.pages |= {
        "/catalog/teapot": product("Teapot", "9"),
        "/catalog/jug": Reply(status=404),
        "/catalog/mug": Reply(status=500),
    }
    mirror.crawl("/catalog/", recipe=recipe)
    assert rows(stored(mirror)) == [PRODUCTS[1], ("Teapot", 9, [])]


def test_a_changed_recipe_applies_to_unchanged_pages(serve, recipe):
    mirror = serve(catalogue())
    mirror.crawl("/catalog/", recipe=recipe)
    recipe.write_text(RECIPE.replace(", optional = true", ""))
    mirror.crawl("/catalog/", recipe=recipe)
    assert rows(stored(mirror)) == PRODUCTS[1:]
    assert [(mirror.path(error["url"]), error["error_type"], error["message"]) for error in mirror.log] == [
        (
            "/catalog/jug",
            "extraction",
            "product: record 1, field price: nothing matches, so the record is dropped",
        )
    ]


def test_a_kill_neither_loses_nor_doubles_a_record(serve, recipe):
    names = [f"p{number:02}" for number in range(60)]
    reached = threading.Event()
    pages = {"/catalog/": listing(*names)} | {f"/catalog/{name}": product(name) for name in names}
    mirror = serve(pages | {"/catalog/p45": lambda seen: (reached.set(), seen.wait())})
    arguments = mirror.arguments("--recipe", str(recipe), "--concurrency", "1", start="/catalog/")
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not reached.wait(0.05):
            pass
        process.kill()
    assert reached.is_set()
    mirror.site.pages = pages
    mirror.crawl("/catalog/", recipe=recipe)
    assert [record["name"] for record in stored(mirror)] == names
    assert len(mirror.requested) < 40


def test_a_faulty_recipe_is_refused_before_any_request(serve, recipe):
    mirror = serve(catalogue())
    recipe.write_text(RECIPE.replace("[pages.product]", "[pages.item]"))
    with pytest.raises(archiver.UsageError, match="the tag 'product' has no route"):
        mirror.crawl("/catalog/", recipe=recipe)
    assert mirror.site.requests == []


def crawl(site, router, **options):
    return list(archiver.crawl(site.url(), router, fetcher=site, delay_ms=0, workers=1, **options))


def test_a_page_under_two_tags_is_fetched_once_and_gives_each_record_once():
    site = testing.MockSite(
        {"/": "<a href=a>a</a><a href=b>b</a>", "/a": "<p>A", "/b": "<a href=a>again</a>"}
    )
    router = archiver.Router()
    router.on("home", path="/")(lambda page: (page.follow(["a"], "early"), page.follow(["b"], "hub"))[0])
    router.on("hub")(lambda page: page.follow("a", "late"))
    router.on("early")(lambda page: {"by": "early"})
    router.on("late")(lambda page: {"by": "late"})
    assert crawl(site, router) == [{"by": "early"}, {"by": "late"}]
    assert sorted(site.paths) == ["/", "/a", "/b"]


def test_a_handler_can_retry_skip_and_stop(tmp_path):
    tries = iter(["<p>Busy", "<p>One"])
    links = "<a href=1>1</a><a href=2>2</a><a href=3>3</a>"
    site = testing.MockSite({"/": links, "/1": lambda request: next(tries), "/2": "<p>Two", "/3": "<p>Three"})
    router = archiver.Router()

    @router.on("item", path="/?")
    def item(page):
        yield {"text": page.soup.text}
        {"Busy": page.retry, "One": page.skip, "Two": page.stop}.get(page.soup.text, list)()

    assert crawl(site, router, output=tmp_path / "out") == [{"text": "One"}, {"text": "Two"}]
    assert crawl(site, router, output=tmp_path / "out") == [{"text": "Three"}]
    assert [row["url"][-1] for row in json_lines(tmp_path / "out" / "index.jsonl")] == ["/", "2", "3"]
    assert len(json_lines(tmp_path / "out" / "data" / "item.jsonl")) == 3


def test_a_score_sees_the_text_of_the_links_that_a_handler_follows():
    site = testing.MockSite({"/": "<a href=a>dull</a><a href=b>best</a>", "/a": "<p>A", "/b": "<p>B"})
    router = archiver.Router()
    router.on("home", path="/")(lambda page: page.follow("a", "item"))
    router.on("item")(lambda page: {"text": page.soup.text})
    assert crawl(site, router, score=lambda link: link.text == "best") == [{"text": "B"}, {"text": "A"}]


def test_a_handler_reads_a_document_as_markdown():
    site = testing.MockSite(
        {"/": "<a href=old>a</a>", "/old": testing.redirect("/a.pdf"), "/a.pdf": pdf("Herons")}
    )
    router = archiver.Router()
    router.on("paper", path="*.pdf")(lambda page: {"text": page.markdown.strip("# \n"), "links": page.links})
    assert crawl(site, router) == [{"text": "Herons", "links": []}]


def test_a_recipe_learned_from_urls_collects_the_whole_site(serve, recipe):
    mirror = serve(
        {"/": listing("p/a", "p/b", "p/c")} | {f"/p/{name}": product(f"Pot {name}") for name in "abc"}
    )
    archiver.learn({mirror.site.url(f"/p/{name}"): {"name": f"Pot {name}"} for name in "ab"}, recipe)
    mirror.crawl(recipe=recipe)
    assert [record["name"] for record in json_lines(mirror.root / "data" / "page.jsonl")] == [
        "Pot a",
        "Pot b",
        "Pot c",
    ]


@pytest.mark.parametrize(
    ("kinds", "cause"),
    [
        ('match = "/goods/*"', "no page's path matches /goods/*"),
        (
            'match = "/product/*"',
            "its pages were skipped, such as https://example.test/product/mug (outside the path): --no-scope",
        ),
        (
            '[pages.list]\nmatch = "*"\nfollow = { a = "item" }',
            "its pages were skipped, such as https://example.test/product/mug (outside the path): --no-scope",
        ),
        (
            '[pages.list]\nmatch = "*"\nfields.name = "h1"\nfollow = { ".card a" = "item" }',
            "no link was followed with the tag item: check the selectors in `follow`",
        ),
        (
            'each = ".card"',
            "pages of that kind were found, but none gave a complete record: check the selectors",
        ),
    ],
)
def test_a_kind_of_page_without_records_is_explained(tmp_path, kinds, cause):
    (tmp_path / "r.toml").write_text(f'[pages.item]\nfields.name = "h1"\n{kinds}')
    site = testing.MockSite({"/shop/": '<h1>Shop</h1><a href="/product/mug">Mug</a>'})

    def hints(**options):
        summary = archiver.archive(
            site.url("/shop/"), fetcher=site, delay_ms=0, output=tmp_path / "out", **options
        )
        return [hint for hint in summary.hints if "records" in hint]

    assert hints(recipe=tmp_path / "r.toml") == [f"no records of [pages.item]: {cause}"]
    assert hints() == []
