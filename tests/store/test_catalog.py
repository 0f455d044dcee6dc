import pytest

from archiver.model.crawl import State
from archiver.model.saved import DraftInfo, Revision
from archiver.store.archive import open_archive
from archiver.store.frontier import PENDING


@pytest.fixture
def archive(tmp_path):
    with open_archive(tmp_path / "archive") as opened:
        yield opened


def stage(catalog, original):
    page = catalog.get_or_new("https://a.test/map.png")
    page.content_key = original
    catalog.stage_content(page, Revision(original, "png", "png", "today"), DraftInfo())
    return page.key


def test_a_staged_change_is_seen_by_the_crawl_alone_until_it_is_applied(archive):
    catalog = archive.catalog
    key = stage(catalog, "first")
    assert (catalog.get(key).revision.original, catalog.applied(key)) == ("first", None)
    catalog.apply()
    stage(catalog, "second")
    assert (catalog.key_with_content("first"), catalog.key_with_content("second")) == ("", key)
    assert catalog.applied(key).revision.original == "first"
    catalog.discard()
    assert (catalog.get(key).revision.original, catalog.key_with_content("first")) == ("first", key)


def test_the_frontiers_index_holds_exactly_the_pending_states(archive):
    database = archive._database
    query = f"SELECT {PENDING} FROM (SELECT ? AS state)"
    pending = [state for state in State if database.execute(query, (state,)).fetchone()[0]]
    assert pending == [State.AWAITED, State.BUSY, State.COMPLETE]
    plan = database.execute(f"EXPLAIN QUERY PLAN SELECT * FROM frontier WHERE {PENDING} ORDER BY rank, depth")
    assert "frontier_order" in plan.fetchone()[-1]
