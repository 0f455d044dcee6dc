"""The Page that a handler gets, and the result of handling it."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from lxml import etree

from archiver.model import urls
from archiver.model.errors import ArchiverError, UsageError
from archiver.model.page import Metadata
from archiver.records import annotations, json_ld, tree
from archiver.records.fields import Field
from archiver.records.tree import Element

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

    from archiver.records.llm import ModelClient

RecordType = TypeVar("RecordType")

_LINKS = "a[href], area[href], frame[src], iframe[src]"


class Record(NamedTuple):
    dataset: str  # safe as a file's name
    data: dict[str, Any]  # ready for JSON, with `_source`
    value: Any  # what the handler yielded


@dataclass
class HandlerResult:
    """What the handlers of one page found and asked for."""

    records: list[Record] = field(default_factory=list)
    follows: list[tuple[str, str]] | None = None  # URL and tag; None means every link, as usual
    skip: bool = False  # do not save the page
    retry: bool = False  # fetch it again
    stop: bool = False  # end the crawl after it
    errors: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)  # of the routes that took the page


class Page:
    """One fetched page. Each view of it is made on first use."""

    def __init__(
        self,
        url: str,
        load_tree: Callable[[], Element],
        convert: Callable[[], tuple[str, Metadata]],
        tag: str = "",
        depth: int = 0,
    ) -> None:
        self.url = url  # or the path of a local file
        self.tag = tag
        self.depth = depth
        self.result = HandlerResult()
        self.model: ModelClient | None = None
        self._load_tree = load_tree
        self._convert = convert

    @cached_property
    def tree(self) -> Element:
        """The page in lxml, as a browser would build it."""
        return self._load_tree()

    @cached_property
    def soup(self) -> "BeautifulSoup":
        from bs4 import BeautifulSoup

        return BeautifulSoup(etree.tostring(self.tree, method="html", encoding="unicode"), "html.parser")

    @property
    def markdown(self) -> str:
        """The main content, with absolute links and no front matter."""
        return self._converted[0]

    @property
    def meta(self) -> Metadata:
        return self._converted[1]

    @cached_property
    def json_ld(self) -> list[dict[str, Any]]:
        """Every JSON-LD object, with lists and graphs unpacked. Broken JSON is left out."""
        return json_ld.objects(self.tree)

    @cached_property
    def links(self) -> list[str]:
        """Every http and https link, absolute, without its fragment, and once."""
        return self._addresses([self.tree])

    def follow(self, links: str | Iterable[str], tag: str = "") -> None:
        """Follow the links in what a selector matches, or a list of URLs, and no others.

        They go to the handlers of `tag`; without one, they are routed by path.
        """
        if not isinstance(links, str):
            found = self._resolved(links)
        elif urls.is_web(links) or links.startswith(("/", "./", "../", "?")):
            found = self._resolved([links])
        else:
            found = self._addresses(tree.select(self.tree, links))
        if self.result.follows is None:
            self.result.follows = []
        self.result.follows += [(url, tag) for url in found]

    def select(self, record_type: type[RecordType], each: str = "", siblings: int = 0) -> list[RecordType]:
        """A dataclass filled from the page, or one from each match of `each`."""
        return [
            annotations.build(record_type, values)
            for values in self.read(annotations.fields_of(record_type), each, siblings)
        ]

    def read(
        self, fields: Mapping[str, Field], each: str = "", siblings: int = 0
    ) -> Iterator[dict[str, object]]:
        """The records that have every required field. What is wrong with the rest goes to the log."""
        scopes = map(tree.wrapped, tree.rows(self.tree, each, siblings) if each else [[self.tree]])
        for number, scope in enumerate(scopes, 1):
            faults: dict[str, str] = {}
            answers = self._answers(fields, scope if each else None, faults)
            record = {
                name: self._value(name, field, answers.get(name, []) if field.ask else scope, faults)
                for name, field in fields.items()
            }
            missing = [name for name, value in record.items() if value is None and not fields[name].optional]
            for name in missing:
                faults[name] = faults.get(name, "nothing matches") + ", so the record is dropped"
            place = f"record {number}, " if each else ""
            self.result.errors += [f"{place}field {name}: {fault}" for name, fault in faults.items()]
            if not missing and any(value not in (None, []) for value in record.values()):
                yield record

    def skip(self) -> None:
        """Do not save this page. Its records and links still count."""
        self.result.skip = True

    def retry(self) -> None:
        """Fetch this page again, as after a time-out. This try's records and links are dropped."""
        self.result.retry = True

    def stop(self) -> None:
        """End the crawl after this page. The next run goes on from here."""
        self.result.stop = True

    @cached_property
    def _converted(self) -> tuple[str, Metadata]:
        return self._convert()

    @cached_property
    def _base(self) -> str:
        own = self.url if urls.is_web(self.url) else ""
        declared = next((base.get("href") for base in self.tree.iter("base") if base.get("href")), None)
        return (declared and urls.resolve(declared, own)) or own

    def _addresses(self, elements: Iterable[Element]) -> list[str]:
        links = (
            link
            for element in elements
            for link in ([element] if element.get("href") else tree.select(element, _LINKS))
            or list(element.iterancestors("a"))
        )
        return self._resolved(filter(None, (link.get("href") or link.get("src") for link in links)))

    def _resolved(self, addresses: Iterable[str]) -> list[str]:
        resolved = (urls.resolve(address, self._base) for address in addresses)
        return list(dict.fromkeys(url.partition("#")[0] for url in resolved if url and urls.is_web(url)))

    def _answers(
        self, fields: Mapping[str, Field], part: Element | None, faults: dict[str, str]
    ) -> dict[str, list[object]]:
        asked = {name: field for name, field in fields.items() if field.ask}
        if not asked:
            return {}
        if self.model is None:
            raise UsageError("a field with `ask` needs --model-url and --model")
        try:
            return self.model.ask(asked, self.markdown if part is None else "\n".join(tree.lines([part])))
        except ArchiverError as error:
            faults.update(dict.fromkeys(asked, str(error)))
            return {}

    def _value(
        self, name: str, field: Field, source: Element | list[object], faults: dict[str, str]
    ) -> object:
        found: Iterable[object] = (
            source
            if isinstance(source, list)
            else (text for match in field.matches(source) for text in field.texts(match))
        )
        values = []
        for item in found:
            try:
                values.append(field.typed(item, self._base) if isinstance(item, str) else item)
            except ValueError as error:
                faults.setdefault(name, f"{textwrap.shorten(str(item), 80, placeholder='…')!r} {error}")
            if not field.many:
                break
        return values if field.many else next(iter(values), None)
