"""Regular expressions that cut values out of longer texts, by what the texts share around them."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence

from archiver.records.learning.example_page import occurrences
from archiver.records.values import MONTHS

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+|.")
_NUMBER = r"\d[\d.,]*"
_DIGITS = r"\d+(?:[.,]\d+)*"  # a number, without the full stop that may follow it
_WORD = r"\S+"
_CONTEXT_CHARACTERS = 120
_CONTEXT_WORDS = 3
_MOST_PATTERNS = 60
_OPTIONAL = 0.8  # the cost of a context that only some texts have

Option = tuple[float, str]  # a cost, and part of a pattern


@functools.lru_cache(maxsize=256)
def patterns_for(cuts: tuple[tuple[str, str], ...]) -> list[Option]:
    """Patterns that may give each value from its text, the most trusted first."""
    found: dict[str, float] = {}
    starts = [list(itertools.islice(occurrences(value, text), 3)) for value, text in cuts]
    for choice in itertools.islice(itertools.product(*starts), 9):
        befores = [text[:start] for (_, text), start in zip(cuts, choice, strict=True)]
        afters = [text[start + len(value) :] for (value, text), start in zip(cuts, choice, strict=True)]
        for cost, pattern in _combined(befores, [value for value, _ in cuts], afters):
            found[pattern] = min(cost, found.get(pattern, cost))
    return sorted((cost, pattern) for pattern, cost in found.items())[:_MOST_PATTERNS]


def _combined(befores: Sequence[str], values: Sequence[str], afters: Sequence[str]) -> Iterator[Option]:
    lefts, rights = list(_lefts(befores)), list(_rights(afters))
    for (left_cost, left), (right_cost, right) in itertools.product(lefts, rights):
        cost = left_cost + right_cost
        if right == "$":
            yield cost, f"{left}(.+)"
        else:
            yield cost, f"{left}(.+?){right}"
            yield cost + 0.3, f"{left}(.+){right}"
    # A value with a shape of its own needs only one side, or none.
    for shape_cost, shape in _shapes(values):
        for cost, left in lefts:
            yield shape_cost + cost + (0.5 if left == "^" else 0), f"{left}({shape})"
        for cost, right in rights:
            yield shape_cost + cost + (0.6 if right == "$" else 0.1), f"({shape}){right}"
        if shape != _WORD:
            yield shape_cost + (0.6 if len(shape) > 20 else 1.2), f"({shape})"


def _lefts(befores: Sequence[str]) -> Iterator[Option]:
    if not any(befores):
        yield 0, "^"
        return
    contexts = [_tokens(before[-_CONTEXT_CHARACTERS:])[::-1] for before in befores if before]
    for cost, tokens, is_all in _shared(contexts, all(befores)):
        text = "".join(reversed(tokens))
        if not all(befores):
            yield cost + _OPTIONAL, f"^(?:{'' if is_all else '.*?'}{text})?"
        elif is_all:
            yield cost, f"^{text}"
        else:
            yield cost, text
            yield cost + 0.4, f"^.*{text}"
    counts = {len(before.split()) for before in befores}
    if len(counts) == 1 and (count := counts.pop()) <= 3 and all(before[-1:] == " " for before in befores):
        yield 0.5 + 0.3 * count, "^" + r"\S+ " * count


def _rights(afters: Sequence[str]) -> Iterator[Option]:
    if not any(afters):
        yield 0, "$"
        return
    contexts = [_tokens(after[:_CONTEXT_CHARACTERS]) for after in afters if after]
    # What stands in brackets after a value, such as a country, is seldom part of the template.
    contexts = [context[:2] if context[:2] == [" ", r"\("] else context for context in contexts]
    for cost, tokens, is_all in _shared(contexts, all(afters)):
        is_all = is_all and tokens != [" ", r"\("]
        text = "".join(tokens) + "$" * is_all
        yield (cost, text) if all(afters) else (cost + _OPTIONAL, f"(?:{text}|$)")


def _shared(contexts: Sequence[list[str]], is_everywhere: bool) -> Iterator[tuple[float, list[str], bool]]:
    """Beginnings that all the contexts have, each with its cost and whether it is the whole of them."""
    common = [column[0] for column in itertools.takewhile(_is_same, zip(*contexts, strict=False))]
    is_constant = (is_everywhere or len(contexts) > 1) and all(context == common for context in contexts)
    words = marks = 0
    for length, token in enumerate(common, 1):
        words += token.isalpha()
        marks += not token.isalpha() and token not in (" ", _NUMBER, r"\w+")
        if words > _CONTEXT_WORDS or length > 12:
            return
        is_all = is_constant and length == len(common)
        if is_all:
            cost = 0.0
        elif words:
            cost = 0.4 - 0.08 * words if is_constant or (is_everywhere and not marks) else 0.3 + 0.02 * words
        else:
            # A mark is best with the spaces around it, since " - " divides what "-" may only join.
            cost = (0.25 if token == " " else 0.3) + 0.2 * is_constant if marks else 1.2
        # " in" also begins " india".
        yield cost + 0.05 * (token.isalpha() and not is_all), common[:length], is_all


def _is_same(column: tuple[str, ...]) -> bool:
    return len(set(column)) == 1


def _tokens(text: str) -> list[str]:
    """The text as pieces of a pattern, in which any number or month stands for any other."""
    return [
        _NUMBER if token[0].isdecimal() else r"\w+" if token.lower() in MONTHS else _escaped(token)
        for token in _TOKEN.findall(text)
    ]


def _escaped(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def _shapes(values: Sequence[str]) -> Iterator[Option]:
    shapes = {"".join(map(_shape, _TOKEN.findall(value))) for value in values}
    if len(shapes) == 1 and _DIGITS in (shape := shapes.pop()) and len(shape) < 200:
        is_compound = shape.count(_DIGITS) > 1 and not any(re.search(r"\d[.,]\d", value) for value in values)
        yield -0.05, shape.replace(_DIGITS, r"\d+") if is_compound else shape
    if not any(" " in value for value in values):
        yield 0.7, _WORD


def _shape(token: str) -> str:
    if token[0].isdecimal():
        return _DIGITS
    return r"[^\W\d]+" if token.isalpha() else _escaped(token)
