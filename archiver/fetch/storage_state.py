"""A login as Playwright saves it with `storage_state`. No message quotes the file, as it holds secrets."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from archiver.fetch.cookies import Cookie, has_controls
from archiver.model import urls
from archiver.model.errors import UsageError
from archiver.model.options import read_text


@dataclass
class StorageState:
    cookies: list[Cookie] = field(default_factory=list)
    local_storage: dict[str, dict[str, str]] = field(default_factory=dict)  # by origin
    databases: list[dict[str, Any]] = field(default_factory=list)  # the origins that have IndexedDB, as saved


def read_storage_state(file: Path) -> StorageState:
    state = StorageState()
    try:
        saved = json.loads(read_text(file))
        state.cookies = [_cookie(**fields) for fields in saved.get("cookies", ())]
        for site in saved.get("origins", ()):
            if not urls.is_web(url := urls.resolve(site["origin"], "") or ""):
                continue
            if items := {str(item["name"]): str(item["value"]) for item in site.get("localStorage", ())}:
                state.local_storage[urls.origin(url)] = items
            if site.get("indexedDB"):
                state.databases.append(site | {"localStorage": []})
    except (ValueError, TypeError, KeyError, AttributeError):
        raise UsageError(
            f"{file} is not a storage state, which is JSON with `cookies` and `origins`: "
            f"`playwright open --save-storage={file.name} URL` saves one, and --cookies reads a cookies.txt"
        ) from None
    if state == StorageState():
        raise UsageError(f"{file} holds no cookies and no local storage: log in before it is saved")
    return state


def _cookie(name: str, value: str, domain: str, path: str = "/", expires: float = -1, **flags: Any) -> Cookie:
    if has_controls(name + value):
        raise ValueError
    return Cookie(
        domain=domain.lower().lstrip("."),
        subdomains=domain.startswith("."),
        path=path,
        secure=bool(flags.get("secure")),
        expires=expires if expires > 0 else math.inf,
        name=name.encode().decode("latin-1"),
        value=value.encode().decode("latin-1"),
        from_user=True,
        http_only=bool(flags.get("httpOnly")),
    )
