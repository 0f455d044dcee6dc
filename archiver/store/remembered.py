"""archiver.json: the options that an archive remembers. It is a visible file, so that a clone has them too.

Its keys are start URLs, and "*" for what `rebuild` has set. An archive with the default options has none.
"""

import json
from pathlib import Path
from typing import Any

from archiver.model.blob import Blob
from archiver.model.errors import ArchiverError
from archiver.store.visible_files import VisibleFiles

NAME = "archiver.json"
ALL_STARTS = "*"

Remembered = dict[str, dict[str, Any]]


def read(root: Path) -> Remembered:
    try:
        found = json.loads((root / NAME).read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        found = None
    if not (isinstance(found, dict) and all(isinstance(options, dict) for options in found.values())):
        raise ArchiverError(f"{root / NAME} does not hold an archive's options: fix it, or move it away")
    return found


def write(files: VisibleFiles, remembered: Remembered) -> None:
    if kept := {starts: options for starts, options in remembered.items() if options}:
        files.write(
            NAME, Blob(json.dumps(kept, ensure_ascii=False, indent=2, sort_keys=True).encode() + b"\n")
        )
    else:
        files.remove(NAME)
