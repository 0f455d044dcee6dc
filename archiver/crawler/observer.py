"""Reporting a run's progress."""

import logging

from archiver.store.error_log import Logged

_LOG = logging.getLogger("archiver")


class Observer:
    """Writes to the `archiver` logger. The command line overrides each method."""

    def note(self, text: str) -> None:
        """Something about the whole run, such as its scope."""
        _LOG.info("%s", text)

    def visited(self, url: str) -> None:
        """A page or file is in the archive."""
        _LOG.debug("%s", url)

    def failed(self, error: Logged) -> None:
        _LOG.warning("%s: %s", error.url, error.message)

    def progress(self, done: int, pending: int) -> None:
        """Called a few times a second."""
