"""Which pages are copies of one page in several versions of a manual, and which copy is the current one."""

import re

from archiver.model import urls

_RELEASED = ("", "stable", "current", "latest")  # best first; an unmarked URL is the site's own default
_UNRELEASED = ("next", "dev", "devel", "development", "main", "master", "nightly", "beta", "unstable")
_NUMBER = re.compile(r"v\d+|(?:v|version-)?\d+(?:\.(?:\d+|x))+(?:-?[a-z]+\.?\d*)?", re.IGNORECASE)
_MANUAL = re.compile(r"docs?|documentation|manual", re.IGNORECASE)
_NUMBER_IN_TITLE = re.compile(r"v?\d[\w.-]*")


def family(url: str, title: str, version: str) -> str:
    """Equal for copies: the URL less its version, and the title less its numbers."""
    return f"{_split(url, version)[0]} {' '.join(_NUMBER_IN_TITLE.sub('', title).split())}"


def currency(url: str, version: str) -> tuple[int, list[int]]:
    """Highest for the current copy."""
    marker = _split(url, version)[1].lower()
    if marker in _RELEASED:
        return len(_RELEASED) - _RELEASED.index(marker), []
    is_unreleased = marker in _UNRELEASED or re.search("alpha|beta|rc|dev", marker)
    return -bool(is_unreleased), [int(number) for number in re.findall(r"\d{1,9}", marker)]


def _split(url: str, version: str) -> tuple[str, str]:
    """The URL less the folder that names a version, and that folder's name."""
    path, mark, query = urls.key(url).partition("?")
    segments = re.sub(r"/index\.\w+$", "/", path).rstrip("/").split("/")
    for place, segment in enumerate(segments[1:], 1):
        is_stated = bool(version) and f"{version.lstrip('v')}.".startswith(f"{segment.lstrip('v')}.")
        is_named = segment and (segment in _RELEASED + _UNRELEASED or _NUMBER.fullmatch(segment))
        is_major = segment.isdigit() and len(segment) < 3 and _MANUAL.match(segments[place - 1])
        # A last segment, as in /releases/1.2, more often names the page's subject.
        if is_stated or ((is_named or is_major) and (version or place < len(segments) - 1)):
            return "/".join(segments[:place] + segments[place + 1 :]) + mark + query, segment
    return "/".join(segments) + mark + query, ""
