"""Learn a site's template from its first pages. A pure function of their bytes and their order."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeAlias

from archiver.converters.document import Source
from archiver.converters.readers.html.content.boxes import HtmlBox
from archiver.converters.readers.html.content.template.evidence import FrameEvidence, Sighting
from archiver.converters.readers.html.content.template.matching import TemplateMatch, statements_in
from archiver.converters.readers.html.content.template.own_text import SamplePage
from archiver.converters.readers.html.content.template.sample import ParsedPage, parse_sample
from archiver.converters.readers.html.content.template.slots import PageSlots, link_labels, names_of, words_in
from archiver.model.template import FEWEST_PAGES, FrameSlot, SiteTemplate, checksum

Frames: TypeAlias = Mapping[SamplePage, Sequence[HtmlBox]]  # the outermost boxes of each page's frame

_REPEATED = 0.25  # of the pages; low, because a site may have several languages or kinds of page
_AGREED = 0.75  # of a slot's sightings
_MISSED_WORDS = 4


def learn_template(
    sources: Mapping[str, Source], previous: SiteTemplate | None = None
) -> SiteTemplate | None:
    """The template of the pages, given by key and start page first; None if it would change nothing.

    The previous template is returned for as long as it fits.
    """
    pages = parse_sample(sources)
    if len(pages) < FEWEST_PAGES:
        return previous
    template = _with_site_names(_learn_frame([page for page in pages if not page.is_final]), pages)
    if not (template.slots or template.title_parts or template.descriptions):
        return previous
    return previous if previous and _still_fits(previous, template, pages) else template


def _learn_frame(parsed: Sequence[ParsedPage]) -> SiteTemplate:
    names = _recurring((chain.from_iterable(map(names_of, page.boxes)) for page in parsed), len(parsed) // 10)
    pages = list(_compared(parsed, names))
    containers = _usual_containers(pages)
    by_slot = defaultdict(list)
    for page in pages:
        container = page.container(containers)
        for sighting in FrameEvidence(page, container).sightings() if container else ():
            by_slot[page.slots.slots[sighting.box.index]].append(sighting)
    having_path = Counter(path for page in pages for path in set(page.slots.paths))
    slots = {key: slot for key, seen in by_slot.items() if (slot := _frame_slot(seen, having_path))}
    frames = {page: list(_outermost(page.slots, slots)) for page in pages}
    if not _share_words(frames):
        return SiteTemplate()
    parts = ((page, part) for page, frame in frames.items() for box in frame for part in page.boxes[box.span])
    texts = frozenset(page.slots.texts[part.index] for page, part in parts if page.is_repeated[part.index])
    return SiteTemplate(
        names, _with_keepers(slots, frames), texts, containers, _cluttered(frames, containers)
    )


def _usual_containers(pages: Sequence[SamplePage]) -> frozenset[int]:
    """The paths that hold the content on a good share of the pages whose headline lies within them."""
    own = {page: box for page in pages if (box := page.own_container())}
    found = Counter(page.slots.paths[box.index] for page, box in own.items())
    around = Counter(path for page in own for path in page.paths_to_headline())
    return frozenset(path for path, count in found.items() if count >= max(2, around[path] / 3))


def _with_keepers(slots: Mapping[int, FrameSlot], frames: Frames) -> dict[int, FrameSlot]:
    """The outermost slots. The first page that has a slot keeps what it says, unless another slot said it."""
    said: set[str] = set()
    used: dict[int, FrameSlot] = {}
    for page, frame in frames.items():
        for box in frame:
            if (key := page.slots.slots[box.index]) not in used:
                repeated = " ".join(
                    part.text for part in page.boxes[box.span] if page.is_repeated[part.index]
                )
                statements = {part.text for part in statements_in(box) if part.text in repeated}
                used[key] = slots[key]._replace(kept_on=checksum(page.key) if statements - said else 0)
                said |= statements
    return used


def _cluttered(frames: Frames, containers: frozenset[int]) -> frozenset[int]:
    """The containers most of whose pages are cluttered, and 0 if most of all pages are."""
    votes = defaultdict(list)
    for page, frame in frames.items():
        for path in {0, next((path for path in page.paths_to_headline() if path in containers), 0)}:
            votes[path].append(page.is_cluttered(frame))
    return frozenset(path for path, each in votes.items() if 2 * sum(each) >= len(each))


def _recurring(pages: Iterable[Iterable[int]], fewest: float) -> frozenset[int]:
    counts = Counter(value for values in pages for value in set(values))
    return frozenset(value for value, count in counts.items() if count >= max(fewest, 2))


def _compared(parsed: Sequence[ParsedPage], names: frozenset[int]) -> Iterator[SamplePage]:
    """Each page, with the texts marked that other pages have at the same path."""
    keyed = [PageSlots(page.boxes, page.title, names) for page in parsed]
    paths = Counter(path for page in keyed for path in set(page.paths))
    texts = Counter(pair for page in keyed for pair in set(zip(page.paths, page.texts, strict=True)))
    for page, slots in zip(parsed, keyed, strict=True):
        is_repeated = [
            bool(text) and texts[path, text] >= max(2, _REPEATED * paths[path])
            for path, text in zip(slots.paths, slots.texts, strict=True)
        ]
        yield SamplePage(page.key, slots, is_repeated, page.kept)


def _frame_slot(seen: Sequence[Sighting], having_path: Mapping[int, int]) -> FrameSlot | None:
    """The slot, if enough pages have it and they agree that it is frame."""
    first = seen[0]
    could_have = having_path[first.page.slots.paths[first.box.parent]]
    is_outside = 2 * sum(sighting.is_outside for sighting in seen) > len(seen)
    if len({sighting.page.key for sighting in seen}) < (
        2 if is_outside else max(FEWEST_PAGES, could_have / 3)
    ):
        return None
    agreeing = [sighting for sighting in seen if sighting.is_frame]
    labels: frozenset[int] = frozenset()
    if len(agreeing) < _AGREED * len(seen):
        agreeing = [sighting for sighting in seen if sighting.is_frame or sighting.may_be_pager]
        if len(agreeing) < max(_AGREED * len(seen), FEWEST_PAGES):
            return None
        labels = _recurring((link_labels(sighting.box) for sighting in agreeing), 0.6 * len(agreeing))
        if len(labels) < 2:
            return None
    words = sorted(each.page.slots.size(each.box, with_links=bool(labels)) for each in agreeing)
    usual, spread = words[len(words) * 4 // 5], words[len(words) * 4 // 5] - words[len(words) // 5]
    return FrameSlot(math.ceil(usual + 3 * spread + 5), tuple(sorted(labels)))


def _outermost(page: PageSlots, slots: Mapping[int, FrameSlot]) -> Iterator[HtmlBox]:
    index = 1
    while index < len(page.boxes):
        if page.slots[index] in slots:
            yield page.boxes[index]
        index = page.boxes[index].end if page.slots[index] in slots else index + 1


def _share_words(frames: Frames) -> bool:
    """Whether the frames have words in common. Pages of different sites may have only their markup alike."""

    def words(page: SamplePage) -> Iterator[int]:
        for box in frames[page]:
            text = " ".join(part.text for part in page.boxes[box.span])
            yield from (checksum(word, page.slots.slots[box.index]) for word in words_in(text[:400]))

    return bool(_recurring(map(words, frames), max(_REPEATED * len(frames), FEWEST_PAGES)))


def _with_site_names(template: SiteTemplate, pages: Sequence[ParsedPage]) -> SiteTemplate:
    """Adds the parts of titles, and the descriptions, that most pages share."""
    fewest = max(len(pages) / 2, FEWEST_PAGES)
    parts = _recurring((page.title_parts() for page in pages), fewest)
    descriptions = _recurring(
        (page.descriptions() for page in pages), max(_REPEATED * len(pages), FEWEST_PAGES)
    )
    template = replace(template, descriptions=descriptions, start_page=checksum(pages[0].key))
    named = replace(template, title_parts=parts)
    return (
        named if parts and any(page.own_title(named) != page.own_title(None) for page in pages) else template
    )


def _still_fits(previous: SiteTemplate, learned: SiteTemplate, pages: Sequence[ParsedPage]) -> bool:
    """Whether the previous template misses, on few of the pages, what the newly learned one finds."""
    if previous == learned:
        return True
    misfits = 0
    for page in pages:
        old, new = (TemplateMatch(page.boxes, page.title, template).frame for template in (previous, learned))
        missed = sum(box.words for box in page.boxes if new[box.index] and not old[box.index])
        is_renamed = page.own_title(previous) != page.own_title(learned)
        is_described = not (learned.descriptions - previous.descriptions).isdisjoint(page.descriptions())
        misfits += missed >= _MISSED_WORDS or is_renamed or is_described
    return misfits <= _REPEATED * len(pages)
