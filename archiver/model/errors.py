"""The errors that archiver raises. Library errors are translated where they arise."""

import errno
import re
from typing import Literal

Kind = Literal[
    "http",
    "network",
    "timeout",
    "tls",
    "redirect",
    "robots",
    "blocked",
    "too_large",
    "trap",
    "needs_render",
    "conversion",
    "partial",
    "extraction",
    # These two end a run, so they never stand in the log.
    "usage",
    "archive",
]


_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class ArchiverError(Exception):
    """A failure with a one-line message that names its cause. `kind` is the log's `error_type`."""

    kind: Kind = "archive"

    def __init__(
        self,
        message: str,
        kind: Kind | None = None,
        *,
        status_code: int | None = None,
        retryable: bool = False,
    ) -> None:
        super().__init__(message)
        self.kind = kind or self.kind
        self.status_code = status_code
        self.retryable = retryable


class UsageError(ArchiverError):
    """A wrong option, URL, selector or recipe. The command exits with status 2."""

    kind = "usage"


class FetchError(ArchiverError):
    """One request failed."""

    kind = "network"


class ConversionError(ArchiverError):
    """One document cannot be read: it is damaged, encrypted or past a limit (`too_large`)."""

    kind = "conversion"


class RefreshHeld(ArchiverError):
    """The site has collapsed, so a refresh has changed no visible file. `details` say what it saw."""

    def __init__(self, details: list[str]) -> None:
        super().__init__("the refresh is held, since the site seems to be broken; no file was changed")
        self.details = details


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def one_line(text: str) -> str:
    """Text from a site or a file, with nothing left that could steer a terminal or start a new line."""
    return " ".join(_CONTROLS.sub(" ", text).split())
