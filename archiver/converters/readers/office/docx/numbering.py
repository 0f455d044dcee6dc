"""A Word document's list definitions, and the marker that each numbered paragraph gets."""

from collections import defaultdict
from dataclasses import dataclass, field

from archiver.converters.document import Element
from archiver.converters.readers.office.docx.styles import ParagraphStyle, indent_of, is_on, value
from archiver.converters.readers.office.flow.model import Marker
from archiver.converters.readers.office.flow.numbering import Counter, Level
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.ooxml.names import W


@dataclass
class _List:
    counter: Counter  # lists with one abstract definition count together
    levels: dict[int, Level] = field(default_factory=dict)
    indents: dict[int, float | None] = field(default_factory=dict)
    depths_by_style: dict[str | None, int] = field(default_factory=dict)
    restarts: dict[int, int] = field(default_factory=dict)  # each holds for the first item at its depth

    def define(self, source: Element) -> None:
        depth = integer(source.get(W + "ilvl"))
        numeral = next(source.iter(W + "numFmt"), None)
        restart = value(source, "lvlRestart")
        self.levels[depth] = Level(
            style="decimal" if numeral is None else numeral.get(W + "val", "decimal"),
            template=value(source, "lvlText") or "",
            start=integer(value(source, "start")),
            restarts_after=None if restart is None else integer(restart),
            all_decimal=is_on(source, "isLgl"),
        )
        self.indents[depth] = indent_of(source.find(f"{W}pPr/{W}ind"))
        self.depths_by_style[value(source, "pStyle")] = depth


class Numbering:
    def __init__(self, root: Element | None) -> None:
        abstracts = [] if root is None else root.findall(W + "abstractNum")
        numbers = [] if root is None else root.findall(W + "num")
        self._abstracts = {abstract.get(W + "abstractNumId"): abstract for abstract in abstracts}
        self._by_style = {name: abstract for abstract in abstracts if (name := value(abstract, "styleLink"))}
        self._numbers = {integer(number.get(W + "numId")): number for number in numbers}
        self._counters: dict[Element | None, Counter] = defaultdict(Counter)
        self._lists: dict[int, _List] = {}

    def next_marker(self, setting: ParagraphStyle) -> tuple[Marker | None, float]:
        """Count a paragraph, and give its marker and its indent."""
        if not setting.list_id or setting.list_id not in self._numbers:
            return None, setting.indent or 0
        if setting.list_id not in self._lists:
            self._lists[setting.list_id] = self._read(self._numbers[setting.list_id])
        found, depth = self._lists[setting.list_id], setting.list_level
        if depth is None:
            depth = found.depths_by_style.get(setting.style_id, 0)
        label = found.counter.label(found.levels, depth, found.restarts.pop(depth, None))
        indent = (found.indents.get(depth) if setting.indent is None else setting.indent) or 0
        level = found.levels.get(depth)
        is_unmarked = level and not label and (level.style != "bullet" or level.template.isspace())
        return None if is_unmarked else Marker(setting.list_id, depth, label), indent

    def _read(self, number: Element) -> _List:
        abstract = self._abstracts.get(value(number, "abstractNumId"))
        abstract = self._by_style.get(value(abstract, "numStyleLink") or "", abstract)
        made = _List(self._counters[abstract])
        for level in [*(() if abstract is None else abstract.iter(W + "lvl")), *number.iter(W + "lvl")]:
            made.define(level)
        for override in number.iterchildren(W + "lvlOverride"):
            depth, start = integer(override.get(W + "ilvl")), value(override, "startOverride")
            if start is not None and depth in made.levels:
                made.restarts[depth] = integer(start)
                made.levels[depth] = made.levels[depth]._replace(start=integer(start))
        return made
