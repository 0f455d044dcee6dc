"""What a page's scripts may know of the user."""

from typing import TYPE_CHECKING, Any

from archiver.model import urls

if TYPE_CHECKING:
    from archiver.fetch.identities import Identities


class Login:
    """There are no identities where the user's own fetcher takes the place of HTTP."""

    def __init__(self, identities: "Identities | None", is_logged_in: bool) -> None:
        self.is_logged_in = is_logged_in
        self._identities = identities

    def cookies(self, url: str) -> list[str]:
        return self._identities.script_cookies(url) if self._identities else []

    def local_storage(self, url: str) -> dict[str, str]:
        """The saved items of the URL's origin. What is written to them holds for later pages."""
        return (
            self._identities.storage(url).local_storage.get(urls.origin(url), {}) if self._identities else {}
        )

    def databases(self, url: str) -> list[dict[str, Any]]:
        """The saved IndexedDB data, in Playwright's form."""
        return self._identities.storage(url).databases if self._identities else []
