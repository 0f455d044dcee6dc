"""Learns every field of a set of examples, and explains each failure."""

import dataclasses
import itertools
import posixpath
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from archiver.model import urls
from archiver.model.errors import ArchiverError, UsageError
from archiver.records import tree
from archiver.records.fields import Field
from archiver.records.learning import rows
from archiver.records.learning.example_page import ExamplePage
from archiver.records.learning.examples import Examples, Values
from archiver.records.learning.scoring import Example
from archiver.records.learning.search import Search
from archiver.records.recipe import recipe_text
from archiver.records.tree import Element

_MOST_PAGES_LEFT_OUT = 4
_MOST_OTHER_ROWS = 100
_MOST_ROW_ATTEMPTS = 4


@dataclass(frozen=True)
class Learned:
    fields: dict[str, Field]
    failures: list[str]  # one line for each field that is left out
    each: str = ""  # the selector of a listing's rows
    siblings: int = 0
    match: str = ""

    @property
    def recipe(self) -> str:
        """As TOML."""
        return recipe_text("row" if self.each else "page", self.match, self.fields, self.each, self.siblings)


def learn_fields(examples: Examples, trees: Mapping[str, Element], avoid: Sequence[str] = ()) -> Learned:
    try:
        avoided = re.compile("|".join(f"(?:{pattern})" for pattern in avoid)) if avoid else None
    except re.error as error:
        raise UsageError(f"--avoid is not a regular expression: {error.msg}") from error
    pages = {source: ExamplePage(urls.without_credentials(source), trees[source]) for source in examples}
    match = _common_glob(list(examples))
    records = {pages[source]: values for source, values in examples.items() if isinstance(values, dict)}
    if records:
        return Learned(*_fields(records, avoided), match=match)
    listings = {pages[source]: values for source, values in examples.items() if isinstance(values, list)}
    try:
        return dataclasses.replace(_listing(listings, avoided), match=match)
    except ArchiverError as error:
        return Learned({}, [f"cannot learn the rows: {error}"])


def _listing(listings: Mapping[ExamplePage, list[Values]], avoid: re.Pattern[str] | None) -> Learned:
    examples, records = [], []
    for page, given in listings.items():
        for number, record in enumerate(given, 1):
            values = _all_values(page, record)
            if fault := _missing_value([Example(page, values)]):
                raise ArchiverError(fault)
            examples.append(rows.ExampleRow(f"row {number} of {page.name}", page, values))
            records.append(record)
    attempts = []
    # The smallest element is not always the row: a name may be repeated in its own description.
    for located in itertools.islice(rows.locate(examples), _MOST_ROW_ATTEMPTS):
        attempts.append(_rows(list(listings), examples, records, located, avoid))
        if not attempts[-1].failures:
            break
    if not attempts:
        raise ArchiverError("the values of each row do not stand together, apart from the other rows")
    return min(attempts, key=lambda learned: len(learned.failures))


def _rows(
    pages: Sequence[ExamplePage],
    examples: Sequence[rows.ExampleRow],
    records: Sequence[Values],
    located: Sequence[list[Element]],
    avoid: re.Pattern[str] | None,
) -> Learned:
    """Learn the fields with each row as a small page of its own, and then the rows' selector."""
    alike = rows.alike(located, pages)
    others = list(map(tree.wrapped, alike[:: len(alike) // _MOST_OTHER_ROWS + 1]))
    views = [
        ExamplePage(row.name, tree.wrapped(run), others) for row, run in zip(examples, located, strict=True)
    ]
    fields, failures = _fields(dict(zip(views, records, strict=True)), avoid)
    each = rows.row_selector(located, alike, pages, fields, avoid) if fields else ""
    return Learned(fields, failures, each, siblings=len(located[0]) - 1)


def _fields(
    records: Mapping[ExamplePage, Values], avoided: re.Pattern[str] | None
) -> tuple[dict[str, Field], list[str]]:
    for page, values in records.items():
        page.expected = set(_all_values(page, values))
    fields, failures = {}, []
    for name in dict.fromkeys(name for values in records.values() for name in values):
        given = {page: values[name] for page, values in records.items() if name in values}
        many = any(isinstance(value, list) for value in given.values())
        cases = [_example(page, value) for page, value in given.items()]
        field = None
        if not (fault := _missing_value(cases)):
            field = Search(name, cases, many, avoided).run() or _two_layouts(name, cases, many, avoided)
        if field:
            # A few pages cannot show that a value is always there.
            fields[name] = dataclasses.replace(field, optional=not many)
        else:
            failures.append(f"cannot learn {name}: {fault or _explain_failure(name, cases, many, avoided)}")
    return fields, failures


def _example(page: ExamplePage, given: str | list[str] | None) -> Example:
    values = [given] if isinstance(given, str) else given or []
    # A Mac may save é as e and an accent, which the web seldom does.
    return Example(page, [v if page.shows(v) else unicodedata.normalize("NFC", v) for v in values])


def _all_values(page: ExamplePage, record: Values) -> list[str]:
    return [value for given in record.values() for value in _example(page, given).values]


def _missing_value(cases: Sequence[Example]) -> str:
    if not any(values for _, values in cases):
        return "no page has a value for it"
    for page, values in cases:
        for value in values:
            if not (page.shows(value) or page.holds(value)):
                nearest = page.nearest_text(value)
                hint = ". A page may need --cookies or --render" if urls.is_web(page.name) else ""
                return f"{page.name} does not hold {value!r}; the nearest text is {nearest!r}{hint}"
    return ""


def _two_layouts(
    name: str, cases: Sequence[Example], many: bool, avoid: re.Pattern[str] | None
) -> Field | None:
    """Two selectors in one, for a site with two layouts, such as one for goods on sale."""
    positive = [case for case in cases if case.values]
    for odd in positive[: _MOST_PAGES_LEFT_OUT if len(positive) > 2 else len(positive) - 1]:
        usual = [Example(case.page, []) if case is odd else case for case in cases]
        unusual = [case if case is odd else Example(case.page, []) for case in cases]
        first = Search(name, usual, many, avoid).run()
        second = first and Search(name, unusual, many, avoid).run()
        if (
            first
            and second
            and first.css
            and second.css
            and dataclasses.replace(second, css=first.css) == first
        ):
            return dataclasses.replace(first, css=f"{first.css}, {second.css}")
    return None


def _explain_failure(name: str, cases: Sequence[Example], many: bool, avoid: re.Pattern[str] | None) -> str:
    """Name a page without which the others agree."""
    for odd in itertools.islice(reversed(cases), _MOST_PAGES_LEFT_OUT):
        others = [case for case in cases if case is not odd]
        if any(values for _, values in others) and (field := Search(name, others, many, avoid).run()):
            texts = (text for match in field.matches(odd.page.root) for text in field.texts(match))
            found = list(itertools.islice(texts, 10 if many else 1))
            shown = repr(found if many else found[0])[:200] if found else "nothing"
            return f"the rule that fits the other examples finds {shown} in {odd.page.name}"
    pages = ", ".join(case.page.name for case in cases)
    return f"no {'allowed ' if avoid else ''}selector finds just its values in {pages}"


def _common_glob(pages: Sequence[str]) -> str:
    """The folder that example URLs share. Files say nothing about where a site keeps such pages."""
    resolved = [urls.resolve(page, "") or "" for page in pages]
    if len(pages) < 2 or not all(map(urls.is_web, resolved)):
        return ""
    folder = posixpath.commonpath(
        [posixpath.dirname(urls.split(url).path.rstrip("/")) or "/" for url in resolved]
    )
    return "" if folder == "/" else f"{folder}/*"
