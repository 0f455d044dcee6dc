"""Converting local files, and converting an archive again."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from archiver.jobs.local import Converted as Converted
from archiver.jobs.local import convert_one
from archiver.jobs.local import convert_paths as convert_paths
from archiver.model.blob import Blob
from archiver.model.options import ContentOptions, RebuildOptions, StrPath, settings_of, start_url

if TYPE_CHECKING:
    from archiver.jobs.rebuild import Rebuilt


def convert(
    source: StrPath | bytes, *, name: str = "", url: str = "", **options: Unpack[ContentOptions]
) -> Converted:
    """Convert a file, or bytes, in this process. Worker processes help with a long or scanned PDF.

    `name` tells formats apart that have no signature, such as CSV. Links are resolved against `url`.
    """
    body = Blob(source if isinstance(source, bytes) else Path(source))
    name = name or ("" if isinstance(source, bytes) else os.path.basename(source))
    return convert_one(body, name, url and start_url(url), settings_of((), options).conversion)


def rebuild(path: StrPath, **options: Unpack[RebuildOptions]) -> "Rebuilt":
    """Convert an archive again from its originals, as `archiver rebuild` does."""
    from archiver.jobs import rebuild

    return rebuild.rebuild(Path(path), options)
