"""Records from files, archives and examples: where extraction meets the other stages."""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from archiver import marks, urls
from archiver.blob import Blob
from archiver.converters.document import Element, Source
from archiver.converters.sniff import sniff
from archiver.errors import ArchiverError, ConversionError, UsageError
from archiver.extraction import offline
from archiver.extraction.model import Model
from archiver.extraction.page import Outcome, Page
from archiver.extraction.recipe import load_recipe
from archiver.extraction.router import Router
from archiver.options import StrPath
from archiver.page import Metadata
from archiver.settings import ConvertOptions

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
        from archiver.converters import conversion, registry

        if format not in registry.READERS:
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
    trees = {name: _example_page(name, folder).tree for name in wanted}
    learned = learn_fields(wanted, trees, [avoid] if isinstance(avoid, str) else avoid)
    if output and learned.fields:
        _write(Path(output), learned.recipe)
    if highlight:
        for number, (name, tree) in enumerate(trees.items(), 1):
            slug = "-".join(re.findall(r"[A-Za-z0-9]+", Path(name).stem))[:60]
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
    cache = None if isinstance(recipe, Router) else Path(f"{recipe}.answers")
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
    is_folder = os.path.isdir(path)
    for file in _files_under(Path(path)) if is_folder else [path]:
        try:
            body, format = _file(file)
            if format == "html" or not is_folder:
                yield file, offline.handle_file(router, page_of(body, file, format=format))
        except ArchiverError as error:
            yield file, error


def _files_under(folder: Path) -> list[str]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [str(path) for path in found if not any(part[0] == "." for part in path.relative_to(folder).parts)]


def _file(path: str) -> tuple[Blob, str]:
    try:
        body = Blob(sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes())
    except OSError as error:
        raise ConversionError(error.strerror or str(error)) from error
    format = sniff(body, name=path)
    return body, "html" if format == "txt" else format  # a fragment of HTML has no signature


def _example_page(name: str, folder: Path) -> Page:
    path = folder / name.replace("\\", "/")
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
