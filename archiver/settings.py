"""Every option, filled by flags, TOML and the Python API alike."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class ConvertOptions:
    """The options that change what a conversion gives."""

    full_page: bool = False
    select: str = ""
    drop: str = ""
    ocr_language: str = "eng"


@dataclass(frozen=True)
class Identity:
    """Who the crawler is to a site."""

    hosts: tuple[str, ...] = ()  # the hosts that it is for, with or without a port; none means any
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    cookies: Path | None = None
    proxy: str = field(default="", repr=False)
    user_agent: str = ""  # or the profile "chrome" or "firefox"
    ca_bundle: Path | None = None


@dataclass(frozen=True)
class Settings:
    urls: tuple[str, ...] = field(default=(), repr=False)  # resolved; may hold user:password@
    concurrency: int = 8
    timeout: float = 30
    max_size: int = 500_000_000
    identities: tuple[Identity, ...] = (Identity(),)
    render: str = "never"
    browser: str = ""  # Chromium's path; empty means to look on PATH
