"""The pages that index.jsonl lists, and their files."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from archiver.library.readback.blocks import Block, read_blocks
from archiver.store import front_matter, names

_FRONT_MATTER_LINES = 50


def is_page(file: str) -> bool:
    """Whether a file is Markdown of our making, and not one that was saved as it came."""
    return not file.startswith(names.ASSET_FOLDER)


def is_own_file(root: Path, file: str) -> bool:
    """Whether the file is there. A symbolic link out of the archive, which a clone may bring, is not."""
    path = f"{root}/{file}"
    if os.path.islink(path) or "/" in file:
        return os.path.isfile(path) and Path(path).resolve().is_relative_to(root.resolve())
    return os.path.isfile(path)


def file_stamp(path: Path | str) -> str:
    """Changes when the file does."""
    stat = os.stat(path)
    return f" {stat.st_size} {stat.st_mtime_ns} "


@contextmanager
def open_page(root: Path, file: str) -> Iterator[tuple[dict[str, str], Iterator[Block]]]:
    """A page's front matter and its blocks. Git or an editor may have changed its line ends."""
    if not is_own_file(root, file):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), f"{root}/{file}")
    with open(f"{root}/{file}", encoding="utf-8-sig", errors="replace") as lines:
        head = list(islice(lines, 1))
        for line in islice(lines, _FRONT_MATTER_LINES):
            head.append(line)
            if line.rstrip() == head[0].rstrip() == "---":
                head[0] = head[-1] = "---\n"
                head += islice(lines, 1)
                break
        fields, body = front_matter.split("".join(head))
        *whole, last = body.split("\n")
        yield fields, read_blocks(chain((line + "\n" for line in whole), filter(None, [last]), lines))
