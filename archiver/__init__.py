"""Turn a website, with its PDFs and Office files, into a folder of Markdown.

Each name is imported on first use, so that the command and its workers start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from archiver.version import VERSION

if TYPE_CHECKING:
    from archiver.blob import Blob as Blob
    from archiver.crawler.fetch import Fetcher as Fetcher
    from archiver.crawler.fetch import Request as Request
    from archiver.crawler.fetch import Response as Response
    from archiver.errors import ArchiverError as ArchiverError
    from archiver.errors import ConversionError as ConversionError
    from archiver.errors import FetchError as FetchError
    from archiver.errors import UsageError as UsageError
    from archiver.extraction.fields import Field as Field
    from archiver.extraction.page import Page as Page
    from archiver.extraction.recipe import load_recipe as load_recipe
    from archiver.extraction.router import Router as Router
    from archiver.page import Link as Link
    from archiver.pipeline.api import archive as archive
    from archiver.pipeline.api import convert as convert
    from archiver.pipeline.api import crawl as crawl
    from archiver.pipeline.api import rebuild as rebuild
    from archiver.pipeline.crawl.summary import Summary as Summary
    from archiver.pipeline.local import Converted as Converted
    from archiver.pipeline.records import extract as extract
    from archiver.pipeline.records import learn as learn
    from archiver.pipeline.status import Status as Status
    from archiver.pipeline.status import status as status
    from archiver.store.export import Exported as Exported
    from archiver.store.export import export as export
    from archiver.store.search import Hit as Hit
    from archiver.store.search import search as search

_EXPORTS = {
    "blob": ("Blob",),
    "crawler.fetch": ("Fetcher", "Request", "Response"),
    "errors": ("ArchiverError", "ConversionError", "FetchError", "UsageError"),
    "extraction.fields": ("Field",),
    "extraction.page": ("Page",),
    "extraction.recipe": ("load_recipe",),
    "extraction.router": ("Router",),
    "page": ("Link",),
    "pipeline.api": ("archive", "convert", "crawl", "rebuild"),
    "pipeline.crawl.summary": ("Summary",),
    "pipeline.local": ("Converted",),
    "pipeline.records": ("extract", "learn"),
    "pipeline.status": ("Status", "status"),
    "store.export": ("Exported", "export"),
    "store.search": ("Hit", "search"),
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}

__version__ = VERSION


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'archiver' has no attribute {name!r}")
    return getattr(import_module(f"archiver.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULES)
