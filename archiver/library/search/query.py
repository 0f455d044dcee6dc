"""What a query asks for: its terms, and which of them a page must have."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from archiver.library.search import words
from archiver.library.search.stop_words import stop_words
from archiver.model.errors import UsageError, one_line

_TOKEN = re.compile(r'(?<![^\s(])["“„]([^"“”]+)["”“](?![^\s).,;:?!])|([^\s、。，？！「」]+)')
_CORE = re.compile(r"[(\[`'\"“‘«¿¡]*(.*?)(?:\(\))?[)\]`'\"”’».,;:?!؟]*")  # less the sentence's punctuation
_SCRIPT_CHANGE = re.compile(f"([{words.UNSPACED}]+)")
_ENDING = re.compile("[\u3041-\u309f]+")  # in Japanese, particles and inflections
_MOST_TOKENS = 40


class Term(NamedTuple):
    text: str  # folded
    word: str = ""  # as typed, to be found by its stem; "" if only the literal text will do

    def stem(self, language: str) -> str:
        return words.stems_in(language).of_word(self.word)


@dataclass
class Query:
    text: str
    terms: dict[Term, float] = field(default_factory=dict)  # the parts of a compound share one weight
    sequence: list[Term] = field(default_factory=list)  # the words in order, less stop words
    required: list[Term] = field(default_factory=list)  # what stood in quotes
    sufficient: list[list[Term]] = field(default_factory=list)  # a page needs all terms of one of these

    @property
    def name(self) -> str:
        """The query as a name that a page may define, or "" if it has several words."""
        text = self.text.strip('"')
        return "" if " " in text else words.as_name(_core(text) or text)


def parse(text: str, languages: list[str], occurs: Callable[[Term], bool]) -> Query:
    """`languages` are the archive's, the commonest first. `occurs` tells whether any page has a term."""
    query = Query(words.joined(one_line(text)))
    tokens = _TOKEN.findall(query.text) or [("", query.text)]
    loose = list(filter(None, (_core(token) for _, token in tokens)))
    ignored = _stop_words(loose, languages)
    has_phrase = False
    for phrase, _ in tokens:
        if literal := " ".join(words.fold(phrase).split()):
            has_phrase = True
            query.required.append(Term(literal))
    loose = [token for token in loose if words.fold(token) not in ignored or _is_keyword(token, text)] or (
        [] if has_phrase else loose or [token for _, token in tokens if token]
    )
    for token in loose[:_MOST_TOKENS]:
        for run in filter(words.fold, _SCRIPT_CHANGE.split(token)):
            _add(query, run, ignored, occurs)
    for required in query.required:
        query.terms.setdefault(required, 0.5)
        query.sufficient.append([required])
    for phrase, _ in tokens:
        query.sequence += _add_parts(query, [word for word, _ in words.split(phrase)], ignored, 1.0)
    if not query.terms:
        raise UsageError("the query is empty")
    return query


def _add(query: Query, token: str, ignored: set[str], occurs: Callable[[Term], bool]) -> None:
    found = list(words.split(token))
    is_unspaced = bool(_SCRIPT_CHANGE.match(token))
    is_word = len(found) == 1 and words.fold(token).endswith(words.fold(found[0][0])) and token[0].isalnum()
    whole = Term(words.fold(token))
    if is_word and not (is_unspaced and len(token) == 1):
        whole = Term(words.fold(found[0][0]), found[0][0])
    query.terms[whole] = 1.0
    query.sufficient.append([whole])
    pieces = [piece for word, parts in found for piece in ([word] if word != whole.word else []) + parts]
    parts = _add_parts(query, pieces, ignored, 1 / max(1, len(pieces))) if len(token) > 1 else []
    query.sequence += parts or [whole]
    # An identifier that the archive has is meant exactly. Otherwise its parts may stand for it.
    if not parts or (not re.fullmatch(r"[^\W_]+(-[^\W_]+)+", token) and occurs(whole)):
        return
    if is_unspaced:
        query.sufficient += ([part] for part in parts if not _ENDING.fullmatch(part.text))
    else:
        query.sufficient.append([part for part in parts if part.word.isalnum()] or parts)


def _add_parts(query: Query, pieces: list[str], ignored: set[str], weight: float) -> list[Term]:
    terms = [Term(text, piece) for piece in pieces if (text := words.fold(piece)) and text not in ignored]
    for term in terms[:_MOST_TOKENS]:
        query.terms.setdefault(term, weight)
    return terms[:_MOST_TOKENS]


def _core(token: str) -> str:
    match = _CORE.fullmatch(token)
    return match[1] if match else token


def _is_keyword(token: str, query: str) -> bool:
    """As `IF` is in "drop IF EXISTS"."""
    return len(token) > 1 and token.isupper() and not query.isupper()


def _stop_words(tokens: list[str], languages: list[str]) -> set[str]:
    """Those of the archive's main language, and of any other of which the query has two."""
    typed = set(map(words.fold, tokens))
    lists = [set(stop_words(language)) for language in (*languages, "en")]
    return lists[0].union(*(others for others in lists[1:] if len(typed & others) > 1))
