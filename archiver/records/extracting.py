"""Records from files, folders and archives, with no network."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from archiver.converters.registry import READERS
from archiver.library.reader import ArchiveReader
from archiver.model import urls
from archiver.model.errors import ArchiverError, UsageError
from archiver.model.options import StrPath
from archiver.records import offline
from archiver.records.diagnosis import explain_empty
from archiver.records.llm import ModelClient
from archiver.records.loading import page_of, read_file
from archiver.records.page import HandlerResult, Page
from archiver.records.recipe import load_recipe
from archiver.records.router import Router
from archiver.store import index
from archiver.store.archive import ANSWERS_FILE, STATE_FILE

_log = logging.getLogger("archiver")


def extract(
    recipe: StrPath | Router,
    *paths: StrPath,
    model_url: str = "",
    model: str = "",
    max_model_calls: int | None = None,
    on_error: Callable[[str, ArchiverError], None] | None = None,
) -> Iterator[dict[str, Any]]:
    """The records in files, folders and archives. What goes wrong goes to `on_error`, or else is logged."""
    beside_recipe = None if isinstance(recipe, Router) else Path(f"{recipe}.answers")
    cache = next((Path(path, ANSWERS_FILE) for path in paths if _is_archive(path)), beside_recipe)
    asked = ModelClient(model_url, model, max_model_calls, cache) if model_url else None
    router = recipe if isinstance(recipe, Router) else load_recipe(Path(recipe), asked)
    router.model = asked or router.model
    return _records(router, paths, on_error or (lambda source, error: _log.warning("%s: %s", source, error)))


def _records(
    router: Router, paths: Sequence[StrPath], on_error: Callable[[str, ArchiverError], None]
) -> Iterator[dict[str, Any]]:
    handled: set[str] = set()
    is_silent = True
    for path in paths:
        for source, result in _results(router, os.fspath(path)):
            if isinstance(result, ArchiverError):
                on_error(source, result)
                is_silent = False
                continue
            handled.update(result.tags)
            is_silent &= not (result.records or result.errors)
            for message in result.errors:
                on_error(source, ArchiverError(message, "extraction"))
            yield from (record.data for record in result.records)
    for line in explain_empty(router, (), handled) if is_silent else ():
        on_error(
            os.fspath(paths[0]) if len(paths) == 1 else f"{len(paths)} paths",
            ArchiverError(line, "extraction"),
        )


def _results(router: Router, path: str) -> Iterator[tuple[str, HandlerResult | ArchiverError]]:
    if urls.is_web(path):
        raise UsageError(
            "extract reads files and archives; for a URL, use: archiver URL --recipe RECIPE.toml"
        )
    if _is_archive(path):
        yield from _replayed(router, Path(path))
        return
    is_folder = os.path.isdir(path)
    for file in _files_under(Path(path)) if is_folder else [path]:
        try:
            body, format = read_file(file)
            if format == "html" or not is_folder:
                yield file, offline.handle_file(router, page_of(body, file, format=format))
        except ArchiverError as error:
            yield file, error


def _is_archive(path: StrPath) -> bool:
    return Path(path, STATE_FILE).is_file() or Path(path, index.NAME).is_file()


def _replayed(router: Router, root: Path) -> Iterator[tuple[str, HandlerResult]]:
    with ArchiveReader(root).originals() as originals:

        def load(url: str) -> Page:
            page = originals.get(urls.key(url))
            assert page and page.revision
            content_type = page.revision.headers.get("content-type", "")
            body = originals.body(page.revision)
            return page_of(body, url, content_type, format=page.revision.type, depth=page.depth)

        saved = (page for page in originals if page.file and page.revision and not page.gone)
        tags = {page.url: page.tags for page in saved if page.type in READERS}
        aliases = {page.key: page.alias_of for page in originals if page.alias_of}
        yield from offline.replay(router, tags, aliases, load)


def _files_under(folder: Path) -> list[str]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [str(path) for path in found if not any(part[0] == "." for part in path.relative_to(folder).parts)]
