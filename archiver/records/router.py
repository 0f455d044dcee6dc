"""Which handlers a page goes to: those of its tags, else of its path, else the fallback."""

import ast
import dataclasses
import datetime
import decimal
import enum
import inspect
import json
import re
import textwrap
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar
from urllib.parse import unquote

from archiver.model import urls
from archiver.model.errors import ArchiverError, UsageError
from archiver.records.page import HandlerResult, Page, Record
from archiver.records.writers import SOURCE

if TYPE_CHECKING:
    from archiver.records.llm import ModelClient

Handler: TypeAlias = Callable[[Page], Any]
AnyHandler = TypeVar("AnyHandler", bound=Handler)

_NAME = re.compile(r"\w[\w-]{0,79}")


class Route(NamedTuple):
    tag: str
    paths: tuple[str, ...]
    handler: Handler
    is_fallback: bool = False

    def matches(self, url: str) -> bool:
        if not urls.is_web(url):
            return any(fnmatchcase("/" + PurePath(url).as_posix(), "*" + glob) for glob in self.paths)
        _, _, path, query = urls.split(url)
        spellings = (unquote(path), unquote(f"{path}?{query}" if query else path))
        return any(fnmatchcase(spelling, unquote(glob)) for glob in self.paths for spelling in spellings)


class Router:
    """Handlers by tag and path. A handler takes a Page, and yields dataclasses or dicts, or nothing."""

    def __init__(self, model: "ModelClient | None" = None) -> None:
        self.model = model  # answers the `ask` fields
        self.routes: list[Route] = []

    def on(self, tag: str, path: str | Sequence[str] = ()) -> Callable[[AnyHandler], AnyHandler]:
        """Handle the pages followed with `tag`, and untagged ones whose path fits a glob."""

        def register(handler: AnyHandler) -> AnyHandler:
            self.add(Route(tag, (path,) if isinstance(path, str) else tuple(path), handler))
            return handler

        if not isinstance(tag, str):
            raise UsageError('router.on needs a tag, as in @router.on("product")')
        return register

    def fallback(self, handler: AnyHandler) -> AnyHandler:
        """Handle the pages that no other handler takes."""
        self.add(Route("page", (), handler, is_fallback=True))
        return handler

    def add(self, route: Route) -> None:
        if not _NAME.fullmatch(route.tag):
            raise UsageError(f"{route.tag!r} names a file, so it may hold only letters, digits, _ and -")
        for other in self.routes:
            if other.tag != route.tag and other.tag.lower() == route.tag.lower():
                raise UsageError(
                    f"{other.tag!r} and {route.tag!r} differ only in case, and would share a file"
                )
        for glob in route.paths:
            if not glob.startswith(("/", "*")):
                raise UsageError(f"{glob!r} matches no path: begin it with / or *, as in '/catalog/*'")
        if inspect.iscoroutinefunction(route.handler) or inspect.isasyncgenfunction(route.handler):
            raise UsageError(f"the handler of {route.tag!r} is async, and must be a plain function")
        self.routes.append(route)

    def check(self) -> None:
        """Raise UsageError if no page can be handled, or a handler's source names a tag with no route."""
        if not any(route.paths or route.is_fallback for route in self.routes):
            raise UsageError("start URLs have no tag, so one route needs a path, or there must be a fallback")
        for route in self.routes:
            for tag in _literal_tags(route.handler):
                self.check_tag(tag)

    def check_tag(self, tag: str) -> None:
        known = dict.fromkeys(route.tag for route in self.routes)
        if tag and tag not in known:
            raise UsageError(f"the tag {tag!r} has no route; the routes are {', '.join(known)}")

    def routes_for(self, url: str, tags: Sequence[str] = ()) -> list[Route]:
        return (
            [route for route in self.routes if route.tag in tags]
            or [route for route in self.routes if route.matches(url)]
            or [route for route in self.routes if route.is_fallback]
        )

    def handles(self, url: str, tags: Sequence[str] = ()) -> bool:
        return bool(self.routes_for(url, tags))

    def handle(self, page: Page, tags: Sequence[str] = ()) -> HandlerResult:
        """Run each of the page's handlers once. One that fails costs only what it had yet to yield."""
        result = page.result = HandlerResult()
        page.model = self.model
        done = []
        for route in self.routes_for(page.url, tags or [page.tag]):
            result.tags.append(route.tag)
            if route.handler not in done:
                done.append(route.handler)
                self._run(route, page)
        if result.follows:
            result.follows = list(dict.fromkeys(result.follows))
        if result.retry:
            result.records, result.follows = [], []
        return result

    def _run(self, route: Route, page: Page) -> None:
        page.tag = route.tag
        result = page.result
        first_error, first_follow = len(result.errors), len(result.follows or ())
        try:
            for value in _values(route.handler(page)):
                result.records.append(_record(value, page))
            for tag in dict.fromkeys(tag for _, tag in (result.follows or [])[first_follow:]):
                self.check_tag(tag)
        except ArchiverError as error:
            result.errors.append(str(error))
        except Exception as error:
            # A handler is the user's code, and may fail in any way.
            result.errors.append(_described(error))
        result.errors[first_error:] = [f"{route.tag}: {error}" for error in result.errors[first_error:]]


def _values(result: Any) -> Iterable[Any]:
    if result is None:
        return ()
    return result if isinstance(result, Iterable) and not isinstance(result, Mapping | str) else [result]


def _record(value: Any, page: Page) -> Record:
    if isinstance(value, Mapping):
        dataset = page.tag
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        dataset = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", type(value).__name__)
    else:
        raise UsageError(f"a record must be a dataclass or a dict, not {type(value).__name__}")
    encoded = json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False).encode(errors="replace")
    return Record(dataset.lower(), {**json.loads(encoded), SOURCE: page.url}, value)


def _plain(value: Any) -> object:
    if dataclasses.is_dataclass(value):
        return {member.name: getattr(value, member.name) for member in dataclasses.fields(value)}
    match value:
        case datetime.date() | datetime.time():
            return value.isoformat()
        case decimal.Decimal() | PurePath():
            return str(value)
        case enum.Enum():
            return value.value
        case Mapping():
            return dict(value)
        case set() | frozenset():
            return sorted(value)
    raise UsageError(f"a record holds a {type(value).__name__}, which cannot be written as JSON")


def _described(error: Exception) -> str:
    """The exception on one line, with the place in the handler where it arose."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    place = f" ({PurePath(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""
    return " ".join(f"{type(error).__name__}: {error}{place}".split())


def _literal_tags(handler: Handler) -> Iterator[str]:
    """The tags that a handler's `follow` calls spell out. Computed ones are checked when they are used."""
    try:
        source = ast.parse(textwrap.dedent(inspect.getsource(handler)))
    except (OSError, TypeError, SyntaxError):
        return
    for call in ast.walk(source):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.func.attr == "follow":
            for tag in [*call.args[1:], *(word.value for word in call.keywords if word.arg == "tag")]:
                if isinstance(tag, ast.Constant) and isinstance(tag.value, str):
                    yield tag.value
