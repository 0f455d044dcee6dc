"""What came of asking for a URL. It waits in the frontier, as JSON, for its turn."""

import json
from dataclasses import dataclass

from archiver.model.errors import ArchiverError
from archiver.store.pages import Version


@dataclass
class Outcome:
    """One of: content, a redirect, a skip, or a failure."""

    url: str  # where it came from, after any redirects that only respell the URL
    version: Version | None = None
    redirect: str = ""
    permanent: bool = False
    skip: str = ""
    kind: str = ""  # of the failure
    message: str = ""  # the failure's; or, beside a version, what the browser could not load
    status: int | None = None

    @classmethod
    def failure(cls, url: str, error: ArchiverError) -> "Outcome":
        return cls(url, kind=error.kind, message=str(error), status=error.status_code)

    def dump(self) -> str:
        return json.dumps(vars(self) | {"version": self.version and vars(self.version)})

    @classmethod
    def load(cls, text: str) -> "Outcome":
        values = json.loads(text)
        return cls(**values | {"version": values["version"] and Version(**values["version"])})
