import pytest

import archiver
from tools.demo import SAMPLE_SITE, served


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """An archive of the sample site, which no test may change."""
    root = tmp_path_factory.mktemp("web") / "sample"
    with served(SAMPLE_SITE) as url:
        archiver.archive(url, output=root, delay_ms=0, workers=1)
    return root
