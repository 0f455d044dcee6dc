"""A chart as its titles and a table of the values that it draws."""

from collections.abc import Iterable
from typing import NamedTuple

from archiver.converters.document import Element
from archiver.converters.readers.office.flow.charts import chart
from archiver.converters.readers.office.flow.model import Item
from archiver.converters.readers.office.flow.values import integer
from archiver.converters.readers.office.ooxml.names import CHART, CHART_2014, OFF, A
from archiver.converters.readers.office.sheets.number_format import display

_Points = dict[int, str]


class _Series(NamedTuple):
    name: str
    categories: _Points
    values: _Points


def chart_items(space: Element) -> list[Item]:
    """`space` is the root of a chart part."""
    is_recent = space.tag == CHART_2014 + "chartSpace"
    series = _recent_series(space) if is_recent else _classic_series(space)
    category_title = _title(space.find(f".//{CHART}catAx/{CHART}title"))
    axes = [_title(title) for title in space.iterfind("{*}chart/{*}plotArea/*/{*}title")]
    by_categories: dict[tuple[tuple[int, str], ...], list[_Series]] = {}
    shared = next((one.categories for one in series if one.categories), {})
    for one in series:
        by_categories.setdefault(tuple((one.categories or shared).items()), []).append(one)
    tables = [_rows(category_title, dict(categories), group) for categories, group in by_categories.items()]
    other_axes = [title for title in axes if not tables or title != category_title]
    return chart([_title(space.find("{*}chart/{*}title")), *other_axes], tables)


def _rows(corner: str, categories: _Points, series: list[_Series]) -> list[list[str]]:
    indexes = sorted({*categories, *(index for one in series for index in one.values)})
    rows = [[categories.get(index, ""), *(one.values.get(index, "") for one in series)] for index in indexes]
    return [[corner, *(one.name for one in series)], *rows]


def _classic_series(space: Element) -> list[_Series]:
    epoch = space.find(CHART + "date1904")
    date1904 = epoch is not None and epoch.get("val") not in OFF

    def points(series: Element, *names: str) -> _Points:
        data = next(series.iterchildren(*(CHART + name for name in names)), None)
        return {} if data is None else _classic_points(data, date1904)

    found = []
    for series in space.iter(CHART + "ser"):
        name, categories = _title(series.find(CHART + "tx")), points(series, "cat", "xVal")
        found.append(_Series(name, categories, points(series, "val", "yVal")))
        if sizes := points(series, "bubbleSize"):
            found.append(_Series(f"{name} (size)", categories, sizes))
    return found


def _classic_points(data: Element, date1904: bool) -> _Points:
    is_numeric = next(data.iter(CHART + "numCache", CHART + "numLit"), None) is not None
    code = data.findtext(f".//{CHART}formatCode") or "General"

    def shown(point: Element) -> str:
        value = point.findtext(CHART + "v") or ""
        return _number(value, point.get("formatCode", code), date1904) if is_numeric else value

    levels = list(data.iter(CHART + "lvl")) or [data]
    return _stacked(
        {integer(pt.get("idx")): shown(pt) for pt in level.iter(CHART + "pt")} for level in levels
    )


def _recent_series(space: Element) -> list[_Series]:
    """Waterfalls, tree maps and the other kinds that came with Office 2016."""

    def points(data: Element | None, dimension: str) -> _Points:
        levels = [] if data is None else data.findall(f"{CHART_2014}{dimension}/{CHART_2014}lvl")
        return _stacked(
            {integer(point.get("idx")): shown(point, level) for point in level} for level in levels
        )

    def shown(point: Element, level: Element) -> str:
        code = level.get("formatCode")
        return _number(point.text or "", code) if code else point.text or ""

    tables = {data.get("id"): data for data in space.iter(CHART_2014 + "data")}
    found = []
    for series in space.iter(CHART_2014 + "series"):
        for reference in series.iterchildren(CHART_2014 + "dataId"):
            data, name = tables.get(reference.get("val")), _title(series.find(CHART_2014 + "tx"))
            found.append(_Series(name, points(data, "strDim"), points(data, "numDim")))
    return found


def _stacked(levels: Iterable[_Points]) -> _Points:
    """Labels of several levels, given innermost first, as "2024 / May". An outer one holds until the next."""
    innermost, *outer = list(levels) or [{}]
    for level in outer:
        label = ""
        for index in sorted({*innermost, *level}):
            label = level.get(index, label)
            innermost[index] = " / ".join(filter(None, [label, innermost.get(index)]))
    return innermost


def _number(value: str, code: str, date1904: bool = False) -> str:
    try:
        number = float(value)
    except ValueError:
        return value
    return display(number, code, date1904)


def _title(title: Element | None) -> str:
    if title is None:
        return ""
    lines = ["".join(text.text or "" for text in line.iter(A + "t")) for line in title.iter(A + "p")]
    return " ".join(filter(None, lines) if any(lines) else (value.text or "" for value in title.iter("{*}v")))
