import socket
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest

from archiver.fetch import Request, certificates
from archiver.model.settings import Identity
from tests.support import server
from tests.support.fetching import failure, fetch, fetcher
from tests.support.server import Site


@pytest.mark.parametrize("form", [str.encode, ssl.PEM_cert_to_DER_cert, lambda pem: pem.encode("utf-8-sig")])
def test_a_lone_intermediate_is_enough_in_any_form(tmp_path, monkeypatch, form):
    intermediate = server.authority().create_child_ca()
    monkeypatch.setattr(server, "authority", lambda: intermediate)
    (tmp_path / "issuer.crt").write_bytes(form(intermediate.cert_pem.bytes().decode()))
    with Site({"/": "hello"}, tls=True) as site:
        assert fetch(site.url(), identities=(Identity(ca_bundle=tmp_path / "issuer.crt"),)).status == 200


@pytest.mark.parametrize("by_truststore", [False, True])
def test_the_systems_certificates_are_trusted(ca_bundle, monkeypatch, by_truststore):
    monkeypatch.setattr(certificates, "_SYSTEM_VERIFIES", by_truststore)
    monkeypatch.setattr(certificates, "_VARIABLES", ())  # only OpenSSL reads it, as the system's own file
    with Site({"/": "hello"}, tls=True) as site:
        with fetcher(site.url()) as http:
            assert "--ca-bundle" in failure(http, site.url())[1]
        monkeypatch.setenv("SSL_CERT_FILE", str(ca_bundle))
        with fetcher(site.url()) as http:
            assert http.fetch(Request(site.url())).status == 200


def test_a_port_without_tls_is_named_as_such():
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        host = f"127.0.0.1:{listener.getsockname()[1]}"
        with fetcher(f"https://{host}/") as http:
            result = pool.submit(failure, http, f"https://{host}/")
            with listener.accept()[0] as connection:
                connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
                message = result.result()[1]
    assert message == f"{host} does not speak TLS (for plain HTTP, start the URL with http://)"
