"""Why a recipe or a router collected no records."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from archiver.model.skips import SKIP_TEXTS
from archiver.records.recipe import PageKind
from archiver.records.router import Route, Router


class SkippedLink(NamedTuple):
    url: str
    tags: Sequence[str]
    reason: str  # a Skip


def explain_empty(
    router: Router, datasets: Collection[str], handled: Iterable[str], skipped: Iterable[SkippedLink] = ()
) -> Iterator[str]:
    """One line for each kind of page that has fields but no records, or one for all of Python's handlers.

    `datasets` are those with records, and `handled` are the tags of the routes that were given a page.
    """
    kinds = [route for route in router.routes if isinstance(route.handler, PageKind)]
    groups = {
        f"no records of [pages.{route.tag}]": [route]
        for route in kinds
        if isinstance(route.handler, PageKind) and route.handler.fields and route.tag.lower() not in datasets
    }
    if not kinds and not datasets:
        groups = {"no records": router.routes}
    if not groups:
        return
    missed: dict[str, list[SkippedLink]] = {name: [] for name in groups}
    for link in skipped:
        routes = [route for route in router.routes_for(link.url, link.tags) if not route.is_fallback]
        for name, group in groups.items():
            if any(route in group for route in routes):
                missed[name].append(link)
    tags = set(handled)
    for name, group in groups.items():
        yield f"{name}: {_cause(group, tags, missed[name])}"


def _cause(routes: Sequence[Route], handled: Collection[str], missed: Sequence[SkippedLink]) -> str:
    unused = [route for route in routes if route.tag not in handled]
    if unused and missed:
        link = next((link for link in missed if SKIP_TEXTS[link.reason].remedy), missed[0])
        reason, remedy, _ = SKIP_TEXTS[link.reason]
        return f"its pages were skipped, such as {link.url} ({reason})" + (f": {remedy}" if remedy else "")
    if not unused:
        return "pages of that kind were found, but none gave a complete record: check the selectors"
    if globs := [glob for route in unused for glob in route.paths]:
        return f"no page's path matches {' or '.join(globs)}"
    if unused[0].is_fallback:
        return "no web page was left for it by the other kinds"
    return f"no link was followed with the tag {unused[0].tag}: check the selectors in `follow`"
