"""Translates library errors to FetchError. Their own messages hold URLs and a server's raw text."""

import http.client
import re
import socket
import ssl

import urllib3.exceptions

from archiver.model.errors import FetchError

# ValueError covers a host name or header that cannot be sent; requests' errors are OSErrors.
LIBRARY_ERRORS = (OSError, ValueError, http.client.HTTPException, urllib3.exceptions.HTTPError)

_TUNNEL_REFUSAL = re.compile(r"Tunnel connection failed: (\d+)")
_DROPS = (ConnectionError, ssl.SSLEOFError, ssl.SSLZeroReturnError)
_WRONG_DATE_OR_NAME = (9, 10, 62, 64)  # OpenSSL's codes for faults that no CA bundle fixes
_CA_REMEDY = ". If you trust its issuer, give the issuer's certificate with --ca-bundle or SSL_CERT_FILE"


class ProxyFailure(FetchError):
    """The proxy itself cannot be used, whatever the site."""


def proxy_login_failure() -> ProxyFailure:
    return ProxyFailure("the proxy wants a valid user and password (407)")


def is_dropped_connection(error: BaseException) -> bool:
    return isinstance(_root(error), _DROPS)


def translate(error: BaseException, host: str, timeout: float) -> FetchError:
    cause = _root(error)
    if refusal := _TUNNEL_REFUSAL.match(str(cause)):
        status = int(refusal[1])
        if status == http.HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
            return proxy_login_failure()
        return FetchError(f"the proxy did not connect to {host} ({status})", retryable=status >= 500)
    return _describe(cause, host, timeout)


def translate_for_proxy(error: BaseException, timeout: float) -> ProxyFailure:
    failure = _describe(_root(error), "the proxy", timeout)
    return ProxyFailure(str(failure), failure.kind, retryable=failure.retryable)


def _describe(cause: BaseException, peer: str, timeout: float) -> FetchError:
    match cause:
        case socket.gaierror(errno=socket.EAI_AGAIN):
            return FetchError(f"the name of {peer} could not be looked up just now", retryable=True)
        case socket.gaierror() | UnicodeError():
            return FetchError(f"unknown host: {peer}")
        case TimeoutError():
            return FetchError(f"no answer from {peer} for {timeout:g} s", "timeout", retryable=True)
        case ConnectionRefusedError():
            return FetchError(f"{peer} refused the connection", retryable=True)
        case _ if isinstance(cause, _DROPS):
            return FetchError(f"{peer} dropped the connection", retryable=True)
        case ssl.SSLCertVerificationError():
            reason = cause.verify_message.rstrip(".")
            remedy = "" if cause.verify_code in _WRONG_DATE_OR_NAME else _CA_REMEDY
            return FetchError(f"the certificate of {peer} is not trusted: {reason}{remedy}", "tls")
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE" | "PACKET_LENGTH_TOO_LONG"):
            return FetchError(
                f"{peer} does not speak TLS (for plain HTTP, start the URL with http://)", "tls"
            )
        case ssl.SSLError():
            reason = (cause.reason or "unknown error").replace("_", " ").lower()
            return FetchError(f"no TLS connection with {peer}: {reason}", "tls")
        case http.client.IncompleteRead():
            return FetchError("the reply was cut short", retryable=True)
        case http.client.BadStatusLine() | http.client.UnknownProtocol() | urllib3.exceptions.InvalidHeader():
            return FetchError(f"the reply from {peer} is not valid HTTP")
        case http.client.InvalidURL() | ValueError():
            return FetchError("the URL or one of its headers cannot be sent")
        case http.client.HTTPException():
            return FetchError("the reply has too many headers, or too long a one", "too_large")
        case OSError(strerror=str(reason)):
            return FetchError(f"cannot reach {peer}: {reason}", retryable=True)
    return FetchError("the reply was cut short", retryable=True)


def _root(error: BaseException) -> BaseException:
    """The innermost of the errors that wrap one another."""
    wrapped = next((argument for argument in error.args if isinstance(argument, BaseException)), None)
    wrapped = wrapped or error.__cause__
    return _root(wrapped) if wrapped else error
