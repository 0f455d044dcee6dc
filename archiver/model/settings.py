"""Every option's value, filled by flags, TOML and the Python API alike (see `options`)."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from archiver.model.option_table import DEFAULTS


@dataclass(frozen=True)
class ConvertOptions:
    """The options that change what a conversion gives."""

    full_page: bool = False
    select: str = ""
    drop: str = ""
    ocr_language: str = DEFAULTS["ocr_language"]
    no_comments: bool = False

    @property
    def uses_templates(self) -> bool:
        return not (self.full_page or self.select)


@dataclass(frozen=True)
class Identity:
    """Who the crawler is to a site."""

    hosts: tuple[str, ...] = ()  # the hosts that it is for, with or without a port; none means any
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    cookies: Path | None = None
    proxy: str = field(default="", repr=False)
    user_agent: str = ""  # or the profile "chrome" or "firefox"
    ca_bundle: Path | None = None
    storage_state: Path | None = None  # Playwright's saved login


@dataclass(frozen=True)
class Settings:
    urls: tuple[str, ...] = field(default=(), repr=False)  # resolved; may hold user:password@
    output: Path | None = None

    # What is crawled and saved
    single: bool = False
    subdomains: bool = False
    no_scope: bool = False
    max_depth: int | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    exclude_types: tuple[str, ...] = ()
    attachments: bool = False
    images: str = DEFAULTS["images"]
    sitemap: bool = False
    prefer: tuple[str, ...] = ()
    ignore_robots: bool = False

    # How the archive is kept
    prune: bool = False
    keep_runs: int = DEFAULTS["keep_runs"]
    force: bool = False
    reset_options: bool = False
    given: frozenset[str] = field(default=frozenset(), compare=False)  # the options that were set

    # Pace and budgets
    delay_ms: float = DEFAULTS["delay_ms"]
    concurrency: int = DEFAULTS["concurrency"]
    retries: int = DEFAULTS["retries"]
    timeout: float = DEFAULTS["timeout"]
    max_pages: int | None = None
    max_time: float | None = None
    max_size: int = DEFAULTS["max_size"]

    # How pages are fetched
    identities: tuple[Identity, ...] = (Identity(),)
    render: str = DEFAULTS["render"]
    browser: str = ""  # Chromium's path; empty means to look on PATH

    # How they are converted
    conversion: ConvertOptions = field(default_factory=ConvertOptions)
    no_doc_conversion: bool = False
    workers: int | None = None  # None means one for each core
    cluster: str = ""

    # Records
    recipe: Path | None = None
    model_url: str = field(default="", repr=False)
    model: str = ""
    max_model_calls: int | None = None

    # How the command reports
    strict: bool = False
    verbose: bool = False
    quiet: bool = False

    @property
    def is_one_page(self) -> bool:
        return self.single and len(self.urls) == 1 and not self.cluster

    @property
    def is_logged_in(self) -> bool:
        """Whether any request may carry a secret of the user's."""
        secrets = (each.headers or each.cookies or each.storage_state for each in self.identities)
        return any("@" in url.split("/")[2] for url in self.urls) or any(secrets)

    def login_digest(self) -> str:
        """Changes with the user's secrets, and is too short to reveal them. It is "" without any."""
        if not self.is_logged_in:
            return ""
        files = (path for each in self.identities for path in (each.cookies, each.storage_state) if path)
        passwords = [url.split("/")[2].rpartition("@")[0] for url in self.urls]
        secrets = repr([sorted(set(passwords)), [each.headers for each in self.identities]]).encode()
        content = b"".join(path.read_bytes() for path in files if path.is_file())
        return hashlib.sha256(secrets + content).hexdigest()[:4]

    def wants_type(self, type: str) -> bool:
        return type in self.types if self.types else type not in self.exclude_types
