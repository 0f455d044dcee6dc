"""`archiver URL --dry-run`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from archiver.model import urls
from archiver.model.errors import one_line
from archiver.model.skips import SKIP_TEXTS

if TYPE_CHECKING:
    from archiver.api.crawling import Preview


def preview_lines(previews: list["Preview"]) -> Iterator[str]:
    for number, start in enumerate(previews):
        yield ("\n" if number else "") + f"Start: {start.url}"
        if start.scope:
            yield f"Scope: {start.scope}"
        yield f"Platform: {start.platform or 'not known, so general rules apply'}"
        if start.page_list:
            yield f"List of pages: {start.page_list}"
        yield from _group(f"Followed: {len(start.followed)}", start.followed)
        for skip, text in SKIP_TEXTS.items():
            if found := start.skipped.get(skip):
                remedy = f", lifted by {text.remedy}" if text.remedy else ""
                yield from _group(f"Skipped, {text.reason}: {len(found)}{remedy}", found)


def _group(title: str, found: list[str]) -> Iterator[str]:
    yield f"\n{title}"
    yield from (f"  {one_line(urls.clean(url))}" for url in found)
