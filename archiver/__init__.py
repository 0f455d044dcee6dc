"""Turn a website, with its PDFs and Office files, into a folder of Markdown.

Each name is imported on first use, so that the command and its workers start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from archiver.version import VERSION

if TYPE_CHECKING:
    from archiver.api.converting import Converted as Converted
    from archiver.api.converting import convert as convert
    from archiver.api.converting import rebuild as rebuild
    from archiver.api.crawling import Summary as Summary
    from archiver.api.crawling import archive as archive
    from archiver.api.crawling import crawl as crawl
    from archiver.api.history import Diff as Diff
    from archiver.api.history import Restored as Restored
    from archiver.api.history import Run as Run
    from archiver.api.history import diff as diff
    from archiver.api.history import restore as restore
    from archiver.api.history import runs as runs
    from archiver.api.reading import export as export
    from archiver.api.reading import search as search
    from archiver.api.reading import status as status
    from archiver.api.records import extract as extract
    from archiver.api.records import learn as learn
    from archiver.fetch import Fetcher as Fetcher
    from archiver.fetch import Request as Request
    from archiver.fetch import Response as Response
    from archiver.library.export import Exported as Exported
    from archiver.library.search import Hit as Hit
    from archiver.library.status import Status as Status
    from archiver.model.blob import Blob as Blob
    from archiver.model.errors import ArchiverError as ArchiverError
    from archiver.model.errors import ConversionError as ConversionError
    from archiver.model.errors import FetchError as FetchError
    from archiver.model.errors import RefreshHeld as RefreshHeld
    from archiver.model.errors import UsageError as UsageError
    from archiver.model.page import Link as Link
    from archiver.records.fields import Field as Field
    from archiver.records.page import Page as Page
    from archiver.records.recipe import load_recipe as load_recipe
    from archiver.records.router import Router as Router

_EXPORTS = {
    "api.converting": ("Converted", "convert", "rebuild"),
    "api.crawling": ("Summary", "archive", "crawl"),
    "api.history": ("Diff", "Restored", "Run", "diff", "restore", "runs"),
    "api.reading": ("export", "search", "status"),
    "api.records": ("extract", "learn"),
    "fetch": ("Fetcher", "Request", "Response"),
    "library.export": ("Exported",),
    "library.search": ("Hit",),
    "library.status": ("Status",),
    "model.blob": ("Blob",),
    "model.errors": ("ArchiverError", "ConversionError", "FetchError", "RefreshHeld", "UsageError"),
    "model.page": ("Link",),
    "records.fields": ("Field",),
    "records.page": ("Page",),
    "records.recipe": ("load_recipe",),
    "records.router": ("Router",),
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}

__version__ = VERSION


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'archiver' has no attribute {name!r}")
    return getattr(import_module(f"archiver.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULES)
