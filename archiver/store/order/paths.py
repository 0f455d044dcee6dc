"""What URLs alone tell of order: folders, numbers, and the further pages of a thread or a list."""

import re
from itertools import takewhile

_FOLDER_PAGE = re.compile(r"/(index|default)(\.[a-z]{2}(-\w+)?)?\.\w+$", re.IGNORECASE)
_PAGE_NUMBER = re.compile(
    r"(?<=[?&])(?:p|pg|page|paged|offset|start|skip|from)=(\d{1,9})(?:&|$)"
    r"|[/_-](?:page[-_/]?|p)(\d{1,9})/?(?=\.\w+$|\?|$)",
    re.IGNORECASE,
)


def segments(key: str) -> list[str]:
    """A folder's own page stands for the folder, and each query is an entry beneath its path."""
    path, mark, query = key.partition("?")
    return [*filter(None, _FOLDER_PAGE.sub("", path).split("/")), *([mark + query] if mark else ())]


def folder(key: str) -> list[str]:
    return key.partition("?")[0].split("/")[:-1]


def path_order(key: str) -> str:
    """Folders stay together, and `2` comes before `10`."""
    return "\x01".join(
        re.sub(r"\d+", lambda number: number[0].zfill(12), segment.lower()) + "\x02" + segment
        for segment in segments(key)
    )


def common(first: list[str], second: list[str]) -> list[str]:
    return [pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))]


def page_number(key: str) -> tuple[list[str], int]:
    """For a URL such as `thread/page-3`, the keys that its first page may have, and its number."""
    if not (found := _PAGE_NUMBER.search(key)):
        return [], 0
    before, after = key[: found.start()], key[found.end() :]
    return [(before + after).rstrip("?&"), f"{before}/{after}"], int(found[1] or found[2])
