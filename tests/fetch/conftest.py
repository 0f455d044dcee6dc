import os

import pytest

from tests.support.server import Site, authority


@pytest.fixture(autouse=True)
def no_network_variables(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_CA_BUNDLE")) or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
def proxy():
    """Answers for any made-up host, over http and https."""
    with Site(fallback="by proxy", tls_names=("*.docs.test", "docs.test", "other.test")) as running:
        yield running


@pytest.fixture
def ca_bundle(tmp_path):
    authority().cert_pem.write_to_path(tmp_path / "ca.pem")
    return tmp_path / "ca.pem"
