"""The pages that index.jsonl lists, and their files."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from archiver.library.readback.blocks import Block, read_blocks
from archiver.model.errors import ArchiverError
from archiver.store import front_matter, index, names
from archiver.store.archive import STATE_FILE

_FRONT_MATTER_LINES = 50


def require_pages(root: Path) -> None:
    if (root / STATE_FILE).is_file() and not (root / index.NAME).is_file():
        raise ArchiverError(f"{root} has no {index.NAME} yet: let its crawl end, or run that again")
    index.require(root)


def is_page(file: str) -> bool:
    """Whether a file is Markdown of our making, and not one that was saved as it came."""
    return not file.startswith(names.ASSET_FOLDER)


@contextmanager
def open_page(root: Path, file: str) -> Iterator[tuple[dict[str, str], Iterator[Block]]]:
    """A page's front matter and its blocks. Git or an editor may have changed its line ends."""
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
