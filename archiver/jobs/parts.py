"""A slow document, such as a scanned book, as many tasks. Each has its own time limit, and any worker.

A worker cannot start tasks. So it gives the conversion up and returns its `Parts`; these are run, and the
conversion starts again with their results. Parts and results travel pickled, so that the process that
hands them on need not import a reader.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from archiver.model.blob import Blob, spool
from archiver.model.errors import ArchiverError

_KEPT_IN_MEMORY = 50_000  # bytes of a part's result


@dataclass(frozen=True)
class Parts:
    work: bytes  # a function, and the items to call it with
    count: int


class PartsNeeded(ArchiverError):
    parts: Parts


def slow_map(
    results: Sequence[Blob] | None,
) -> Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]:
    """A `Source.slow_map` that gives the results, or raises PartsNeeded if there are none yet."""

    def mapped(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        if results is None:
            needed = PartsNeeded("its parts have yet to be converted")
            items = list(items)
            needed.parts = Parts(pickle.dumps((function, items)), len(items))
            raise needed
        for blob in results:
            result = pickle.loads(blob.read())
            blob.discard()
            if isinstance(result, Exception):
                raise result
            yield result

    return mapped


def run_part(parts: Parts, number: int, scratch: Path | None) -> Blob:
    function, items = pickle.loads(parts.work)
    try:
        result = function(items[number])
    except Exception as error:  # raised again within the conversion, which knows what each error means
        result = error
    return spool([pickle.dumps(result)], scratch, _KEPT_IN_MEMORY)
