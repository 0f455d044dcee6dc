"""Builds a Document, and gathers its links, images, notes, headers and footers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from archiver.converters.document import HEADINGS, Document, Element, Source, element
from archiver.converters.readers.office.flow import inference
from archiver.converters.readers.office.flow.layout import lay_out
from archiver.converters.readers.office.flow.model import (
    Group,
    Item,
    Paragraph,
    Run,
    paragraphs,
    shows_something,
    text_of,
)
from archiver.converters.readers.office.flow.vocabulary import PAGE_WORDS
from archiver.model import urls
from archiver.model.errors import ConversionError

_SCRIPT_SCHEMES = ("javascript:", "vbscript:", "data:", "vnd.sun.star.script:", "macro:")


@dataclass
class DocumentBuilder:
    source: Source
    document: Document = field(default_factory=Document)
    _notes: list[Item] = field(default_factory=list)
    _margins: dict[tuple[str, ...], list[Item]] = field(default_factory=dict)

    def href(self, target: str, place: str | None = None) -> str:
        """Where a link to a place in the target leads; empty for one that is to become its text."""
        target = (f"{target}#{place}" if place else target).strip()
        if not target or target.startswith("#"):
            return "" if target == "#" else target
        url = urls.resolve(target, self.source.url)
        if url is None:
            return "" if self.source.url else target.replace("\\", "/")
        return "" if url.startswith(_SCRIPT_SCHEMES) else url

    def image(self, data: bytes, name: str, alt: str = "", href: str = "") -> Run:
        """An embedded image. `name` gives its extension."""
        src = self.document.add_image(data, name.rpartition(".")[2], self.source)
        return Run(element("img", src=src, alt=alt), href=href)

    def linked_image(self, target: str, alt: str = "", href: str = "") -> Run:
        src = self.href(target)
        return Run(element("img", src=src, alt=alt) if src else alt, href=href)

    def note(self, items: list[Item]) -> Run:
        """Keep a footnote, and return the reference to it."""
        key = str(len(self._notes) + 1)
        self._notes.append(Group(items, element("aside", data_note=key)))
        return Run(element("sup", data_note=key))

    def add_margin(self, items: list[Item]) -> None:
        """Keep a page header or footer, unless it is a repeat or holds only the page's number."""
        for paragraph in paragraphs(items):
            paragraph.role = ""
            if paragraph.text.strip() and PAGE_WORDS.fullmatch(paragraph.text):
                paragraph.runs = [run for run in paragraph.runs if not isinstance(run.content, str)]
        if shows_something(items):
            self._margins.setdefault((text_of(items), *_pictures(items)), items)

    @contextmanager
    def optional(self, part: str) -> Iterator[None]:
        """Go on without a part that cannot be read, and name it in a warning."""
        try:
            yield
        except ConversionError as error:
            self.document.warnings.append(f"{part} could not be read: {error.args[0]}")

    def warn_of_object(self) -> None:
        """Note another program's object, of which at most a preview picture is read."""
        self.document.warnings.append(
            "an embedded object is not converted; only its picture, if any, is kept"
        )

    def warn_of_media(self) -> None:
        self.document.warnings.append("an embedded video or sound is not saved")

    def text_document(self, body: list[Item]) -> Document:
        """Finish a word processor's document."""
        inference.mark_headings(body)
        metadata = self.document.metadata
        metadata.title = metadata.title or _shown_title(body)
        return self.finish(body)

    def finish(self, body: Sequence[Item]) -> Document:
        self.document.blocks = lay_out([*body, *self._closing(shows_something(body))])
        return self.document

    def closing(self) -> list[Element]:
        """The blocks that end the document, for a reader that lays out its own body."""
        return lay_out(self._closing(after_text=True))

    def _closing(self, after_text: bool) -> list[Item]:
        """Headers and footers, once each, and the notes."""
        margins = [Group(items) for items in self._margins.values()]
        rule = [element("hr")] if margins and after_text else []
        return [*rule, *margins, *self._notes]


def labelled(label: str, items: list[Item]) -> list[Item]:
    """The items, with a label at the start of their first line."""
    first = next((item for item in items if shows_something([item])), None)
    if isinstance(first, Paragraph) and not first.marker and not first.role:
        first.runs.insert(0, Run(f"{label}: "))
        return items
    return [Paragraph([Run(f"{label}:")]), *items]


def comment(author: str, items: list[Item]) -> list[Item]:
    return labelled(f"Comment by {author.strip()}" if author.strip() else "Comment", items)


def _pictures(items: list[Item]) -> Iterator[str]:
    for paragraph in paragraphs(items):
        for content, _, _ in paragraph.runs:
            if not isinstance(content, str) and (src := content.get("src")):
                yield src


def _shown_title(body: list[Item]) -> str:
    """The paragraph that is styled as the title, else a heading that opens the document."""
    shown = [item for item in body if isinstance(item, Paragraph) and item.text.strip()]
    titles = [paragraph for paragraph in shown if paragraph.role == "title"]
    return text_of(titles[:1] or [paragraph for paragraph in shown[:1] if paragraph.role in HEADINGS])
