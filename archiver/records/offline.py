"""Runs a router on local files and on saved pages, which no crawl has tagged."""

import json
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO

from archiver.model import urls
from archiver.records.page import HandlerResult, Page, Record
from archiver.records.router import Router


def handle_file(router: Router, page: Page) -> HandlerResult:
    """No link led to a file, so it is tried as each kind of page, unless its path picks among them."""
    is_picked = any(route.matches(page.url) for route in router.routes)
    routes = [route for route in router.routes if not (is_picked and route.paths) or route.matches(page.url)]
    results = [router.handle(page, [tag]) for tag in dict.fromkeys(route.tag for route in routes)]
    # Where one kind gave records, the errors of the other kinds are not reported.
    fitting = [result for result in results if result.records] or results
    return HandlerResult(
        records=[record for result in fitting for record in result.records],
        errors=[error for result in fitting for error in result.errors],
        tags=[tag for result in fitting for tag in result.tags],
    )


def replay(
    router: Router,
    saved: Mapping[str, Sequence[str]],
    aliases: Mapping[str, str],
    load: Callable[[str], Page],
) -> Iterator[tuple[str, HandlerResult]]:
    """Each saved URL's result, under its stored tags and those that the router's own links give it.

    `aliases` maps the key of one URL to that of another.
    """
    known = {urls.key(url): url for url in saved}
    tags = {url: list(stored) for url, stored in saved.items()}
    waiting = deque(saved)
    # A later link may give a page another tag, so no result is final before the end. They wait in a file.
    offsets: dict[str, int] = {}
    with tempfile.TemporaryFile() as file:
        while waiting:
            url = waiting.popleft()
            if url in offsets or not router.handles(url, tags[url]):
                continue
            result = router.handle(load(url), tags[url])
            offsets[url] = _put(result, file)
            for link, tag in result.follows or ():
                key = urls.key(link)
                if tag and (target := known.get(aliases.get(key, key))) and tag not in tags[target]:
                    tags[target].append(tag)
                    offsets.pop(target, None)
                    waiting.append(target)
        yield from ((url, _take(offsets[url], file)) for _, url in sorted(known.items()) if url in offsets)


def _put(result: HandlerResult, file: IO[bytes]) -> int:
    offset = file.tell()
    records = [(record.dataset, record.data) for record in result.records]
    file.write(json.dumps([records, result.errors, result.tags]).encode() + b"\n")
    return offset


def _take(offset: int, file: IO[bytes]) -> HandlerResult:
    file.seek(offset)
    records, errors, tags = json.loads(file.readline())
    return HandlerResult(
        records=[Record(dataset, data, data) for dataset, data in records], errors=errors, tags=tags
    )
