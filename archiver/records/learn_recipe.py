"""A recipe from example pages, which are files or URLs."""

import logging
import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal, TypeAlias, Unpack

from archiver.fetch import Response
from archiver.model import urls
from archiver.model.errors import ArchiverError, ConversionError, UsageError
from archiver.model.options import IdentityOptions, StrPath, settings_of, start_url
from archiver.records.learning.examples import checked_examples, load_examples
from archiver.records.learning.highlight import highlighted
from archiver.records.learning.learner import Learned, learn_fields
from archiver.records.loading import needs_render, page_of, read_file
from archiver.records.page import Page

_Record: TypeAlias = Mapping[str, str | list[str] | None]

_log = logging.getLogger("archiver")


class FetchOptions(IdentityOptions, total=False):
    config: StrPath
    render: Literal["never", "auto", "always"]
    browser: str
    ignore_robots: bool


def learn(
    examples: StrPath | Mapping[str, _Record | Sequence[_Record]],
    output: StrPath | None = None,
    *,
    avoid: str | Sequence[str] = (),
    highlight: StrPath | None = None,
    **options: Unpack[FetchOptions],
) -> Learned:
    """Learn a recipe from an EXAMPLES.json, or from a mapping like it, and write it to `output`.

    `options` say how examples that are URLs are fetched, as for a crawl.
    """
    if isinstance(examples, Mapping):
        folder, wanted = Path(), checked_examples(examples)
    else:
        folder, wanted = Path(examples).parent, load_examples(Path(examples))
    pages = _fetched([name for name in wanted if urls.is_web(name)], options)
    trees = {
        name: (pages.get(name) or _example_file(folder / name.replace("\\", "/"))).tree for name in wanted
    }
    learned = learn_fields(wanted, trees, [avoid] if isinstance(avoid, str) else avoid)
    if output and learned.fields:
        _write(Path(output), learned.recipe)
    if highlight:
        for number, (name, tree) in enumerate(trees.items(), 1):
            slug = "-".join(re.findall(r"[A-Za-z0-9]+", Path(urls.without_credentials(name)).stem))[:60]
            _write(
                Path(highlight, f"{number}-{slug}.html"),
                highlighted(tree, learned.fields, learned.each, learned.siblings),
            )
    return learned


def _fetched(addresses: Sequence[str], options: FetchOptions) -> dict[str, Page]:
    if not addresses:
        return {}
    from archiver.fetch.network import Network

    pages, settings = {}, settings_of(addresses, options)
    with closing(Network(settings, None, note=_log.warning)) as network:
        for address in addresses:
            try:
                url, response = network.get(start_url(address), render=settings.render == "always")
                if settings.render == "auto" and needs_render(response.body, url, _content_type(response)):
                    url, response = network.get(url, render=True)
            except ArchiverError as error:
                raise ArchiverError(f"{urls.without_credentials(address)}: {error}", error.kind) from error
            pages[address] = page_of(response.body, url, _content_type(response))
    return pages


def _content_type(response: Response) -> str:
    return response.headers.get("content-type", "")


def _example_file(path: Path) -> Page:
    try:
        body, format = read_file(str(path))
    except (ConversionError, ValueError) as error:
        raise UsageError(f"cannot read the example {path}: {error}") from error
    if format != "html":
        raise UsageError(f"the example {path} is not a web page, but {format}")
    return page_of(body, str(path), format=format)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
