import os
from contextlib import ExitStack

import pytest

from tests.support.crawling import Mirror
from tests.support.server import Site


@pytest.fixture(autouse=True)
def _no_proxy_of_the_machine(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def serve(tmp_path):
    """Serves pages on loopback for the length of the test, and gives a Mirror to crawl them into."""
    with ExitStack() as stack:
        yield lambda *pages, **options: Mirror(stack.enter_context(Site(*pages, **options)), tmp_path / "out")
