"""Records from files, archives and examples: where extraction meets the other stages."""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from archiver import marks, urls
from archiver.blob import Blob
from archiver.converters.document import Element, Source
from archiver.converters.registry import READERS
from archiver.converters.sniff import sniff
from archiver.errors import ArchiverError, ConversionError, UsageError
from archiver.extraction import offline
from archiver.extraction.model import Model
from archiver.extraction.page import Outcome, Page
from archiver.extraction.recipe import load_recipe
from archiver.extraction.router import Router
from archiver.options import StrPath, settings_of, start_url
from archiver.page import Metadata
from archiver.settings import ConvertOptions
from archiver.store import index
from archiver.store.archive import ANSWERS_FILE, STATE_FILE, Archive, require_state
from archiver.store.readback.state import read_state

if TYPE_CHECKING:
    from archiver.extraction.learning.lessons import Learned

_log = logging.getLogger("archiver")


def page_of(
    body: Blob,
    url: str,
    content_type: str = "",
    *,
    format: str = "",
    options: ConvertOptions | None = None,
    depth: int = 0,
) -> Page:
    """A page from its bytes. `url` may be a file's path. A document that is not HTML has an empty tree."""
    is_web = urls.is_web(url)
    name = urls.split(url).path if is_web else url
    source = Source(body, url if is_web else "", name, content_type, options or ConvertOptions())
    format = format or sniff(body, content_type, name)

    def load_tree() -> Element:
        from archiver.converters.readers.html.parsing import parse

        return parse(body.read() if format == "html" else b"<html>", content_type, source.url)

    def convert() -> tuple[str, Metadata]:
        from archiver.converters import conversion

        if format not in READERS:
            return "", Metadata()
        draft = conversion.convert(source, format)
        return marks.resolve(draft.text.read().decode(), lambda _, target: target, ()), draft.metadata

    return Page(url, load_tree, convert, depth=depth)


def learn(
    examples: StrPath | Mapping[str, Mapping[str, str | list[str] | None]],
    output: StrPath | None = None,
    *,
    avoid: str | Sequence[str] = (),
    highlight: StrPath | None = None,
) -> "Learned":
    """Learn a recipe from an EXAMPLES.json, or from a mapping like it, and write it to `output`."""
    from archiver.extraction.learning.examples import checked_examples, load_examples
    from archiver.extraction.learning.highlight import highlighted
    from archiver.extraction.learning.lessons import learn_fields

    if isinstance(examples, Mapping):
        folder, wanted = Path(), checked_examples(examples)
    else:
        folder, wanted = Path(examples).parent, load_examples(Path(examples))
    pages = _fetched([name for name in wanted if urls.is_web(name)])
    trees = {
        name: (pages.get(name) or _example_file(folder / name.replace("\\", "/"))).tree for name in wanted
    }
    learned = learn_fields(wanted, trees, [avoid] if isinstance(avoid, str) else avoid)
    if output and learned.fields:
        _write(Path(output), learned.recipe)
    if highlight:
        for number, (name, tree) in enumerate(trees.items(), 1):
            slug = "-".join(re.findall(r"[A-Za-z0-9]+", Path(urls.without_credentials(name)).stem))[:60]
            _write(Path(highlight, f"{number}-{slug}.html"), highlighted(tree, learned.fields))
    return learned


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
    asked = Model(model_url, model, max_model_calls, cache) if model_url else None
    router = recipe if isinstance(recipe, Router) else load_recipe(Path(recipe), asked)
    router.model = asked or router.model
    return _records(router, paths, on_error or (lambda source, error: _log.warning("%s: %s", source, error)))


def _records(
    router: Router, paths: Sequence[StrPath], on_error: Callable[[str, ArchiverError], None]
) -> Iterator[dict[str, Any]]:
    for path in paths:
        for source, outcome in _outcomes(router, os.fspath(path)):
            if isinstance(outcome, ArchiverError):
                on_error(source, outcome)
                continue
            for message in outcome.errors:
                on_error(source, ArchiverError(message, "extraction"))
            yield from (record.data for record in outcome.records)


def _outcomes(router: Router, path: str) -> Iterator[tuple[str, Outcome | ArchiverError]]:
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
            body, format = _file(file)
            if format == "html" or not is_folder:
                yield file, offline.handle_file(router, page_of(body, file, format=format))
        except ArchiverError as error:
            yield file, error


def _is_archive(path: StrPath) -> bool:
    return Path(path, STATE_FILE).is_file() or Path(path, index.NAME).is_file()


def _replayed(router: Router, root: Path) -> Iterator[tuple[str, Outcome]]:
    require_state(root)
    with read_state(root) as state:
        if state is None:  # its first run has only just begun
            return
        archive = Archive(root, state)

        def load(url: str) -> Page:
            page = archive.pages.get(urls.key(url))
            assert page and page.version
            body = archive.blobs.original(page.version.original, None)
            content_type = page.version.headers.get("content-type", "")
            return page_of(body, url, content_type, format=page.version.type, depth=page.depth)

        saved = archive.pages.where("file != '' AND version != '' AND NOT gone")
        tags = {page.url: page.tags for page in saved if page.type in READERS}
        aliases = {page.key: page.alias_of for page in archive.pages.where("alias_of != ''")}
        yield from offline.replay(router, tags, aliases, load)


def _files_under(folder: Path) -> list[str]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [str(path) for path in found if not any(part[0] == "." for part in path.relative_to(folder).parts)]


def _file(path: str) -> tuple[Blob, str]:
    try:
        if os.path.isfile(path):
            body = Blob(Path(path))
        else:  # a pipe can be read only once
            body = Blob(sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes())
        format = sniff(body, name=path)
    except OSError as error:
        raise ConversionError(error.strerror or str(error)) from error
    is_fragment = format == "txt" and re.search(r"\.html?$|^-$", path, re.IGNORECASE)
    return body, "html" if is_fragment else format


def _fetched(addresses: Sequence[str]) -> dict[str, Page]:
    if not addresses:
        return {}
    from archiver.pipeline.crawl.network import Network

    pages = {}
    with closing(Network(settings_of(addresses, {}), None)) as network:
        for address in addresses:
            try:
                url, response = network.get(start_url(address))
            except ArchiverError as error:
                raise ArchiverError(f"{urls.without_credentials(address)}: {error}", error.kind) from error
            pages[address] = page_of(response.body, url, response.headers.get("content-type", ""))
    return pages


def _example_file(path: Path) -> Page:
    try:
        body, format = _file(str(path))
    except (ConversionError, ValueError) as error:
        raise UsageError(f"cannot read the example {path}: {error}") from error
    if format != "html":
        raise UsageError(f"the example {path} is not a web page, but {format}")
    return page_of(body, str(path), format=format)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
