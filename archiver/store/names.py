"""File names: each depends on its URL alone, and is safe on Windows and case-blind disks."""

import hashlib
import re
import unicodedata
from itertools import filterfalse
from urllib.parse import unquote

STATE_FOLDER = ".archiver"
ASSET_FOLDER = "files/"
_SLUG_BYTES = 80
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{0,7}$")
PATTERN = r"(?:files/)?[a-z0-9_-]+-[0-9a-f]{12}\.[a-z0-9]+"


def page_file(key: str) -> str:
    return f"{_slug(key)}-{_hash(key)}.md"


def raw_file(key: str, extension: str) -> str:
    return f"{ASSET_FOLDER}{_slug(key)}-{_hash(key)}.{extension}"


def asset_file(key: str, asset: str) -> str:
    """Where an image that is embedded in the page goes."""
    return f"{ASSET_FOLDER}{_slug(key)}-{_hash(f'{key}#{asset}')}.{asset.rpartition('.')[2]}"


def as_typed(path: str) -> str:
    """The name within the archive of a file that is given with any folders before it, or ""."""
    found = re.search(rf"(?:^|/)({PATTERN})(?:#.*)?$", path.replace("\\", "/"))
    return found[1] if found else ""


def _slug(key: str) -> str:
    address, _, route = key.partition("#")
    path = address.partition("/")[2].partition("?")[0]
    if route:
        path = _EXTENSION.sub("", path).removesuffix("index") + route.partition("?")[0]
    path = unquote(path).lower()
    if not path:
        return "index"
    letters = "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", path)))
    slug = re.sub(r"[^a-z0-9_]+", "-", _EXTENSION.sub("", letters))
    return slug.strip("-")[:_SLUG_BYTES].rstrip("-") or "page"


def _hash(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:12]
