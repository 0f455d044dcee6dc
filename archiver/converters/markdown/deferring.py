"""Spares every process the import of a library that another library needs only now and then."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


@contextmanager
def deferred(name: str) -> Iterator[None]:
    """Within the block, `import name` gives a stand-in, which imports the module when it is first used.

    importlib's LazyLoader does not serve: an import statement is enough to make it load.
    """

    def withdraw() -> None:
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]

    def attribute(key: str) -> object:
        withdraw()
        return getattr(import_module(name), key)

    stand_in = ModuleType(name)
    vars(stand_in)["__getattr__"] = attribute
    sys.modules.setdefault(name, stand_in)
    try:
        yield
    finally:
        withdraw()
