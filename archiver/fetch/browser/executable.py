"""Finds Playwright and a Chromium browser, or says what to install."""

import importlib.util
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from archiver.model.errors import UsageError
from archiver.model.extras import missing_extra

_HEADLESS_COMMANDS = ("chromium-headless-shell", "chrome-headless-shell")
_COMMANDS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    *("microsoft-edge", "microsoft-edge-stable", "msedge"),
)
_MAC_APPS = ("Chromium", "Google Chrome", "Microsoft Edge")
_WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_PLAYWRIGHT_HEADLESS = "chromium_headless_shell-*/*/*headless?shell*"
_PLAYWRIGHT_PROGRAMS = (
    "chromium-*/*/chrome",
    "chromium-*/*/chrome.exe",
    "chromium-*/*/*.app/Contents/MacOS/*",
)


def find_chromium(setting: str) -> str:
    """The path of the browser that `--browser` names, or else of the first that is installed."""
    candidates = [Path(setting).expanduser()] if setting else _usual_places()
    found = next(filter(None, (shutil.which(str(path)) for path in candidates)), None)
    install_browser = f"{sys.executable} -m playwright install chromium"
    if not importlib.util.find_spec("playwright"):
        also = "" if found or setting else f" and then a browser with: {install_browser}"
        raise missing_extra("--render", "browser", also)
    if not found and setting:
        raise UsageError(f"there is no browser to run at {setting}")
    if not found:
        raise UsageError(
            f"--render needs Chromium, Chrome or Edge: run `{install_browser}` "
            "(or, on Debian, apt install chromium), or give a browser's path with --browser"
        )
    return found


def _usual_places() -> Iterator[Path]:
    """The headless shell comes first, as it takes less CPU than a whole browser."""
    yield from map(Path, _HEADLESS_COMMANDS)
    yield from _from_playwright(_PLAYWRIGHT_HEADLESS)
    yield from map(Path, _COMMANDS)
    for pattern in _PLAYWRIGHT_PROGRAMS:
        yield from _from_playwright(pattern)
    for folder in (Path("/Applications"), Path.home() / "Applications"):
        yield from (folder / f"{name}.app/Contents/MacOS/{name}" for name in _MAC_APPS)
    for variable in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"):
        if root := os.environ.get(variable):
            yield from (Path(root, program) for program in _WINDOWS_PROGRAMS)


def _from_playwright(pattern: str) -> list[Path]:
    """The newest comes first."""
    return sorted(_playwright_folder().glob(pattern), key=_numbers, reverse=True)


def _playwright_folder() -> Path:
    """Where `playwright install` puts browsers."""
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    if chosen == "0" and (package := importlib.util.find_spec("playwright")) and package.origin:
        return Path(package.origin).parent / "driver/package/.local-browsers"
    caches = {
        "darwin": Path.home() / "Library/Caches",
        "win32": Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local"),
    }
    cache = caches.get(sys.platform) or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(chosen) if chosen else cache / "ms-playwright"


def _numbers(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", str(path))]
