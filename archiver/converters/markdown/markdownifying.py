"""What markdownify writes: headings, rules, quotes, fences and code spans."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from archiver.converters.document import Element

_NO_PARENTS: frozenset[str] = frozenset()
_LANGUAGE = re.compile(r"[\w+#.-]+")


def markdownify(tag: str, text: str, element: Element | None = None) -> str:
    """`text` is the element's content, written already."""
    written: str = _converter().get_conv_fn_cached(tag)(element, text, _NO_PARENTS)
    return written.strip("\n")


@cache
def _converter() -> Any:
    # markdownify imports bs4, which imports a CSS engine: by far the slowest import of a conversion.
    with _deferred("soupsieve"):
        from markdownify import ATX, MarkdownConverter

    options: dict[str, Any] = {"code_language_callback": _language, "strip_pre": None}
    return MarkdownConverter(heading_style=ATX, **options)


@contextmanager
def _deferred(name: str) -> Iterator[None]:
    """Whoever imports the module meanwhile gets a stand-in, which loads it on first use."""

    def attribute(key: str) -> Any:
        if key.startswith("__"):  # the import system's own questions
            raise AttributeError(key)
        withdraw()
        return getattr(import_module(name), key)

    def withdraw() -> None:
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]

    stand_in = ModuleType(name)
    vars(stand_in)["__getattr__"] = attribute
    sys.modules.setdefault(name, stand_in)
    try:
        yield
    finally:
        withdraw()


def _language(pre: Element) -> str:
    name = _LANGUAGE.search(pre.get("data-language", ""))
    return name[0] if name else ""
