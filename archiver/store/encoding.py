"""The stored form of the plain data. The keys here are the disk format; field names may change freely."""

import json
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from archiver.model.crawl import FetchResult, RunState
from archiver.model.navigation import Menu, MenuLine, Navigation
from archiver.model.page import Draft, Link, Metadata, Signals
from archiver.model.saved import DraftInfo, Revision

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

T = TypeVar("T", bound="DataclassInstance")


class Codec(Generic[T]):
    """A dataclass as a JSON object. `keys` are in the order of the fields; a new one needs a default."""

    def __init__(self, kind: type[T], keys: str) -> None:
        self._kind = kind
        self._fields = dict(zip(keys.split(), (field.name for field in fields(kind)), strict=True))

    def encode(self, value: T) -> dict[str, Any]:
        return dict(zip(self._fields, vars(value).values(), strict=True))

    def decode(self, stored: dict[str, Any]) -> T:
        return self._kind(**{self._fields[key]: value for key, value in stored.items()})


REVISION = Codec(
    Revision, "original type extension fetched_at headers draft converter failure warning needs_secret login"
)
RUN = Codec(
    RunState,
    "number signature starts is_single phase finished stopped starts_answered starts_failed first_failure"
    " areas start_marks renders pruned gone_and_pruned start_listings page_lists closed_families"
    " start_roots moves kept_roots",
)
_RESULT = Codec(FetchResult, "url version redirect permanent skip kind message status")
_METADATA = Codec(Metadata, "title author date description language version")
_SIGNALS = Codec(
    Signals,
    "noindex nofollow needs_render login_form refresh_to"
    " platform is_static login_required not_found same_as home page_list"
    " is_recognised lacks_ocr other_description",
)


def encode_result(result: FetchResult) -> str:
    revision = result.revision and REVISION.encode(result.revision)
    return json.dumps(_RESULT.encode(result) | {"version": revision})


def decode_result(text: str) -> FetchResult:
    stored = json.loads(text)
    return _RESULT.decode(stored | {"version": stored["version"] and REVISION.decode(stored["version"])})


def encode_info(draft: Draft) -> bytes:
    lists = (draft.links, draft.images, draft.targets, list(draft.assets), draft.warnings)
    return json.dumps([_METADATA.encode(draft.metadata), _SIGNALS.encode(draft.signals), *lists]).encode()


def encode_navigation(navigation: Navigation) -> bytes:
    """A line of JSON, and one more for each sidebar. b"" if the page shows nothing of the site's order."""
    lines = ([navigation.next, navigation.bar, navigation.listed], *navigation.sidebars)
    return "\n".join(map(json.dumps, lines)).encode() if any(vars(navigation).values()) else b""


def decode_navigation(data: bytes) -> tuple[Navigation, list[bytes]]:
    """The sidebars are left for `decode_menu`."""
    if not data:
        return Navigation(), []
    first, *sidebars = data.split(b"\n")
    following, bar, listed = json.loads(first)
    return Navigation(following, bar, list(map(MenuLine._make, listed))), sidebars


def decode_menu(data: bytes) -> Menu:
    return list(map(MenuLine._make, json.loads(data)))


def with_metadata(info: bytes, metadata: Metadata) -> bytes:
    return json.dumps([_METADATA.encode(metadata), *json.loads(info)[1:]]).encode()


def decode_info(data: bytes) -> DraftInfo:
    metadata, signals, links, *rest = json.loads(data)
    return DraftInfo(
        _METADATA.decode(metadata), _SIGNALS.decode(signals), [Link(*row) for row in links], *rest
    )
