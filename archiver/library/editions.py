"""Hints that an archive holds several versions or languages of a site, with the flags that keep one."""

import re
import shlex
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from archiver.library.search.versions import currency
from archiver.model import urls

_MOST_NAMES = 6
_MOST_GLOBS = 24
_LEAST_SHARE = 0.1  # of the pages: below this, other editions that no flag can leave out are not mentioned


def edition_hint(kind: str, pages: Iterable[tuple[str, str, int]]) -> str:
    """`kind` is "version" or "language". Each page is its URL, its value of that kind and its depth."""
    paths: defaultdict[str, list[str]] = defaultdict(list)
    ranks: dict[str, tuple[object, ...]] = {}
    for url, name, depth in pages:
        name = name.lower() if kind == "language" else name
        paths[name].append("/" + urls.key(url).partition("/")[2])
        ranks.setdefault(name, (depth == 0, currency(url, name) if kind == "version" else -depth))
    for name in list(paths) if kind == "language" else ():
        if (language := name.partition("-")[0]) != name and language in paths:  # "en-us" beside "en"
            paths[language] += paths.pop(name)
            ranks[language] = max(ranks[language], ranks[name])
    if len(paths) < 2:
        return ""
    kept, *others = sorted(paths, key=lambda name: (ranks[name], len(paths[name]), name), reverse=True)
    flags = _flags(sorted(paths[kept]), {name: paths[name] for name in others})
    if not flags and len(paths[kept]) > (1 - _LEAST_SHARE) * sum(map(len, paths.values())):
        return ""
    names = ", ".join([kept, *others][:_MOST_NAMES]) + ", ..." * (len(paths) > _MOST_NAMES)
    return f"the archive holds {len(paths)} {kind}s ({names})" + (flags and f"; to keep only {kept}: {flags}")


def _flags(kept: list[str], others: dict[str, list[str]]) -> str:
    """Flags that leave out all of the other paths and none of the kept ones, or "" if too many are needed."""
    globs, rest = [], []
    for name, paths in sorted(others.items()):
        marks = (mark for mark in (f".{name}.", f"={name}") if not any(mark in path for path in kept))
        if mark := next((mark for mark in marks if all(mark in path for path in paths)), ""):
            globs.append(f"*{mark}*")
        else:
            rest += paths
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for path in rest:
        groups[_widest_folder(path, kept)].append(path)
    globs += sorted(_glob(folder, paths, others) for folder, paths in groups.items())
    if "" not in groups and len(globs) <= _MOST_GLOBS:
        return " ".join(f"--exclude {shlex.quote(glob)}" for glob in globs)
    own = _folder(kept)
    is_apart = not any(path.startswith(own) for paths in others.values() for path in paths)
    return f"--include {shlex.quote(f'{own}*')}" if is_apart else ""


def _widest_folder(path: str, kept: list[str]) -> str:
    """The outermost folder of the path that holds no kept path; the path itself; or "" if that is kept."""
    for end in [*(slash.end() for slash in re.finditer("/", path.partition("?")[0])), len(path) + 1]:
        place = bisect_left(kept, prefix := path[:end])
        if place == len(kept) or not (
            kept[place] == path if end > len(path) else kept[place].startswith(prefix)
        ):
            return prefix
    return ""


def _glob(widest: str, paths: list[str], names: Iterable[str]) -> str:
    """Pages that state nothing may share the widest folder, so the glob goes on to the edition's own."""
    if not widest.endswith("/"):
        return widest
    shared = _folder(paths)
    own = re.match(f".*?/({'|'.join(map(re.escape, names))})/", shared, re.IGNORECASE)
    return max(widest, own[0] if own else shared if len(paths) > 1 else "", key=len) + "*"


def _folder(paths: list[str]) -> str:
    """The innermost folder that holds all of the paths."""
    folders = zip(*(path.partition("?")[0].split("/")[:-1] for path in paths), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, folders))
