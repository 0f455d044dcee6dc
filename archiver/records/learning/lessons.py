"""All the fields of a set of examples, or why one cannot be learned."""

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
from archiver.records.learning.examples import Examples
from archiver.records.learning.judge import Example
from archiver.records.learning.sample import Sample
from archiver.records.learning.search import Search
from archiver.records.recipe import recipe_text
from archiver.records.tree import Element

_MOST_DIVISIONS = 4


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
    samples = {page: Sample(urls.without_credentials(page), trees[page]) for page in examples}
    fields, failures = {}, []
    for name in dict.fromkeys(name for values in examples.values() for name in values):
        given = {samples[page]: values[name] for page, values in examples.items() if name in values}
        many = any(isinstance(value, list) for value in given.values())
        cases = [_example(sample, value) for sample, value in given.items()]
        field = None
        if not (fault := _fault(cases)):
            field = Search(name, cases, many, avoided).run() or _either(name, cases, many, avoided)
        if field:
            # A few pages cannot show that a value is always there.
            fields[name] = dataclasses.replace(field, optional=not many)
        else:
            failures.append(f"cannot learn {name}: {fault or _odd_page(name, cases, many, avoided)}")
    return Learned(recipe_text("page", _common_glob(list(examples)), fields), fields, failures)


def _example(sample: Sample, given: str | list[str] | None) -> Example:
    values = [given] if isinstance(given, str) else given or []
    # A Mac may save é as e and an accent, which the web seldom does.
    return Example(sample, [v if sample.shows(v) else unicodedata.normalize("NFC", v) for v in values])


def _fault(cases: Sequence[Example]) -> str:
    if not any(values for _, values in cases):
        return "no page has a value for it"
    for sample, values in cases:
        for value in values:
            if not (sample.shows(value) or sample.in_markup(value)):
                nearest = sample.nearest_text(value)
                return f"{sample.name} does not hold {value!r}; the nearest text is {nearest!r}"
    return ""


def _either(name: str, cases: Sequence[Example], many: bool, avoid: re.Pattern[str] | None) -> Field | None:
    """Two selectors in one, for a site with two layouts, such as one for goods on sale."""
    positive = [case for case in cases if case.values]
    for odd in positive[: _MOST_DIVISIONS if len(positive) > 2 else len(positive) - 1]:
        usual = [Example(case.sample, []) if case is odd else case for case in cases]
        unusual = [case if case is odd else Example(case.sample, []) for case in cases]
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


def _odd_page(name: str, cases: Sequence[Example], many: bool, avoid: re.Pattern[str] | None) -> str:
    """Name a page without which the others agree."""
    for odd in itertools.islice(reversed(cases), _MOST_DIVISIONS):
        others = [case for case in cases if case is not odd]
        if any(values for _, values in others) and (field := Search(name, others, many, avoid).run()):
            texts = (text for match in field.matches(odd.sample.root) for text in field.texts(match))
            found = list(itertools.islice(texts, 10 if many else 1))
            shown = repr(found if many else found[0])[:200] if found else "nothing"
            return f"the rule that fits the other pages finds {shown} in {odd.sample.name}"
    pages = ", ".join(case.sample.name for case in cases)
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
