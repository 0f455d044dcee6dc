"""The certificate authorities to trust."""

import os
import ssl
import sys
import threading
from pathlib import Path

from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3.util import create_urllib3_context

from archiver.model.errors import UsageError

_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR")
_DER_START = b"\x30\x82"
# Elsewhere the system's certificates are OpenSSL's files, which truststore would read for each connection.
_SYSTEM_VERIFIES = sys.platform in ("win32", "darwin")


class TrustStore:
    """The certificates of a file or folder, else of the usual variables, else the system's. Loaded lazily."""

    def __init__(self, bundle: Path | None) -> None:
        variable = next((name for name in _VARIABLES if os.environ.get(name)), "")
        self._path = bundle or (Path(os.environ[variable]) if variable else None)
        self._source = f"{self._path} (from {variable})" if variable and not bundle else str(self._path)
        self._context: ssl.SSLContext | None = None
        self._lock = threading.Lock()

    def context(self) -> ssl.SSLContext:
        """The TLS context for the connections to one host."""
        if _SYSTEM_VERIFIES and not self._path:
            import truststore

            # It is locked during a handshake, so a shared one would let a silent host hold up the others.
            return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        with self._lock:
            self._context = self._context or self._load()
            return self._context

    def _load(self) -> ssl.SSLContext:
        # With these flags an intermediate certificate can be trusted without its root, as in curl.
        context = create_urllib3_context(verify_flags=ssl.VERIFY_X509_PARTIAL_CHAIN)
        try:
            if not self._path:
                context.load_default_certs()
                context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)  # a container may have no others
            elif self._path.is_dir():
                context.load_verify_locations(capath=self._path)
            elif (content := self._path.read_bytes()).startswith(_DER_START):
                context.load_verify_locations(cadata=content)
            else:
                context.load_verify_locations(cafile=self._path)
        except ssl.SSLError as error:
            raise UsageError(
                f"the CA bundle {self._source} holds no certificates in PEM or DER form"
            ) from error
        except OSError as error:
            raise UsageError(f"cannot read the CA bundle {self._source}: {error.strerror}") from error
        return context
