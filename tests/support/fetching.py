"""An HttpFetcher for tests, whose every host name is made up and leads to loopback."""

import contextlib
import socket

import pytest

from archiver.fetch import Request
from archiver.fetch.http import HttpFetcher
from archiver.model.errors import FetchError
from archiver.model.settings import Settings


def resolver(names):
    """`names` maps a host name to its addresses, and may change later."""

    def resolve(name, port, **_):
        if name not in names:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, 0)) for address in names[name]]

    return resolve


def fetcher(*urls, names=None, public=(), scratch=None, **settings):
    """Only the addresses in `public` count as public."""
    resolve = resolver({} if names is None else names)
    return contextlib.closing(HttpFetcher(Settings(urls, **settings), scratch, resolve, public.__contains__))


def fetch(url, **options):
    with fetcher(url, **options) as http:
        return http.fetch(Request(url))


def failure(http, url, **request):
    """The kind, message and retryability of the error that fetching must raise."""
    with pytest.raises(FetchError) as caught:
        http.fetch(Request(url, **request))
    return caught.value.kind, str(caught.value), caught.value.retryable
