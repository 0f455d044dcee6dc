"""What the archive holds for one URL."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote

from archiver.model.errors import one_line
from archiver.model.page import Link, Metadata, Signals

# "revised": its draft differs, and whether its file does is known once that is written.
# "refetched": the same for a page that was known only from its file.
Change = Literal["", "added", "changed", "unchanged", "gone", "revised", "refetched"]


@dataclass
class Revision:
    """The content that a URL gave, and its conversion."""

    original: str  # the SHA-256 of its bytes
    type: str
    extension: str  # for saving it raw
    fetched_at: str
    headers: dict[str, str] = field(default_factory=dict)  # the few that later runs need
    draft: str = ""  # empty for a file that is saved raw
    converter: str = ""  # the product's version and the options that made the draft
    failure: list[str] = field(default_factory=list)  # the kind and message of a failed conversion
    warning: str = ""  # why a rendered page may be incomplete
    needs_secret: bool = False  # its URL had a token or a signature, which the catalogue does not keep
    login: str = ""  # a digest of the login that it was fetched with

    @property
    def content(self) -> str:
        """The name of the blob that its file is written from."""
        return self.draft or self.original

    @property
    def given_name(self) -> str:
        """The file name that Content-Disposition gives, or ""."""
        if "content-disposition" not in self.headers:
            return ""
        from email.message import Message
        from email.utils import collapse_rfc2231_value

        message = Message()
        message["content-disposition"] = self.headers["content-disposition"]
        names = [name for key, name in message.get_params([], "content-disposition") if key == "filename"]
        name = names[-1] if names else ""  # `filename*` comes last, and is meant to be preferred
        if isinstance(name, str):  # servers send UTF-8, raw or escaped, where the standard has Latin-1
            with suppress(UnicodeError):
                name = unquote(name.encode("latin-1").decode())
        return one_line(re.split(r"[/\\]", collapse_rfc2231_value(name))[-1])


@dataclass
class DraftInfo:
    """A stored draft, less its text and anchors. A file that is saved raw has an empty one."""

    metadata: Metadata = field(default_factory=Metadata)
    signals: Signals = field(default_factory=Signals)
    links: list[Link] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    assets: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class StoredPage:
    """A row of the catalogue. It has a file, or is an alias, or both once it has moved."""

    id: int | None
    key: str
    url: str
    file: str = ""
    assets: list[str] = field(default_factory=list)  # further files: embedded images, a partial original
    leads_to: str = ""  # the key that it redirects to or, for a duplicate, that of the page with the file
    alias_of: str = ""  # the key at the end of that chain, as of the last publication
    type: str = ""
    title: str = ""
    depth: int = 0
    starts: str = ""  # a digest of the start URLs that `depth` is counted from
    tags: list[str] = field(default_factory=list)
    gone: bool = False
    # These two stay while the Markdown does, even if the bytes differ with each request.
    sha256: str = ""
    fetched_at: str = ""
    revision: Revision | None = None  # None for a redirect, and for a page known only from its file
    content_key: str = ""  # equal for URLs that give the same bytes with the same links
    written: str = ""  # the SHA-256 of the file as it was last written
    stale: bool = False  # the file must be written again
    run: int = 0  # the last run that reached it
    change: Change = ""  # in that run
    version: str = ""  # these two are as in its metadata
    language: str = ""
