"""Learns every field of a set of examples, and explains each failure."""

import dataclasses
import itertools
import posixpath
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from archiver.model import urls
from archiver.model.errors import UsageError
from archiver.records.fields import Field
from archiver.records.learning.example_page import ExamplePage
from archiver.records.learning.examples import Examples
from archiver.records.learning.scoring import Example
from archiver.records.learning.search import Search
from archiver.records.recipe import recipe_text
from archiver.records.tree import Element

_MOST_PAGES_LEFT_OUT = 4


@dataclass(frozen=True)
class Learned:
    recipe: str  # TOML
    fields: dict[str, Field]
    failures: list[str]  # one line for each field that is left out


def learn_fields(examples: Examples, trees: Mapping[str, Element], avoid: Sequence[str] = ()) -> Learned:
    try:
        avoided = re.compile("|".join(f"(?:{pattern})" for pattern in avoid)) if avoid else None
    except re.error as error:
        raise UsageError(f"--avoid is not a regular expression: {error.msg}") from error
    pages = {source: ExamplePage(urls.without_credentials(source), trees[source]) for source in examples}
    fields, failures = {}, []
    for name in dict.fromkeys(name for values in examples.values() for name in values):
        given = {pages[source]: values[name] for source, values in examples.items() if name in values}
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
    return Learned(recipe_text("page", _common_glob(list(examples)), fields), fields, failures)


def _example(page: ExamplePage, given: str | list[str] | None) -> Example:
    values = [given] if isinstance(given, str) else given or []
    # A Mac may save é as e and an accent, which the web seldom does.
    return Example(page, [v if page.shows(v) else unicodedata.normalize("NFC", v) for v in values])


def _missing_value(cases: Sequence[Example]) -> str:
    if not any(values for _, values in cases):
        return "no page has a value for it"
    for page, values in cases:
        for value in values:
            if not (page.shows(value) or page.in_markup(value)):
                nearest = page.nearest_text(value)
                return f"{page.name} does not hold {value!r}; the nearest text is {nearest!r}"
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
            return f"the rule that fits the other pages finds {shown} in {odd.page.name}"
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
