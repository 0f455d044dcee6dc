"""The certificate authorities to trust."""

import os
import ssl
import threading
from pathlib import Path

from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3.util import create_urllib3_context

from archiver.model.errors import UsageError

_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR")


class TrustStore:
    """The certificates of a file or folder, else of the usual variables, else certifi's. Loaded lazily."""

    def __init__(self, bundle: Path | None) -> None:
        variable = next((name for name in _VARIABLES if os.environ.get(name)), "")
        self._path = bundle or Path(os.environ.get(variable, DEFAULT_CA_BUNDLE_PATH))
        self._source = f"{self._path} (from {variable})" if variable and not bundle else str(self._path)
        self._context: ssl.SSLContext | None = None
        self._lock = threading.Lock()

    def context(self) -> ssl.SSLContext:
        with self._lock:
            self._context = self._context or self._load()
            return self._context

    def _load(self) -> ssl.SSLContext:
        context = create_urllib3_context()
        try:
            if self._path.is_dir():
                context.load_verify_locations(capath=self._path)
            else:
                context.load_verify_locations(cafile=self._path)
        except ssl.SSLError as error:
            raise UsageError(f"the CA bundle {self._source} holds no certificates in PEM form") from error
        except OSError as error:
            raise UsageError(f"cannot read the CA bundle {self._source}: {error.strerror}") from error
        return context
