"""A page that belongs to no archive: only the links within it can be resolved."""

from collections.abc import Callable, Iterator

from archiver.model import marks, urls
from archiver.model.page import Draft
from archiver.store import front_matter
from archiver.store.names import ASSET_FOLDER


def markdown(
    draft: Draft, type: str, url: str = "", *, root: str = "", relink: Callable[[str], str] = str
) -> Iterator[str]:
    """Front matter and text. `root` leads to the folder that holds ASSET_FOLDER."""

    def is_own(target: str) -> bool:
        return target.partition("#")[0] == "" or urls.split_anchor(target)[0] == url

    def anchor_of(target: str) -> str:
        return marks.anchor_of(target.removeprefix(url))

    def destination(kind: str, target: str) -> str:
        if target.startswith(marks.ASSET):
            return root + ASSET_FOLDER + target.removeprefix(marks.ASSET)
        if kind == marks.LINK and is_own(target):
            return marks.fragment(anchor_of(target), draft.anchors) or "#"
        return relink(target)

    linked = {anchor_of(target) for target in draft.targets if is_own(target)}
    yield front_matter.write(url, type, draft.metadata)
    for piece in marks.pieces(draft.text):
        yield marks.resolve(piece, destination, linked)
